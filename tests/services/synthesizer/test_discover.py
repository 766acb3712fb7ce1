import pytest

from peirce_contracts.calls import Reply
from peirce_contracts.events.discover import Inspiration, InspirationsRanked, QuestionAnalysed
from peirce_contracts.ideas import Analysis, Requirement
from peirce_models.local.compare import Cosines
from peirce_sources.building import build_document
from peirce_synthesizer.stages.connections import CONNECT, ConnectionsReply
from peirce_synthesizer.stages.duplicates import MERGE, similarity
from peirce_synthesizer.stages.hypotheses import WRITE
from peirce_synthesizer.stages.plans import CHOOSE
from tests.fakes.given import given, when


@pytest.mark.parametrize(
    "other",
    [
        "Sugar reduces toughness by 20%.",
        "Sugar does not increase toughness by 20%.",
        "Sugar increases toughness by 60%.",
    ],
)
def test_a_negation_a_direction_or_a_number_keeps_two_hypotheses_apart(other):
    claim = "Sugar increases toughness by 20%."
    assert similarity(claim, other, 0.99) == 0
    assert similarity(claim, "Sugar raises the toughness by 20%.", 0.95) == 0.95


FINDING = "Here we show that soaking in salt doubles the toughness of gels, because chains bundle."
PAPER = build_document(
    "salt", title="Salted gels", abstract=f"Gels are used in many fields today. {FINDING}"
)


def inspired(*documents, **settings):
    """A run whose question has been analysed, and whose sources have been ranked."""
    wanted = (Requirement(id="r1", description="tough gels"),)
    ranking = tuple(Inspiration(source_id=one.id, score=1, similarity=0.5) for one in documents)
    return given(
        "discover",
        QuestionAnalysed(requirements=1, content=Analysis(domain="polymers", requirements=wanted)),
        InspirationsRanked(ranking=ranking),
        documents=documents,
        finished=["analyse", "inspire"],
        settings={"similarity": "lexical", **settings},
        question="How can gels be made tough?",
    )


def equally_near(request):
    rows = tuple((0.5,) * len(request.probes) for _ in request.texts)
    return Reply.of(Cosines(cosines=rows, central=(0.5,) * len(rows), field="chemistry"))


def connection(quote):
    return {
        "source_domain": "food",
        "idea": quote,
        "bearing": "",
        "requirement_id": "r1",
        "strength": 4,
        "quote": quote,
        "connection_type": "causal-parallel",
    }


def test_a_lead_quotes_its_sources_own_finding_and_not_its_background():
    state = inspired(PAPER)
    when(state, CONNECT, equally_near)
    when(state, CHOOSE)
    (lead,) = when(state, WRITE)
    assert (lead.origin, lead.content.citations[0].quote) == ("lead", FINDING)
    assert lead.content.components.mechanism == lead.content.components.prediction == FINDING


def test_a_models_connection_goes_with_its_quote_if_that_was_made_up():
    said = ConnectionsReply(connections=[connection("Sugar makes gels soft."), connection(FINDING)])
    (found,) = when(inspired(PAPER, model="claude-x"), CONNECT, lambda _: Reply.of(said))
    assert ([one.idea for one in found.content.connections], found.dropped) == ([FINDING], 1)


def test_a_model_with_no_connection_is_sent_a_different_way_for_each_hypothesis():
    state = inspired(PAPER, model="claude-x", hypotheses=3)
    when(state, CONNECT, lambda _: Reply.failed("refused", "no"))
    (planned,) = when(state, CHOOSE)
    assert [plan.angle for plan in planned.plans] == [0, 1, 2]


def test_the_local_engine_fails_a_run_that_has_nothing_to_quote():
    state = inspired()
    events = [event for stage in (CONNECT, CHOOSE, WRITE) for event in when(state, stage)]
    assert [event.plans for event in events] == [()]
    assert [event.code for event in when(state, MERGE)] == ["no_usable_source"]
