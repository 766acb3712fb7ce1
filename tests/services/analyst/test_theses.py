import pytest

from peirce_analyst.rules.quoting import candidates, chosen
from peirce_analyst.stages.theses import THESES, ThesesReply
from peirce_contracts.calls import Reply
from peirce_sources.building import build_document
from tests.fakes.given import given, when

TOPIC = "Do statins reduce strokes?"


def paper(results, title="Statins and strokes"):
    abstract = [
        ("Background", "Statins may reduce strokes."),
        ("Methods", "Adults were randomly assigned to statins."),
        ("Results", results),
    ]
    return build_document("paper", title=title, abstract=abstract)


def quoted(document):
    found = candidates(TOPIC, document)
    return [thesis.claim for thesis in chosen(found, [0.9] * len(found), 5, 0.3)]


def extracted(document, *theses):
    fields = {"topic": "", "claim_type": "applied", "context": "", "confidence": 4}
    said = ThesesReply(
        theses=[{"claim": claim, "quote": quote, **fields} for claim, quote in theses]
    )
    state = given(
        "synthesize",
        documents=[document],
        finished=["library"],
        settings={"model": "claude-x"},
        topic=TOPIC,
    )
    (event,) = when(state, THESES, lambda _: Reply.of(said))
    return event


@pytest.mark.parametrize(
    ("results", "claims"),
    [
        ("Statins reduced strokes (RR 0.70, 95% CI 0.6 to 0.8).", ["Statins reduced strokes"]),
        (
            "Statins reduced strokes (RR 0.90, 95% CI 0.7 to 1.2).",
            ["Statins reduced strokes (RR 0.90, 95% CI 0.7 to 1.2)."],
        ),
        ("Statins reduced strokes in earlier trials [3].", []),
        ("They reduced strokes.", []),
    ],
)
def test_a_papers_theses_are_its_own_findings_and_keep_a_test_that_failed(results, claims):
    assert quoted(paper(results)) == claims


def test_a_finding_about_those_who_were_assigned_is_no_method():
    finding = "Patients who were randomly assigned to statins had fewer strokes."
    assert quoted(paper(finding)) == quoted(build_document("note", abstract=finding)) == [finding]


def test_a_models_thesis_needs_a_real_quote_and_the_quotes_numbers():
    result = "Statins cut strokes by 20%."
    event = extracted(
        paper(result),
        ("Statins cut strokes by 50%.", result),
        ("Statins cure all.", "Statins cure everything."),
    )
    assert ([thesis.claim for thesis in event.content.theses], event.dropped) == ([result], 1)


def test_a_protocol_is_not_read():
    event = extracted(
        paper("Statins cut strokes.", "Statins: a study protocol"),
        ("Statins help.", "Statins cut strokes."),
    )
    assert (event.count, event.content.note) == (0, "it is a protocol, and has no results")
