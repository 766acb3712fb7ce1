"""Services on real NATS and MongoDB, hosted in the test's own process."""

import asyncio
import json
from dataclasses import replace

from peirce import Client
from peirce_contracts.event import Event, UnknownEvent
from peirce_contracts.events.deadlines import DeadlinePassed
from peirce_runtime.hosting.host import hosted
from peirce_runtime.log.journal import Journal
from peirce_runtime.service import Service
from tests.fakes import toy
from tests.fakes.servers import deployed_here, eventually
from tests.system.platform.calls import Gate


async def test_a_run_completes_on_either_back_end(backend):
    async with backend.open(toy.services()) as system:
        run = await toy.start(system, range(5))
        assert (await Client(system).wait(run, 60)).status == "completed"
        assert (await system.journal.state(run)).last(toy.Totalled).event.total == 30


async def test_the_stream_carries_each_stored_envelope_once(urls):
    async with deployed_here(urls, toy.services()) as system:
        run = await toy.start(system, range(3))
        await Client(system).wait(run, 60)
        commits = urls.database().commits
        await eventually(lambda: not commits.count_documents({"unsent": {"$gt": 0}}))
        messages = await urls.published()
        assert sorted(m.data.decode() for m in messages) == sorted(await system.store.read(run))
    for message in messages:
        assert message.subject.endswith(json.loads(message.data)["type"])
        assert message.headers["Peirce-Run"] == run


async def test_replicas_share_a_run_and_pay_for_each_call_once(urls, monkeypatch):
    monkeypatch.setenv("PEIRCE_CONCURRENCY", "2")
    monkeypatch.setenv("PEIRCE_STALL_SECONDS", "1")
    gate, services = Gate(), toy.services()
    async with deployed_here(urls, [services[0], *services], gate) as system:
        run = await toy.start(system, range(8))
        await gate.holds(4)
        gate.open()
        assert (await Client(system).wait(run, 60)).usage.calls == 8
    assert gate.begun == dict.fromkeys(range(8), 1)


async def test_a_call_longer_than_the_ack_wait_runs_once(urls, quick, monkeypatch):
    monkeypatch.setenv("PEIRCE_ACK_WAIT_SECONDS", "2")
    monkeypatch.setenv("PEIRCE_LEASE_SECONDS", "3")
    gate, services = Gate(), toy.services()
    async with deployed_here(urls, [services[0], *services], gate) as system:
        run = await toy.start(system, [3])
        await gate.holds(1)
        await asyncio.sleep(5)
        consumer = await system.bus.client.jetstream().consumer_info(system.bus.names.events, "a")
        assert consumer.num_ack_pending > 0
        assert consumer.delivered.consumer_seq == consumer.delivered.stream_seq
        gate.open()
        assert (await Client(system).wait(run, 60)).status == "completed"
    assert gate.begun == {3: 1}


async def test_a_commit_whose_writer_died_before_publishing_is_swept_up(urls, quick):
    async def lose(commit):
        pass

    async with deployed_here(urls, toy.services()) as system:
        run = await toy.start(replace(system, journal=Journal(system.store, lose)), [2])
        assert (await Client(system).wait(run, 60)).status == "completed"
    assert "1" in [message.headers["Peirce-Seq"] for message in await urls.published()]


async def test_a_run_whose_messages_went_with_the_stream_is_woken_again(urls, quick):
    async with deployed_here(urls, toy.services()[1:]) as system:
        run = await toy.start(system, [2])
        await eventually(
            lambda: not urls.database().commits.count_documents({"unsent": {"$gt": 0}})
        )
        await system.bus.client.jetstream().delete_stream(system.bus.names.events)
        async with hosted(toy.services()[0], urls.nats, urls.mongo):
            assert (await Client(system).wait(run, 60)).status == "completed"


async def test_a_full_replica_leaves_further_runs_in_the_stream(urls, monkeypatch):
    monkeypatch.setenv("PEIRCE_MAX_RUNS", "2")
    gate = Gate()
    async with deployed_here(urls, toy.services(), gate) as system:
        runs = [await toy.start(system, [item]) for item in range(10)]
        await gate.holds(2)
        consumer = await system.bus.client.jetstream().consumer_info(system.bus.names.events, "a")
        assert consumer.num_pending > 0
        assert gate.begun.total() == 2
        gate.open()
        for run in runs:
            assert (await Client(system).wait(run, 60)).status == "completed"


