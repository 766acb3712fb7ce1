from peirce_analyst.rules.tfidf import TfIdf
from peirce_analyst.stages.question_analysis import ANALYSE, AnalysisReply
from peirce_contracts.calls import Reply
from peirce_contracts.events.runs import RunFailed
from peirce_models.local.compare import Cosines
from tests.fakes.given import given, when


def test_a_rare_shared_phrase_outweighs_common_words():
    texts = ["salting out of gels", "gels of all kinds", "gels in use", ""]
    matches = TfIdf(texts).best_matches(["does salting out toughen gels"])
    assert matches[0] > max(matches[1:]) > matches[3] == 0


QUESTION = "How can we slow resistance in hospitals without harming patients?"


def analysed(answer, **settings):
    background = (
        "Stewardship is common in large hospitals. However, its effect remains unclear to most."
    )
    state = given(
        "discover",
        finished=["library"],
        settings=settings,
        question=QUESTION,
        background=background,
    )
    (event,) = when(state, ANALYSE, lambda _: answer)
    return event


def test_the_local_analysis_is_in_the_users_own_words():
    found = analysed(
        Reply.of(Cosines(cosines=((1,), (0.4,)), central=(1, 0.4), field="medicine"))
    ).content
    assert [one.description for one in found.requirements] == [
        "slow resistance in hospitals",
        "without harming patients",
    ]
    assert found.open_problems == ("However, its effect remains unclear to most.",)


def test_a_models_requirement_loses_a_quote_that_is_not_in_the_question():
    wanted = [
        {"description": "Be safe", "quote": "without harming patients"},
        {"description": "Be cheap", "quote": "at low cost"},
    ]
    said = AnalysisReply(
        domain="Public-Health", concepts=[], methods=[], open_problems=[], requirements=wanted
    )
    found = analysed(Reply.of(said), model="claude-x").content
    assert found.domain == "public health"
    assert [one.extracted_from for one in found.requirements] == ["without harming patients", ""]


def test_a_question_that_cannot_be_analysed_fails_the_run():
    event = analysed(Reply.failed("refused", "no"), model="claude-x")
    assert (type(event), event.code) == (RunFailed, "refused")
