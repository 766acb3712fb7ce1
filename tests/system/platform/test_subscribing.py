"""A consumer sees every event once, in its run's order, from any position."""

import asyncio
import json
from collections import defaultdict
from contextlib import aclosing

import pytest

import peirce
from peirce import Client
from peirce_contracts.events.runs import RunCompleted
from peirce_runtime.system import embedded
from tests.fakes import toy
from tests.fakes.servers import eventually
from tests.system.platform.calls import Gate


async def collect(deliveries, seen, completions):
    async with aclosing(deliveries), asyncio.timeout(60):
        async for delivery in deliveries:
            seen[delivery.run].append(delivery.envelope.id)
            completions -= isinstance(delivery.event, RunCompleted)
            if not completions:
                return


async def test_a_consumer_that_joins_mid_run_from_zero_sees_every_event_once_in_order(backend):
    gate, seen = Gate(), defaultdict(list)
    async with backend.open(toy.services(), gate) as system:
        runs = [await toy.start(system, range(n, n + 4)) for n in (0, 10)]
        await gate.holds(8)
        consumer = asyncio.create_task(collect(Client(system).subscribe(), seen, 3))
        await eventually(lambda: len(seen) == 2)
        gate.open()
        runs.append(await toy.start(system, range(20, 30)))
        await consumer
        for run in runs:
            assert seen[run] == [json.loads(text)["id"] for text in await system.store.read(run)]


async def test_a_consumer_resumes_from_a_position_and_chooses_types(backend):
    async with backend.open(toy.services()) as system:
        client, first, second = Client(system), *[await toy.start(system, [n]) for n in (2, 3)]
        last = (await client.wait(first, 60)).seq
        await client.wait(second, 60)

        async def read(*run, **options):
            return [one async for one in client.subscribe(*run, follow=False, **options)]

        assert [one.seq for one in await read(first, after=last - 2)] == [last - 1, last]
        assert {one.run for one in await read(after={first: last})} == {second}
        assert await read(after="now") == []
        totals = await read(types=[toy.Totalled])
        assert sorted(one.event.total for one in totals) == [4, 9]
        assert len(await read(second, types="peirce.run.*")) == 2


async def test_a_subscriber_never_sets_an_interrupted_run_going(home):
    async with embedded(home, []) as system:
        await toy.start(system, [1])
    gate = Gate(shut=False)
    async with embedded(home, toy.services(), gate) as system:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(collect(Client(system).subscribe(), defaultdict(list), 1), 0.6)
    assert not gate.begun


async def test_the_blocking_form_follows_what_another_connection_writes(home):
    def first_total():
        return next(iter(peirce.subscribe(types=toy.Totalled))).event.total

    async with embedded(home, toy.services()) as system:
        waiting = asyncio.create_task(asyncio.to_thread(first_total))
        await asyncio.sleep(0.3)
        await toy.start(system, [6])
        assert await asyncio.wait_for(waiting, 60) == 36


@pytest.mark.parametrize("options", [{"after": 5}, {"after": "later"}, {"types": "run.completed"}])
def test_a_position_or_type_that_means_nothing_is_refused(options):
    with pytest.raises(peirce.UsageError):
        list(peirce.subscribe(follow=False, **options))
