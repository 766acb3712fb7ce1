"""Conclusions follow their evidence."""

import asyncio
import hashlib
import io
import json

import pytest

from peirce import Client, NotFoundError, Upload
from peirce_contracts.events.audit import ConclusionChanged
from peirce_runtime.system import embedded
from tests.system.audit.conftest import (
    HYPOTHESIS,
    MARKER,
    STUDIES,
    Switch,
    library,
    run_job,
    source_id,
)

pytestmark = pytest.mark.models


@pytest.fixture
async def client(switch):
    async with embedded(perform=switch) as system:
        yield Client(system, actor="auditor")


async def test_a_retraction_settles_a_contested_verdict_with_no_call(backend, model, switch):
    async with backend.open(perform=switch) as system:
        client = Client(system)
        before = await client.verify(HYPOTHESIS, library("for", "against"), model=model)
        assert before.verdict.label == "contested"

        async def hear():
            async for delivery in client.subscribe(before.run_id, after=before.seq):
                if isinstance(delivery.event, ConclusionChanged):
                    return delivery.event
            return None

        hearing = asyncio.create_task(hear())
        switch.model_calls.clear()
        receipt = await client.retract(source_id(before, "against"), "fabricated data")
        heard = await asyncio.wait_for(hearing, 60)

        assert (await client.show(before.run_id)).verdict.label == "supported"
        assert switch.model_calls == []
        assert (heard.before["verdict"], heard.after["verdict"]) == ("contested", "supported")
        assert heard.causes == ("peirce.source.retracted",)
        assert receipt.affected[0].changes[0].after == "supported"
        assert (await client.show(before.run_id, at=before.seq)).verdict.label == "contested"
        assert (await client.replay(before.run_id)).reproduced


async def test_a_retraction_reaches_other_copies_and_later_runs_by_doi(client):
    record = {"id": "copy", "title": "Study against", "doi": "10.1000/AGAINST"}
    record["abstract"] = STUDIES["against"] + " More words."
    sources = [library("for"), Upload("copy.jsonl", json.dumps(record).encode())]
    first = await run_job(client, "verify")
    earlier = await client.verify(HYPOTHESIS, sources)
    receipt = await client.retract(source_id(first, "against")[:8], "fabricated data")
    later = await client.verify(HYPOTHESIS + ".", sources)
    assert sorted(receipt.runs) == sorted([first.run_id, earlier.run_id])
    for result in (await client.show(earlier.run_id), later):
        assert (result.sources[1].status, result.verdict.label) == ("retracted", "supported")
        assert "fabricated data" in result.sources[1].reason


@pytest.mark.parametrize("job", ["discover", "synthesize"])
async def test_nothing_rests_on_a_retracted_source(client, job):
    before = await run_job(client, job)

    def cited(result):
        if job == "synthesize":
            return {thesis.source_id for thesis in result.theses}
        return {c.source_id for hypothesis in result.hypotheses for c in hypothesis.citations}

    retracted = min(cited(before))
    await client.retract(retracted, "fabricated data")
    after = await client.show(before.run_id)
    assert after.status == "completed"
    assert retracted not in cited(after)
    assert (await client.replay(before.run_id)).reproduced


async def test_a_fork_with_another_threshold_makes_no_call_and_shows_the_change(client, switch):
    parent = await run_job(client, "verify")
    switch.model_calls.clear()
    fork = await client.fork(parent.run_id, {"supported_at": "0.5"})
    assert switch.model_calls == []
    assert (fork.forked_from, fork.verdict.label) == (parent.run_id, "supported")
    assert [(c.name, c.before, c.after) for c in fork.changes] == [
        ("verdict", "contested", "supported")
    ]
    assert await client.show(parent.run_id) == parent


async def test_a_fork_can_leave_a_source_out_and_keeps_corrections(client):
    parent = await run_job(client, "verify")
    await client.correct(parent.run_id, "for", stance="refutes", reason="misread")
    fork = await client.fork(parent.run_id, without=["against"])
    assert (fork.verdict.supports, fork.verdict.refutes) == (0, 1)
    with pytest.raises(NotFoundError, match="has no source 'nobody'"):
        await client.fork(parent.run_id, without=["nobody"])


async def test_explain_reaches_quotes_file_hashes_and_who_overrode_what(client):
    result = await run_job(client, "verify")
    await client.correct(result.run_id, "against", stance="neutral", reason="another population")

    def walk(steps):
        return [found for step in steps for found in (step, *walk(step.because))]

    steps = walk((await client.explain(result.run_id)).steps)
    by_kind = {step.kind: step for step in reversed(steps)}
    assert by_kind["verdict"].text.startswith("SUPPORTED")
    assert by_kind["rule"].details["supported_at"] == 0.8
    assert by_kind["quote"].quote in STUDIES["for"]
    assert by_kind["source"].details["sha256"] == hashlib.sha256(library().data).hexdigest()
    assert "by auditor: another population" in by_kind["correction"].text


async def test_a_bundle_moves_to_either_log_and_forks_there_with_no_call(client, backend, tmp_path):
    result, bundle, there = await run_job(client, "verify"), io.BytesIO(), Switch()
    await client.export(result.run_id, bundle)
    async with type(backend)(tmp_path / "there", backend.urls).open(perform=there) as system:
        for _ in range(2):
            await Client(system).import_bundle(io.BytesIO(bundle.getvalue()))
        assert await Client(system).show(result.run_id) == result
        fork = await Client(system).fork(result.run_id, {"supported_at": 0.5})
        assert (fork.verdict.label, there.model_calls) == ("supported", [])


async def test_an_import_does_not_bring_an_erased_source_back(client, home, tmp_path):
    async with embedded(tmp_path / "elsewhere") as system:
        theirs, bundle = await run_job(Client(system), "verify"), io.BytesIO()
        await Client(system).export(theirs.run_id, bundle)
    await client.erase(source_id(await run_job(client, "verify"), "against"))
    await client.import_bundle(io.BytesIO(bundle.getvalue()))
    assert (await client.show(theirs.run_id)).verdict.label == "supported"
    assert (await client.replay(theirs.run_id)).reproduced
    assert not any(MARKER.encode() in path.read_bytes() for path in home.iterdir())


async def test_erasing_twice_gives_the_same_receipt_and_an_unknown_id_is_named(client):
    doomed = source_id(await run_job(client, "verify"), "against")
    assert await client.erase(doomed) == await client.erase(doomed)
    with pytest.raises(NotFoundError, match="no source with the id 'nobody'"):
        await client.erase("nobody")


async def test_erasing_an_abstract_reaches_its_copies_and_no_other_in_its_supplement(client):
    def abstract(key, people, text):
        fields = {"id": key, "title": f"Green tea and blood pressure in {people}", "abstract": text}
        line = json.dumps(fields | {"doi": "10.5555/suppl.7"})
        return Upload(f"{key}.jsonl", line.encode())

    said = "Green tea lowered blood pressure in 212 older adults."
    other = abstract("other", "lorry drivers", "Green tea did nothing for 58 lorry drivers.")
    first = await client.verify(HYPOTHESIS, [abstract("one", "older adults", said), other])
    second = await client.verify(HYPOTHESIS, [abstract("copy", "older adults", f"{said} More.")])

    receipt = await client.erase(source_id(first, "one"))

    assert set(receipt.source_ids) == {source_id(first, "one"), source_id(second, "copy")}
