import pytest

from peirce_analyst.stages.claims import is_finding
from peirce_challenger.stages.edges import is_plausible, without_statistics
from peirce_contracts.events.verify import SourceJudged
from peirce_sources.building import build_document
from tests.fakes.scripted import HYPOTHESIS, paper, papers, rows


async def test_a_claim_is_judged_only_against_other_studies(client):
    result = await client.verify(HYPOTHESIS, papers(paper("x"), paper("y"), paper("z", "raised")))
    claims = {claim.id: claim for claim in result.claims}
    for edge in result.edges:
        own = edge.source_id == claims[edge.claim_id].source_id
        assert own == (edge.relation == "origin")
    ratios = {claim.source_id: claim.support_ratio for claim in result.claims}
    assert [ratios[rows(result)[key].source_id] for key in "xyz"] == [0.5, 0.5, 0.0]
    assert len(result.contradictions) == 2
    assert all(rows(result)["z"].source_id in one.source_ids for one in result.contradictions)


async def test_findings_on_different_things_are_not_compared(client, engine):
    other = {"id": "b", "abstract": "Warm summers raised the level of mountain lakes."}
    result = await client.verify(HYPOTHESIS, papers(paper("a"), other))
    assert "read_premises" not in engine.calls
    assert [claim.support_ratio for claim in result.claims] == [None, None]


async def test_every_quote_lies_in_a_fragment_of_the_result(client):
    result = await client.verify(HYPOTHESIS, papers(paper("a"), paper("b", "raised")))
    fragments = {fragment.id: fragment for fragment in result.fragments}
    assert len(result.edges) == 4
    for edge in result.edges:
        home, quote = fragments[edge.fragment_id], edge.quote
        assert home.text[quote.start - home.start : quote.end - home.start] == quote.text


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


def test_statistics_are_left_out_of_a_comparison_and_words_are_not():
    sentence = "Pressure fell (−5 mmHg (95% CI 2 to 8); P < 0.01) in adults (not children) [12]."
    assert without_statistics(sentence) == "Pressure fell in adults (not children)."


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
