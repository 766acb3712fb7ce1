"""A finished run follows its sources and its user, and redoes only what they affect."""

import pytest

from peirce import Upload, UsageError
from tests.system.discover.library import (
    BACKGROUND,
    FINDINGS,
    PAPERS,
    QUESTION,
    RELATED,
    keys,
    marks,
    paper,
    upload,
    warned,
)

OWN = "A hydrogel with quillon proteins stays tough in deep frost."
ALONE = {"related_at": 0.99}


def by_source(result):
    return {h.citations[0].source_id: h for h in result.hypotheses}


async def test_a_retraction_replaces_only_the_hypothesis_that_rests_on_it(client, claude):
    before = await client.discover(QUESTION, PAPERS, hypotheses=3, settings=ALONE)
    gone, *others = by_source(before)
    claude.calls.clear()
    await client.retract(gone, "fabricated")
    after = await client.show(before.run_id)

    assert after.status == "completed" and len(after.hypotheses) == 3
    assert gone not in after.inspirations and gone not in by_source(after)
    for source in others:
        kept, was = by_source(after)[source], by_source(before)[source]
        assert kept.model_dump(exclude={"rank"}) == was.model_dump(exclude={"rank"})
    titles = [call.title for call in claude.calls]
    assert (titles.count("HypothesisReply"), titles.count("ChallengeReply")) == (1, 1)
    assert not {"AnalysisReply", "ConnectionsReply"} & set(titles)
    assert gone in by_source(await client.show(before.run_id, at=before.seq))


async def test_retracting_a_source_that_nothing_rests_on_calls_no_model(client, claude):
    before = await client.discover(QUESTION, PAPERS, hypotheses=2, settings=ALONE)
    unused = next(source for source in before.inspirations if source not in by_source(before))
    claude.calls.clear()
    await client.retract(unused, "fabricated")

    assert (await client.show(before.run_id)).hypotheses == before.hypotheses
    assert claude.calls == []


@pytest.mark.parametrize("model", ["local", "claude"])
async def test_after_an_erasure_no_word_of_the_source_is_left(client, claude, home, model):
    def echo(call):
        """Every reply repeats whichever markers its prompt held, as a real model might."""
        seen = " ".join(marker for marker in FINDINGS if marker in call.prompt)
        reply = call.filled()
        for name in ("statement", "title", "mechanism", "changes", "explanation"):
            if isinstance(reply.get(name), str):
                reply[name] += f" {seen}"
        return reply | (marks(3, 3, 3, 3) if call.title == "ChallengeReply" else {})

    claude.on("*", echo)
    files = [upload(paper(marker), name=f"{n}.jsonl") for n, marker in enumerate(FINDINGS)]
    before = await client.discover(
        QUESTION, files, background=BACKGROUND, refine=1, model=model, settings=RELATED
    )
    source = before.hypotheses[0].citations[0].source_id
    marker = keys(before)[source].encode()
    await client.erase(source)
    after = await client.show(before.run_id)

    assert after.status == "completed" and len(after.hypotheses) == 5
    assert marker not in after.model_dump_json().encode()
    assert (
        marker not in (await client.show(before.run_id, at=before.seq)).model_dump_json().encode()
    )
    assert not [file for file in home.rglob("*") if file.is_file() and marker in file.read_bytes()]
    replayed = await client.replay(before.run_id)
    assert replayed.intact and replayed.reproduced, replayed.differences


async def test_erasing_the_last_source_leaves_a_finished_run_with_no_leads(client):
    before = await client.discover(QUESTION, upload(paper("quillon")))
    await client.erase(before.sources[0].id)
    after = await client.show(before.run_id)
    assert (after.status, after.hypotheses, after.inspirations) == ("completed", [], [])


async def test_an_added_source_is_read_alone_and_can_become_a_hypothesis(client, claude):
    two = upload(paper("marbrex"), paper("pellucor"))
    before = await client.discover(QUESTION, two, hypotheses=3, settings=ALONE)
    claude.calls.clear()
    after = await client.add(before.run_id, upload(paper("quillon"), name="more.jsonl"))

    assert {keys(after)[source] for source in by_source(after)} == {
        "marbrex",
        "pellucor",
        "quillon",
    }
    assert (
        len(claude.calls_for("ConnectionsReply")) == len(claude.calls_for("HypothesisReply")) == 1
    )


async def test_a_users_hypothesis_is_challenged_and_grounded_but_never_rewritten(client, claude):
    claude.on("ChallengeReply", marks(3, 3, 3, 3))
    result = await client.discover(
        QUESTION, PAPERS, hypotheses=1, refine=1, own_hypotheses=[OWN], settings=RELATED
    )
    own = next(h for h in result.hypotheses if h.origin == "user")

    assert (own.statement, own.verdict, own.lineage) == (OWN, "borderline", [])
    assert [c.source_id for c in own.citations] == [row.source_id for row in own.evidence] != []
    assert own.id in result.integration.investigation_order


async def test_a_users_hypothesis_does_not_fail_for_having_no_citation(client, claude):
    result = await client.discover(QUESTION, hypotheses=1, own_hypotheses=OWN)
    own = next(h for h in result.hypotheses if h.origin == "user")
    assert (own.scores.grounding, own.scores.composite, own.verdict) == (None, 4.0, "pass")


async def test_a_users_requirements_replace_those_read_from_the_question(client, claude):
    result = await client.discover(QUESTION, hypotheses=1, requirements=["Costs under a euro"])
    covered = result.integration.query_coverage.extracted_requirements
    assert [requirement.description for requirement in covered] == ["Costs under a euro"]
    assert "Costs under a euro" in claude.calls_for("HypothesisReply")[0].prompt


async def test_what_a_user_adds_later_is_tested_and_nothing_is_rewritten(client, claude):
    before = await client.discover(QUESTION, PAPERS, hypotheses=2)
    claude.calls.clear()
    after = await client.propose(before.run_id, OWN, requirements="Costs under a euro")

    assert {h.id for h in after.hypotheses} == {h.id for h in before.hypotheses} | {"own-1"}
    wanted = after.integration.query_coverage.extracted_requirements
    assert len(wanted) == len(before.analysis.requirements) + 1
    assert wanted[-1].description == "Costs under a euro"
    assert (len(claude.calls_for("ChallengeReply")), claude.calls_for("HypothesisReply")) == (1, [])
    again = await client.propose(before.run_id, OWN, requirements="Costs under a euro")
    assert again.seq == after.seq


async def test_own_hypotheses_come_from_integrates_format_too(client):
    text = b"""{"hypotheses": [{"id": "a", "statement": "Salt keeps a hydrogel tough."},
        {"id": "b", "statement": "Sugar lowers ion conductivity."}], "requirements": ["Be cheap"],
        "dependencies": [{"from_hypothesis_id": "a", "to_hypothesis_id": "b",
        "dependency_type": "practical", "strength": "weak"}]}"""
    own = [Upload("mine.json", text), {"statement": OWN, "title": "Mine"}]
    result = await client.discover(QUESTION, PAPERS, own_hypotheses=own)

    assert sum(h.origin == "user" for h in result.hypotheses) == 3
    assert [r.description for r in result.analysis.requirements] == ["Be cheap"]
    assert warned(result, "dependencies in your file were not used")


async def test_only_a_discover_run_takes_proposals(client):
    other = await client.integrate([{"id": "a", "statement": OWN}])
    with pytest.raises(UsageError, match="not a discover run"):
        await client.propose(other.run_id, OWN)
    with pytest.raises(UsageError, match="nothing to add"):
        await client.propose(other.run_id)
