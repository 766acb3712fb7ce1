"""A guest's content that names no source goes with any source of its run."""

import asyncio
import gzip
import io
from dataclasses import replace
from pathlib import Path

import pytest

from peirce import Client, Upload, UsageError
from peirce.plugin import result, warning
from peirce_runtime.installed import installed_services
from peirce_runtime.log import journal
from peirce_runtime.system import embedded
from peirce_runtime.work import calls
from tests.fakes import clipper
from tests.fakes.servers import eventually
from tests.fakes.theses import row
from tests.system.guests.conftest import MARKER, THESES, source_id, synthesize, without_models

GOLDEN = Path(__file__).parents[2] / "compatibility" / "golden"


def services():
    return [*installed_services(), clipper.service]


async def clipped(system, run):
    async def done():
        state = await system.journal.state(run)
        return state.finished("clip") and state.finished("greet") and state.status == "completed"

    await eventually(done)


async def holds_the_marker(system, home):
    if system.embedded:
        return any(MARKER.encode() in file.read_bytes() for file in home.glob("peirce.db*"))
    rows = await system.store.connection["content"].find({}).to_list(None)
    return any(MARKER.encode() in row["body"] for row in rows)


@pytest.mark.parametrize("tagged", [True, False], ids=["tagged", "as the release stored it"])
async def test_a_guests_events_recordings_and_cache_go_with_a_source(
    backend, home, monkeypatch, tagged
):
    async with backend.open(services(), without_models) as system:
        client = Client(system)
        with monkeypatch.context() as patch:
            for module in () if tagged else (journal, calls):
                patch.setattr(module, "default_tags", lambda *_: ())
            found = await synthesize(client)
            await clipped(system, found.run_id)
            # It shares no source with the first, only the recording of the greeting.
            other = await synthesize(client, [row("d", "Heat melts ice")])
            await clipped(system, other.run_id)
        await client.erase(source_id(found, "b"))
        for run in (found.run_id, other.run_id):
            await clipped(system, run)
            assert (await client.replay(run)).reproduced
        assert not await holds_the_marker(system, home)
        kept = (await system.journal.state(found.run_id)).all(clipper.Clipped)
        assert any("Salt" in fact.event.content.text for fact in kept if fact.event.content)
        bundle = io.BytesIO()
        await client.export(found.run_id, bundle)
    async with embedded(home / "elsewhere", []) as system:
        await Client(system).import_bundle(io.BytesIO(bundle.getvalue()))
        assert (await Client(system).replay(found.run_id)).intact


async def test_a_source_that_was_added_later_takes_earlier_content_too():
    async with embedded(None, services(), without_models) as system:
        client = Client(system)
        run = (await synthesize(client)).run_id
        before = (await system.journal.state(run)).all(clipper.Clipped)[0].seq
        found = await client.add(run, Upload("later.txt", b"Wind dries the ice on roads."))
        await client.erase(found.sources[-1].id)
        assert (await system.journal.state(run)).at(before, clipper.Clipped).content is None


async def test_a_call_in_flight_during_the_erasure_leaves_nothing(home, monkeypatch):
    monkeypatch.setattr("peirce._core.GUEST_SECONDS", 0)
    go = asyncio.Event()

    async def slow(request, context):
        if MARKER in getattr(request, "text", ""):
            await go.wait()
        return await without_models(request, context)

    async with embedded(None, services(), slow) as system:
        found = await synthesize(Client(system))
        await Client(system).erase(source_id(found, "b"))
        go.set()
        await system.bus.idle(found.run_id, 10)
        assert not await holds_the_marker(system, home)
        assert (await Client(system).replay(found.run_id)).reproduced


async def test_content_that_names_its_source_outlives_the_others():
    def keep(state, task, reply):
        return [warning("mine", "About a.", (source_id(result(state), "a"),))]

    service = replace(clipper.service, stages=[replace(clipper.GREET, decide=keep)])
    async with embedded(None, [*installed_services(), service], without_models) as system:
        found = await synthesize(Client(system))
    async with embedded(perform=without_models) as system:
        await Client(system).erase(source_id(found, "b"))
        assert "About a." in (await Client(system).show(found.run_id)).warnings


async def test_an_import_leaves_out_a_guests_copy_of_an_erased_source(home):
    bundle = io.BytesIO()
    async with embedded(home / "elsewhere", services(), without_models) as system:
        found = await synthesize(Client(system))
        await Client(system).export(found.run_id, bundle)
    async with embedded(perform=without_models) as system:
        client = Client(system)
        await client.erase(source_id(await synthesize(client, THESES), "b"))
        await client.import_bundle(io.BytesIO(bundle.getvalue()))
        assert not await holds_the_marker(system, home)
        assert (await client.replay(found.run_id)).intact


@pytest.mark.parametrize("name", ["run-named-sources", "run-among-notices"])
async def test_a_home_in_which_the_release_started_a_run_named_sources_recovers(home, name):
    """Both hold the clipper's text. The first has an erasure of `b` that was never carried."""
    home.mkdir()
    (home / "peirce.db").write_bytes(gzip.decompress((GOLDEN / f"{name}.db.gz").read_bytes()))
    async with embedded(perform=without_models) as system:
        client = Client(system)
        before, stray = await client.show("one"), await system.store.read("sources")
        assert (await client.retract(source_id(before, "a"), "flawed")).runs == ["one"]
        assert "one" in (await client.erase(source_id(before, "b"))).runs
        assert not await holds_the_marker(system, home)
        statuses = {row.id: row.status for row in (await client.show("one")).sources}
        assert [statuses[source_id(before, key)] for key in "ab"] == ["retracted", "erased"]
        for run in await system.store.heads():
            assert (await client.replay(run)).intact
        assert (await system.store.read("sources"))[: len(stray)] == stray
        with pytest.raises(UsageError, match="peirce fork sources"):
            await client.resume("sources")
        fork = await client.fork("sources", {"deadline": None})
        assert (fork.status, fork.topic, fork.sources[0].key) == ("completed", "frost", "e")


@pytest.mark.parametrize("run_id", ["sources", 7])
async def test_a_reserved_id_is_refused_before_anything_is_stored(run_id):
    async with embedded(services=[]) as system:
        client = Client(system)
        with pytest.raises(UsageError, match="reserved"):
            await client.start_verify("Tea helps", Upload("a.txt", b"Tea."), run_id=run_id)
        line = {"job": "synthesize", "topic": "ice", "theses": THESES, "run_id": run_id}
        assert [one.error.code async for one in client.batch([line])] == ["bad_input"]
        assert (await system.store.heads(), await system.store.untagged()) == ({}, [])
