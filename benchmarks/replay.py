"""How much checking a log costs beyond reading it.

The log is a real run of a synthetic job: each task has a recorded reply and gives one event.
"""

import argparse
import asyncio
import gc
import json
import tempfile
import time
import tracemalloc
from pathlib import Path

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.runs import CallRecorded, RunStarted
from peirce_runtime.log.folding import PAGE
from peirce_runtime.log.journal import Author, Journal
from peirce_runtime.log.replay import check_chain, decide_again
from peirce_runtime.requests import Request
from peirce_runtime.service import Service, Stage
from peirce_runtime.stores.sqlite import SqliteStore

SIZES = (10_000, 100_000)
REPEATS = 3


class Measured(Event):
    type = "peirce.benchmark.measured"

    step: int
    label: str
    confidence: float


class Measure(Request):
    kind = "measure"

    step: int

    async def perform(self, context):
        return Reply(value={"label": "supports", "confidence": self.step % 97 / 97})


def service_for(events):
    def due(state):
        step = len(state.all(Measured))
        return [(str(step), 1)] if 2 * step + 1 < events else []

    stage = Stage(
        name="measure",
        after=lambda state: (),
        due=due,
        request=lambda state, task: Measure(step=int(task.subject)),
        decide=lambda state, task, reply: [Measured(step=int(task.subject), **reply.value)],
        announces=False,
    )
    return Service("benchmark", [stage])


async def build(store, events):
    async def unheard(commit):
        pass

    # Durability is not what is measured, and 50,000 synced commits would take minutes.
    await store._rows("PRAGMA synchronous = OFF")
    journal = Journal(store, unheard)
    started = RunStarted(job="benchmark", ends_with="measure")
    await journal.commit("run", "run#start", lambda state: [started], Author("gateway", "bench"))
    # The commits that a worker would make, without its leases and look-ups.
    service, author = service_for(events), Author("benchmark", since=1, rule=1)
    state = await journal.state("run")
    while task := next(service.due(state), None):
        request = service.request(state, task)
        reply = await request.perform(None)
        call = CallRecorded(
            task=task.key,
            stage=task.kind,
            kind=request.kind,
            request=request.digest(),
            request_version=request.version(),
            content=reply,
        )
        decided = [call, *service.decide(state, task, reply)]
        await journal.commit("run", task.key, lambda state, decided=decided: decided, author)


async def only_parse(store):
    seq = 0
    while texts := await store.read("run", seq, PAGE):
        seq += len(texts)
        for text in texts:
            json.loads(text)


async def cpu_seconds(work):
    began = time.process_time()
    await work
    return time.process_time() - began


async def measure(events):
    with tempfile.TemporaryDirectory() as folder:
        store = await SqliteStore.open(Path(folder) / "peirce.db")
        await build(store, events)
        gc.collect()
        chain = await check_chain(store, "run")

        async def replay():
            found = await decide_again(
                store, "run", await check_chain(store, "run"), [service_for(events)]
            )
            if found.differences or found.decided != chain.events // 2:
                raise SystemExit("The replay did not reproduce the run.")

        # In turns, so that both meet the same machine.
        rounds = [
            (await cpu_seconds(only_parse(store)), await cpu_seconds(check_chain(store, "run")))
            for _ in range(REPEATS)
        ]
        parse, check = map(min, zip(*rounds, strict=True))
        full = await cpu_seconds(replay())
        tracemalloc.start()
        await check_chain(store, "run")
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        await store.close()
    print(
        f"{chain.events:>8,} {parse:>8.2f}s {check:>7.2f}s {check / parse:>6.1f}x {peak:>7.0f} MB "
        f"{full:>7.2f}s {full / parse:>6.1f}x",
        flush=True,
    )
    return parse, check, full


async def main(sizes):
    print("  events     parse    check   ratio  check peak  replay   ratio   (CPU time)")
    rows = [await measure(size) for size in sizes]
    print(
        f"{sizes[-1] / sizes[0]:g}x the events take {rows[-1][1] / rows[0][1]:.1f}x the time to "
        f"check and {rows[-1][2] / rows[0][2]:.1f}x to replay."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=SIZES)
    asyncio.run(main(parser.parse_args().sizes))
