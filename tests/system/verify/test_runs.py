import pytest

from peirce import Upload, UsageError
from tests.fakes.scripted import HYPOTHESIS, paper, papers, rows, unrelated, votes


async def test_every_source_is_accounted_for(client):
    library = papers(
        paper("for"),
        paper("for"),
        paper("against", "raised"),
        paper("doubtful", "perhaps lowered"),
        paper("planned", "protocol lowered"),
        paper("foreign", "illegible"),
        paper("survey", source_type="review"),
        paper("notice", title="Retraction: Study for"),
        unrelated(1),
    )
    result = await client.verify(HYPOTHESIS, [library, Upload("broken.pdf", b"%PDF-1.4 junk")])

    found = rows(result)
    assert votes(result) == ("contested", 1, 1)
    assert {key: row.reason_code for key, row in found.items()} == {
        "for": None,
        "against": None,
        "doubtful": "low_confidence",
        "planned": "protocol",
        "foreign": "unjudged",
        "survey": "review",
        "notice": "notice",
        "ice1": "neutral",
        "broken.pdf": "unreadable",
    }
    assert all(row.counted != bool(row.reason) for row in result.evidence)
    flow = result.flow
    assert (flow.found, flow.counted, flow.no_vote, flow.duplicate, flow.failed) == (10, 2, 5, 1, 2)
    doubtful = found["doubtful"]
    assert (doubtful.stance, doubtful.finding, doubtful.confidence) == (
        "supports",
        "as_stated",
        0.4,
    )


async def test_a_failed_judgement_is_unjudged_and_named(client):
    result = await client.verify(HYPOTHESIS, papers(paper("foreign", "illegible")))
    assert (result.evidence[0].stance, result.evidence[0].finding) == ("unjudged", None)
    assert result.verdict.label == "insufficient"
    assert "foreign is unjudged: it is not in English" in result.warnings


async def test_one_trial_in_two_papers_is_one_vote(client):
    reports = [paper(key) for key in ("main", "followup")]
    for report in reports:
        report["abstract"] = f"Trial registration: NCT01234567. {report['abstract']}"
    result = await client.verify(HYPOTHESIS, papers(*reports))
    assert votes(result) == ("supported", 1, 0)
    assert {row.reason_code for row in result.evidence} == {None, "same_study"}
    assert {edge.relation for edge in result.edges} == {"origin"}


async def test_the_order_of_the_sources_changes_nothing(client):
    records = [paper("a"), paper("b", "raised"), paper("c"), paper("d", "unchanged")]
    first = await client.verify(HYPOTHESIS, papers(*records))
    second = await client.verify(HYPOTHESIS, papers(*reversed(records)))
    for field in ("verdict", "evidence", "claims", "edges", "contradictions", "fragments"):
        assert getattr(first, field) == getattr(second, field)


async def test_a_run_without_sources_is_insufficient_until_it_gets_some(client):
    run = await client.start_verify(HYPOTHESIS)
    empty = await client.wait(run)
    assert (empty.status, empty.verdict.label) == ("completed", "insufficient")
    assert votes(await client.add(run, papers(paper("a")))) == ("supported", 1, 0)


async def test_a_result_can_be_taken_at_every_event(client):
    result = await client.verify(HYPOTHESIS, papers(paper("a"), paper("b", "raised")))
    flows = [(await client.show(result.run_id, at)).flow for at in range(1, result.seq + 1)]
    assert all(2 * flow.found == sum(flow.model_dump().values()) for flow in flows)
    assert any(flow.pending for flow in flows)
    assert not any(flow.screened_out for flow in flows)


async def test_a_single_source_costs_one_judgement_and_nothing_else(client, engine):
    await client.verify(HYPOTHESIS, papers(paper("a")))
    assert engine.calls == ["read_file", "read_stance"]


@pytest.mark.parametrize(
    ("hypothesis", "cause"),
    [
        ("  ", "empty"),
        ("12 > 7", "no words"),
        ("Does zorafen lower blood pressure", "Restate"),
        ("Is zorafen safe at 2.5 mg?", "Restate"),
        ("What lowers blood pressure?", "Restate"),
    ],
)
async def test_a_hypothesis_must_be_a_statement(client, hypothesis, cause):
    with pytest.raises(UsageError, match=cause):
        await client.verify(hypothesis, papers(paper("a")))
    assert await client.runs() == []


@pytest.mark.parametrize("hypothesis", ["IS elements move", "WHO guidance works", "Zorafen works?"])
async def test_a_statement_may_look_a_little_like_a_question(client, hypothesis):
    assert (await client.verify(hypothesis, papers(paper("a")))).status == "completed"


async def test_verify_needs_sources_or_a_search(client):
    with pytest.raises(UsageError, match="--search"):
        await client.verify(HYPOTHESIS)


async def test_thresholds_that_cross_are_refused(client):
    with pytest.raises(UsageError, match="refuted_at must be under supported_at"):
        await client.verify(HYPOTHESIS, papers(paper("a")), settings={"supported_at": 0.1})
