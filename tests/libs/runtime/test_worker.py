"""The promises of the worker loop, on a toy job."""

import asyncio
from dataclasses import replace

from peirce import Client
from peirce_contracts.calls import Reply
from peirce_runtime.log.folding import fold
from peirce_runtime.service import Service
from peirce_runtime.state import State
from peirce_runtime.system import embedded
from peirce_views.results import result
from tests.fakes import toy


class Engine:
    """Counts calls, and holds those for the items in `held` until `go` is set."""

    def __init__(self, held=(), replies=None):
        self.calls, self.held, self.replies = [], held, replies or {}
        self.go, self.reached = asyncio.Event(), asyncio.Event()

    async def __call__(self, request, context):
        self.calls.append(request.item)
        if request.item in self.held:
            self.reached.set()
            await self.go.wait()
        return self.replies.get(request.item) or await request.perform(context)


def system_with(engine, services=None):
    return embedded(services=services or toy.services(), perform=engine)


async def total(system, run):
    return (await system.journal.state(run)).last(toy.Totalled).event.total


async def test_folding_the_log_from_the_start_gives_the_live_result():
    async with system_with(Engine()) as system:
        live = await Client(system).wait(await toy.start(system, [1, 2, 3]))
        assert await total(system, live.run_id) == 14
        assert result(await fold(system.store, State(live.run_id))) == live
        assert (live.status, live.usage.calls, live.usage.usd) == ("completed", 3, 0.75)


async def test_an_equal_request_in_another_run_costs_nothing():
    engine = Engine()
    async with system_with(engine) as system:
        await Client(system).wait(await toy.start(system, [1, 2]))
        second = await Client(system).wait(await toy.start(system, [2, 3]))
    assert sorted(engine.calls) == [1, 2, 3]
    assert (second.usage.calls, second.usage.reused, second.usage.usd) == (1, 1, 0.25)


async def test_a_new_input_reopens_a_run_and_only_new_work_is_done():
    engine = Engine()
    async with system_with(engine) as system:
        client = Client(system)
        run = (await client.wait(await toy.start(system, [1, 2]))).run_id
        await client._command(run, lambda state: [toy.ItemAdded(item=5)])
        assert (await client.wait(run)).status == "completed"
        assert await total(system, run) == 30
    assert sorted(engine.calls) == [1, 2, 5]


async def test_an_interrupted_run_resumes_without_repeating_a_recorded_call():
    first, second = Engine(held=[3]), Engine()
    async with system_with(first) as system:
        run = await toy.start(system, [1, 2, 3], concurrency=1)
        await first.reached.wait()
    async with system_with(second) as system:
        assert (await Client(system).resume(run)).status == "completed"
        assert await total(system, run) == 14
    assert second.calls == [3]


async def test_two_processes_on_one_home_make_each_call_once():
    engine = Engine(held=range(12))
    async with system_with(engine) as one, system_with(engine) as other:
        run = await toy.start(one, range(12))
        waits = asyncio.gather(Client(one).wait(run), Client(other).wait(run))
        await asyncio.sleep(0.2)
        engine.go.set()
        a, b = await waits
    assert sorted(engine.calls) == list(range(12))
    assert a == b
    assert a.usage.usd == 3.0


async def test_a_budget_is_never_exceeded_and_the_result_is_partial():
    engine = Engine()
    async with system_with(engine) as system:
        found = await Client(system).wait(await toy.start(system, range(10), budget=2.0))
    assert (found.status, found.usage.usd, len(engine.calls)) == ("completed", 1.25, 5)
    assert "budget ran out" in found.warnings[0]


async def test_a_fatal_failure_stops_the_run_and_resume_tries_again():
    engine = Engine(replies={2: Reply.failed("rejected_key", "The key was rejected.", fatal=True)})
    async with system_with(engine) as system:
        failed = await Client(system).wait(await toy.start(system, [1, 2]))
        assert (failed.status, failed.error.message) == ("failed", "The key was rejected.")
        engine.replies.clear()
        assert (await Client(system).resume(failed.run_id)).status == "completed"
        assert await total(system, failed.run_id) == 5


async def test_a_failed_call_is_not_reused_by_another_run():
    engine = Engine(replies={2: Reply.failed("overloaded", "try later")})
    async with system_with(engine) as system:
        await Client(system).wait(await toy.start(system, [2]))
        engine.replies.clear()
        again = await Client(system).wait(await toy.start(system, [2]))
        assert await total(system, again.run_id) == 4


async def test_a_fault_in_a_service_fails_the_run_and_names_the_service():
    def broken(state, task, reply):
        raise KeyError("text of a source")

    services = [Service("a", [replace(toy.SQUARE, decide=broken)])]
    async with system_with(Engine(), services) as system:
        found = await Client(system).wait(await toy.start(system, [1]))
    assert found.status == "failed"
    assert "a service failed in square: KeyError" in found.error.message
    assert "text of a source" not in found.error.message


async def test_a_cancelled_run_does_no_more_work_until_it_is_resumed():
    engine = Engine(held=[1])
    async with system_with(engine) as system:
        client = Client(system)
        run = await toy.start(system, [1, 2], concurrency=1)
        await engine.reached.wait()
        assert (await client.cancel(run)).status == "cancelled"
        assert [summary.status for summary in await client.runs()] == ["cancelled"]
        engine.go.set()
        await asyncio.sleep(0.1)
        assert 2 not in engine.calls
        assert (await client.resume(run)).status == "completed"
