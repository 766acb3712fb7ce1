import pytest

from peirce_analyst.stages.claims import CLAIMS, ClaimsReply, is_finding
from peirce_analyst.stages.screening import SCREEN
from peirce_contracts.calls import Reply
from peirce_contracts.events.verify import Grounds, SourceJudged, SourcesScreened
from peirce_models.retrieval import Hit, Retrieved
from peirce_sources.building import build_document
from peirce_text.quotes import locate
from peirce_text.sentences import sentences
from tests.fakes.given import given, when


@pytest.mark.parametrize(
    ("label", "sentence", "expected"),
    [
        ("Results", "Zorafen lowered blood pressure.", True),
        ("Background", "Zorafen lowers blood pressure.", False),
        ("Methods", "Blood pressure was lowered to target.", False),
        ("", "We hypothesized that zorafen lowers blood pressure.", False),
        ("", "We tested whether zorafen lowers blood pressure.", False),
        ("", "The aim of this trial was to show that zorafen works.", False),
        ("", "Does zorafen lower blood pressure?", False),
    ],
)
def test_aims_methods_and_background_are_not_findings(label, sentence, expected):
    document = build_document(
        "d", abstract=[(label, sentence), ("Conclusion", "It ended.")] if label else sentence
    )
    start = document.text.index(sentence)
    assert is_finding(document, document.quote(start, start + len(sentence))) is expected


HYPOTHESIS = "Statins reduce strokes"
ASSIGNED = "Patients were randomly assigned to statins."
FEWER = "Patients who were randomly assigned to statins had fewer strokes."
TRIAL = build_document("trial", title="A trial", abstract=f"{ASSIGNED} {FEWER}")


def judged(document, **settings):
    """A run whose judge has quoted every sentence of the abstract."""
    quotes = tuple(locate(document, text) for text in sentences(document.abstract))
    event = SourceJudged(
        source_id=document.id,
        stance="supports",
        finding="as_stated",
        content=Grounds(quotes=quotes),
    )
    return given(
        "verify",
        SourcesScreened(),
        event,
        documents=[document],
        finished=["judge"],
        settings=settings,
        hypothesis=HYPOTHESIS,
    )


def test_the_local_engines_claims_are_the_findings_that_its_judge_quoted():
    (extracted,) = when(judged(TRIAL), CLAIMS)
    assert [claim.text for claim in extracted.content.claims] == [FEWER]


def test_a_models_claim_is_dropped_and_counted_if_its_quote_is_invented():
    drafts = [
        {"quote": quote, "statement": "Statins help."} for quote in (FEWER, "Nobody had a stroke.")
    ]
    (extracted,) = when(
        judged(TRIAL, model="claude-x"), CLAIMS, lambda _: Reply.of(ClaimsReply(claims=drafts))
    )
    assert [claim.quote.text for claim in extracted.content.claims] == [FEWER]
    assert extracted.invented_quotes == 1


def test_a_failed_call_costs_a_source_its_claims_and_not_the_run():
    (extracted,) = when(
        judged(TRIAL, model="claude-x"), CLAIMS, lambda _: Reply.failed("refused", "no")
    )
    assert (extracted.claim_ids, extracted.failure) == ((), "refused")


def screened(similarities, **settings):
    documents = [
        build_document(str(n), abstract=f"Paper {n} has a result.")
        for n in range(len(similarities))
    ]
    hits = tuple(
        Hit(id=one.id, similarity=near, lexical=0, score=near)
        for one, near in zip(documents, similarities, strict=True)
    )
    state = given(
        "verify",
        documents=documents,
        finished=["library"],
        settings=settings,
        hypothesis=HYPOTHESIS,
    )
    (event,) = when(state, SCREEN, lambda _: Reply.of(Retrieved(rankings=(hits,))))
    return event


def test_the_best_few_sources_are_judged_however_far_and_then_only_the_near():
    assert list(screened([0.9, 0.8, 0.01], judge_at_least=1).kept.values()) == [0.9, 0.8]
    assert list(screened([0.02, 0.01], judge_at_least=1).kept.values()) == [0.02]


def test_sources_past_the_limit_are_counted():
    event = screened([0.9, 0.8, 0.7], judge_at_least=1, judge_at_most=2)
    assert (len(event.kept), event.over_limit) == (2, 1)


def test_a_library_too_small_to_screen_calls_no_model():
    state = given("verify", documents=[TRIAL], finished=["library"], hypothesis=HYPOTHESIS)
    assert when(state, SCREEN) == [SourcesScreened(kept=None)]
