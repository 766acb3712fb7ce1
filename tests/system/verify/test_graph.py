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