async def test_a_drain_records_the_calls_in_flight_and_begins_no_more(urls, monkeypatch):
    monkeypatch.setenv("PEIRCE_CONCURRENCY", "2")
    gate, (squaring, *others) = Gate(), toy.services()
    async with deployed_here(urls, others) as system:
        async with hosted(squaring, urls.nats, urls.mongo, gate) as host:
            run = await toy.start(system, range(6))
            await gate.holds(2)
            draining = asyncio.create_task(host.drain())
            await asyncio.sleep(0)
            assert await host.problems() == ["it is draining"]
            gate.open()
            await draining
        assert (await Client(system).show(run)).usage.calls == gate.begun.total() == 2
        async with hosted(squaring, urls.nats, urls.mongo, gate):
            assert (await Client(system).wait(run, 60)).status == "completed"
    assert gate.begun == dict.fromkeys(range(6), 1)


async def test_readiness_notices_a_deleted_consumer_and_the_service_makes_it_again(urls):
    async with hosted(toy.services()[0], urls.nats, urls.mongo) as host:
        assert await host.problems() == []
        bus = host.system.bus
        await bus.client.jetstream().delete_consumer(bus.names.events, "a")
        assert "the consumer a" in "".join(await host.problems())
        run = await toy.start(host.system, [4])

        async def squared():
            return (await host.system.journal.state(run)).finished("square")

        await eventually(squared)
        assert host.alive and await host.problems() == []


async def test_an_operators_settings_of_the_stream_survive_a_restart(urls):
    async with hosted(toy.services()[0], urls.nats, urls.mongo) as host:
        jetstream, name = host.system.bus.client.jetstream(), host.system.bus.names.events
        await jetstream.update_stream((await jetstream.stream_info(name)).config, max_age=3600)
        async with hosted(toy.services()[0], urls.nats, urls.mongo):
            assert (await jetstream.stream_info(name)).config.max_age == 3600


async def test_cancelling_stops_the_calls_and_resuming_finishes(backend):
    gate = Gate()
    async with backend.open(toy.services(), gate) as system:
        client, run = Client(system), await toy.start(system, range(20))
        await gate.holds(8)
        assert (await client.cancel(run)).status == "cancelled"
        await asyncio.sleep(1)
        gate.open()
        assert (await client.wait(run)).usage.calls == 0
        assert gate.begun.total() == 8
        assert (await client.resume(run)).status == "completed"


async def test_a_passed_deadline_is_an_event_and_fails_the_run_resumably(backend):
    gate = Gate()
    async with backend.open(toy.services(), gate) as system:
        client, run = Client(system), await toy.start(system, [1], deadline=2)
        assert (await client.wait(run, 60)).error.code == "deadline_passed"
        assert len((await system.journal.state(run)).all(DeadlinePassed)) == 1
        gate.open()
        assert (await client.resume(run)).status == "completed"
        assert (await client.replay(run)).intact


async def test_a_run_completes_while_a_newer_service_emits_what_the_others_do_not_know(urls):
    class Annotated(Event):
        note: int

    class SquaredWithMore(toy.ItemSquared):
        cube: int

    # Named after the class is made, so that the type stays out of the registry.
    Annotated.type = "peirce.toy.annotated"

    def decide(state, task, reply):
        item = int(task.subject)
        return [Annotated(note=1), SquaredWithMore(item=item, square=reply.value, cube=item**3)]

    newer = Service("a", [replace(toy.SQUARE, decide=decide)])
    async with deployed_here(urls, [newer, *toy.services()[1:]]) as system:
        run = await toy.start(system, [2, 3])
        assert (await Client(system).wait(run, 60)).status == "completed"
        state = await system.journal.state(run)
        assert '"cube":27' in "".join(await system.store.read(run))
    assert state.last(toy.Totalled).event.total == 13
    assert len(state.all(UnknownEvent)) == 2


async def test_an_event_too_large_for_the_bus_still_wakes_the_services(urls):
    class Padded(toy.ItemAdded):
        padding: str

    async with deployed_here(urls, toy.services()) as system:
        client, huge = Client(system), Padded(item=5, padding="0" * 2**21)
        run = await toy.start(system, [huge], run_id="a run é.>")
        assert (await client.wait(run, 60)).status == "completed"
    assert [
        message.headers["Peirce-Seq"] for message in await urls.published() if not message.data
    ] == ["2"]
