import pytest

from peirce_challenger.rules.stance import StanceReply
from peirce_challenger.stages.edges import is_plausible
from peirce_challenger.stages.stances import JUDGE
from peirce_contracts.calls import Reply
from peirce_contracts.events.verify import SourceJudged, SourcesScreened
from peirce_contracts.readings import Reading
from peirce_sources.building import build_document
from tests.fakes.given import given, when


@pytest.mark.parametrize(
    ("stance", "one", "other", "plausible"),
    [
        ("refutes", "as_stated", "opposite", True),
        ("refutes", "as_stated", "no_difference", True),
        ("refutes", "as_stated", "as_stated", False),
        ("refutes", "as_stated", "none", False),
        ("supports", "as_stated", "as_stated", True),
        ("supports", "as_stated", "none", True),
        ("supports", "as_stated", "opposite", False),
    ],
)
def test_studies_conflict_only_where_their_findings_differ(stance, one, other, plausible):
    one, other = (SourceJudged(source_id="s", stance="neutral", finding=f) for f in (one, other))
    assert is_plausible(stance, one, other) is is_plausible(stance, other, one) is plausible


RESULT = "Statins reduced strokes by a third."
TRIAL = build_document("trial", title="A trial", abstract=f"Adults took part. {RESULT}")


def judged(answer, **settings):
    state = given(
        "verify",
        SourcesScreened(),
        documents=[TRIAL],
        finished=["screen"],
        settings=settings,
        hypothesis="Statins reduce strokes",
    )
    (event,) = when(state, JUDGE, answer)
    return event


def said(*quotes):
    return StanceReply(
        design="trial",
        quotes=quotes,
        effect_quote="",
        comparator="placebo",
        explanation="It fell.",
        denies_effect=False,
        finding="as_stated",
        two_sided=False,
        confidence="high",
    )


def test_each_engine_is_asked_in_its_own_way_and_gives_the_same_event():
    answers = {"read_stance": Reading(finding="opposite", confidence=0.8), "ask": said(RESULT)}
    local, remote = (
        judged(lambda request: Reply.of(answers[request.kind]), **{"model.judge": model})
        for model in ("local", "claude-x")
    )
    assert (local.stance, remote.stance) == ("refutes", "supports")


def test_a_models_invented_quote_is_dropped_and_counted():
    event = judged(lambda _: Reply.of(said("Nobody had a stroke.", RESULT)), model="claude-x")
    assert ([quote.text for quote in event.content.quotes], event.invented_quotes) == ([RESULT], 1)


def test_a_source_that_could_not_be_judged_is_not_neutral():
    event = judged(lambda _: Reply.failed("unreadable_language", "not English"))
    assert (event.stance, event.failure) == ("unjudged", "unreadable_language")


def test_a_tie_with_another_drug_contradicts_no_win_over_placebo():
    won = SourceJudged(source_id="a", stance="supports", finding="as_stated", comparator="placebo")
    tied = SourceJudged(
        source_id="b", stance="neutral", finding="no_difference", comparator="active"
    )
    assert not is_plausible("refutes", won, tied)
