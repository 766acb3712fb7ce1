"""An outside service that fails is named in the warnings, and the conclusion stands."""

import asyncio
from dataclasses import replace

import pytest

from peirce import Client
from peirce.plugin import Event, Reply, Request, Service, Stage, in_jobs, warning
from peirce_contracts.events.runs import RunCancelled, StageFinished
from peirce_runtime.installed import installed_services
from peirce_runtime.system import embedded
from tests.fakes.servers import deployed_here, eventually
from tests.system.guests.conftest import MARKER, synthesize, without_models


class Noted(Event):
    type = "peirce.guest.noted"


class Reopening(Event):
    type = "peirce.guest.reopened"
    revises = True


class Nameless(Event):
    type = "peirce.guest.unnamed"

    def subject(self):
        raise KeyError(MARKER)


class Call(Request):
    kind = "guest"
    does: str

    async def perform(self, context):
        if self.does == "raise":
            raise KeyError(MARKER)
        return Reply.failed("no_key", "It has no key", fatal=True) if self.does == "fail" else None


def broken(*arguments):
    raise KeyError(MARKER)


STAGE = Stage(name="note", after=in_jobs(synthesize=["revalidate"]), decide=lambda *_: [Noted()])


def guest(observe=None, project=None, **changes):
    return Service("extra", [replace(STAGE, **changes)], observe=observe, project=project)


FAULTS = {
    "after": guest(after=broken),
    "due": guest(due=broken),
    "request": guest(request=broken),
    "decide": guest(decide=broken),
    "observe": guest(observe=broken),
    "perform": guest(request=lambda *_: Call(does="raise")),
    "fatal reply": guest(request=lambda *_: Call(does="fail")),
    "no reply": guest(request=lambda *_: Call(does="nothing")),
    "no events": guest(decide=lambda *_: None),
    "an event's method": guest(decide=lambda *_: [Nameless()]),
    "our event": guest(decide=lambda *_: [RunCancelled()]),
    "our stage's end": guest(decide=lambda *_: [StageFinished(stage="theses")]),
    "an input": guest(decide=lambda *_: [Reopening()]),
}


async def warned(client, run):
    return [text for text in (await client.show(run)).warnings if "extra service" in text]


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_fault_is_in_the_result_that_the_command_returns(fault):
    async with embedded(None, [*installed_services(), FAULTS[fault]], without_models) as system:
        client = Client(system)
        found = await synthesize(client)
        (text,) = (text for text in found.warnings if "extra service" in text)
        assert (found.status, MARKER in text) == ("completed", False)
        await system.bus.wake(found.run_id)
        assert (await client.wait(found.run_id)).seq == found.seq
        assert (await client.replay(found.run_id)).reproduced


@pytest.mark.parametrize("service", [FAULTS["after"], FAULTS["perform"], guest(project=broken)])
async def test_a_deployed_fault_is_recorded_once(urls, service):
    async with deployed_here(urls, [*installed_services(), service], without_models) as system:
        client = Client(system)
        run = (await synthesize(client)).run_id
        await eventually(lambda: warned(client, run))
        before = await client.show(run)
        await system.bus.wake(run)
        await asyncio.sleep(1)
        assert (before.status, (await client.show(run)).seq) == ("completed", before.seq)


async def test_a_guests_projection_goes_beside_ours(urls):
    service = guest(project=lambda state: {"status": "mine"})
    async with deployed_here(urls, [service, *installed_services()], without_models) as system:
        run = (await synthesize(Client(system))).run_id
        both = {"_id": run, "status": "completed", "services.extra.status": "mine"}

        async def row():
            return await system.store.connection["runs"].find_one(both)

        assert (await eventually(row))["job"] == "synthesize"


async def test_resume_lets_a_mended_guest_try_again_and_drops_the_warning():
    async with embedded(None, [*installed_services(), FAULTS["decide"]], without_models) as system:
        run = (await synthesize(Client(system))).run_id
    mended = guest(decide=lambda *_: [Noted(), warning("mine", "A guest may warn.")])
    async with embedded(None, [*installed_services(), mended], without_models) as system:
        assert "A guest may warn." in (await Client(system).resume(run)).warnings
        assert await warned(Client(system), run) == []


async def test_a_guest_that_cannot_read_its_old_events_leaves_the_run_readable(monkeypatch):
    async with embedded(None, [*installed_services(), guest()], without_models) as system:
        before = await synthesize(Client(system))
    monkeypatch.setattr(Noted, "version", 2)
    async with embedded(services=[]) as system:
        assert await Client(system).show(before.run_id) == before
        assert (await Client(system).replay(before.run_id)).intact
