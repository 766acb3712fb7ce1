import pytest

from peirce import NotFoundError, UsageError
from tests.fakes.scripted import HYPOTHESIS, paper, papers, rows, unrelated, votes


@pytest.fixture
async def opposed(client, engine):
    """One study for and one against, in a library large enough to be screened."""
    library = papers(paper("a"), paper("b", "raised"), *map(unrelated, range(6)))
    result = await client.verify(HYPOTHESIS, library, settings={"judge_at_least": 3})
    assert votes(result) == ("contested", 1, 1)
    assert {"retrieve", "nearest", "read_premises"} <= set(engine.calls)
    engine.calls.clear()
    engine.embedded.clear()
    return result


async def test_a_retraction_takes_the_vote_and_the_edges_with_no_call(client, engine, opposed):
    await client.retract(rows(opposed)["b"].source_id, reason="fabricated")
    result = await client.show(opposed.run_id)
    assert votes(result) == ("supported", 1, 0)
    assert (rows(result)["b"].stance, rows(result)["b"].reason_code) == ("refutes", "retracted")
    assert [edge.relation for edge in result.edges] == ["origin"]
    assert result.usage == opposed.usage

    await client.fork(opposed.run_id, settings={"supported_at": 0.9})
    assert engine.calls == []


async def test_another_threshold_calls_no_model(client, engine, opposed):
    forked = await client.fork(opposed.run_id, settings={"supported_at": 0.5})
    assert forked.verdict.label == "supported"
    assert engine.calls == []


async def test_an_added_source_is_the_only_one_judged_or_embedded(client, engine, opposed):
    result = await client.add(opposed.run_id, papers(paper("c"), name="more.jsonl"))
    assert votes(result) == ("contested", 2, 1)
    assert engine.calls.count("read_stance") == 1
    assert all(" c " in text or text == HYPOTHESIS for text in engine.embedded)


async def test_an_unrelated_addition_redoes_no_judgement(client, engine, opposed):
    result = await client.add(opposed.run_id, papers(unrelated(99), name="more.jsonl"))
    assert result.edges == opposed.edges
    assert not {"read_premises", "nearest"} & set(engine.calls)


async def test_an_erased_source_leaves_no_text_in_the_result(client, engine, opposed):
    erased = rows(opposed)["b"].source_id
    await client.correct(opposed.run_id, erased, stance="refutes", reason="it says raised")
    await client.erase(erased)
    result = await client.show(opposed.run_id)
    assert votes(result) == ("supported", 1, 0)
    assert "raised" not in result.model_dump_json()
    assert next(r for r in result.evidence if r.source_id == erased).reason_code == "erased"
    assert (await client.show(opposed.run_id, opposed.seq)).verdict.label == "contested"
    assert engine.calls == []


async def test_a_correction_changes_the_verdict_and_says_who_made_it(client, engine, opposed):
    result = await client.correct(opposed.run_id, "b", stance="Supports", reason="misread table")
    row = rows(result)["b"]
    assert votes(result) == ("supported", 2, 0)
    assert (row.stance, row.finding) == ("supports", "opposite")
    assert (row.correction.was, row.correction.actor) == ("refutes", "reviewer")
    assert row.correction.reason == "misread table"

    undone = await client.correct(opposed.run_id, row.source_id[:6], undo=True, reason="my slip")
    assert undone.evidence == opposed.evidence
    assert engine.calls == []
    assert (await client.replay(opposed.run_id)).reproduced


async def test_a_correction_follows_its_paper_to_a_fuller_copy(client):
    record = {"id": "record", "title": "Zorafen lowered blood pressure", "doi": "10.1000/z1"}
    first = await client.verify(HYPOTHESIS, papers(record))
    await client.correct(first.run_id, "record", stance="refutes", reason="I read the paper")
    fuller = paper("full", title=record["title"], doi=record["doi"])
    result = await client.add(first.run_id, papers(fuller, name="more.jsonl"))
    assert votes(result) == ("refuted", 0, 1)
    assert rows(result)["full"].correction.reason == "I read the paper"
    assert rows(result)["record"].outcome == "duplicate"


async def test_a_person_can_count_a_source_that_was_screened_out(client, opposed):
    missed = next(row for row in opposed.evidence if row.outcome == "screened_out")
    result = await client.correct(opposed.run_id, missed.source_id, stance="refutes", reason="p. 4")
    assert votes(result) == ("contested", 1, 2)


async def test_correcting_an_edge_changes_the_claims_support_and_no_vote(client, opposed):
    edge = next(edge for edge in opposed.edges if edge.relation == "refutes")
    result = await client.correct(opposed.run_id, edge=edge.id, stance="supports", reason="dose")
    assert next(c for c in result.claims if c.id == edge.claim_id).support_ratio == 1.0
    assert next(e for e in result.edges if e.id == edge.id).correction.was == "refutes"
    assert edge.id not in result.contradictions[0].edge_ids
    assert result.verdict == opposed.verdict


async def test_a_corrected_edge_outlasts_nearer_neighbours(client):
    far = paper("b", "greatly raised")
    first = await client.verify(HYPOTHESIS, papers(paper("x"), far), settings={"neighbours": 1})
    edge = next(e for e in first.edges if e.relation == "refutes" and "raised" in e.quote.text)
    await client.correct(first.run_id, edge=edge.id, stance="neutral", reason="another dose")
    result = await client.add(first.run_id, papers(paper("c"), name="more.jsonl"))
    relations = [e.relation for e in result.edges if e.claim_id == edge.claim_id]
    assert sorted(relations) == ["neutral", "origin", "supports"]


async def test_a_correction_that_cannot_apply_is_refused_and_not_logged(client, opposed):
    run, fine = opposed.run_id, {"stance": "refutes", "reason": "why"}
    await client.retract(rows(opposed)["b"].source_id, reason="fabricated")
    before = await client.show(run)
    origin = next(edge.id for edge in before.edges if edge.relation == "origin")
    for arguments, error, cause in [
        ({"source_id": "nobody", **fine}, NotFoundError, "no source"),
        ({"edge": "e0", **fine}, NotFoundError, "no edge"),
        ({"edge": origin, **fine}, UsageError, "came from"),
        ({"source_id": "b", **fine}, UsageError, "retracted"),
        (fine, UsageError, "either"),
        ({"source_id": "a", "stance": "maybe", "reason": "why"}, UsageError, "not 'maybe'"),
        ({"source_id": "a", "stance": "refutes", "reason": " "}, UsageError, "reason is empty"),
        ({"source_id": "a", "undo": True, "reason": "why"}, UsageError, "no correction"),
    ]:
        with pytest.raises(error, match=cause):
            await client.correct(run, **arguments)
    assert (await client.show(run)).head == before.head
