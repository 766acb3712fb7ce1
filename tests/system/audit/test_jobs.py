"""Replay, export and erasure, for every job on both back ends and both kinds of engine."""

import io

import pytest

from peirce import Client
from peirce._replaying import replay_bundle
from peirce_runtime.system import embedded
from tests.system.audit.conftest import JOBS, MARKER, library, run_job, source_id

pytestmark = pytest.mark.models


async def everything_stored(backend):
    if backend.urls is None:
        return b"".join(path.read_bytes() for path in backend.home.rglob("*") if path.is_file())
    database = backend.urls.database()
    documents = [doc for name in database.list_collection_names() for doc in database[name].find()]
    return repr([documents, await backend.urls.published()]).encode()


@pytest.mark.parametrize("job", JOBS)
async def test_a_run_replays_moves_and_forgets(job, backend, model, switch, tmp_path, unplug):
    async with backend.open(perform=switch) as system:
        client = Client(system)
        result = await run_job(client, job, model)
        run, doomed = result.run_id, source_id(result, "against")

        switch.off = True
        report = await client.replay(run, head=result.head)
        assert (report.intact, report.reproduced, report.differences) == (True, True, [])
        assert (report.erased, report.unchecked) == ([], [])
        assert report.decided > 10
        bundle = io.BytesIO()
        info = await client.export(run, bundle)
        explained = (await client.explain(run)).model_dump_json()
        assert doomed in explained
        switch.off = False

        fork = await client.fork(run, {"concurrency": 3})
        assert fork.usage.calls == 0
        assert MARKER.encode() in await everything_stored(backend)
        receipt = await client.erase(doomed)
        assert sorted(receipt.runs) == sorted([run, fork.run_id])
        assert [one.status for one in receipt.affected] == ["completed", "completed"]
        assert MARKER.encode() not in (await everything_stored(backend)).lower()
        for affected in receipt.runs:
            after = await client.show(affected)
            assert [row.status for row in after.sources] == ["read", "erased", "read"]
            for seq in (None, result.seq // 2):
                shown = await client.show(affected, seq), await client.explain(affected, seq)
                assert MARKER not in repr(shown).lower()
            report = await client.replay(affected)
            assert (report.intact, report.differences) == (True, [])
            assert report.erased

        again = await getattr(client, job)(**JOBS[job], sources=library(), model=model)
        assert [row.status for row in again.sources] == ["read", "erased", "read"]
        assert (await client.replay(again.run_id)).reproduced
        late_fork = await client.fork(run)
        assert [row.key for row in late_fork.sources if row.status == "read"] == ["for", "other"]
        assert MARKER.encode() not in (await everything_stored(backend)).lower()

    unplug()
    bundle.seek(0)
    report = await replay_bundle(bundle, info.head, info.signer)
    assert (report.intact, report.reproduced, report.erased) == (True, True, [])
    switch.off = True
    async with embedded(tmp_path / "auditor", perform=switch) as system:
        bundle.seek(0)
        await Client(system).import_bundle(bundle)
        assert await Client(system).show(run) == result
