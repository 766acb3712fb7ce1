"""The deployed runtime's speed: beside LangGraph, for each hop, with replicas, and in long runs."""

import argparse
import asyncio
import json
import statistics
import tempfile
import time
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from pathlib import Path

from benchmarks.deployed.rig import Rig, cpu_seconds, rig
from benchmarks.deployed.rival import langgraph
from benchmarks.deployed.steps import STEPS
from peirce_runtime.servers.local import Mongo, Nats, running

AT_ONCE = 50
PARTS = ("throughput", "latency", "replicas", "length")


async def throughput(nats: Nats, mongo: Mongo, chosen: argparse.Namespace) -> None:
    print(f"\n{STEPS} steps a run, {AT_ONCE} runs at once; the median of {chosen.rounds} rounds")
    rounds: dict[str, list[tuple[float, float]]] = {}
    async with rig(nats, mongo, "ping", "pong") as relay, rig(nats, mongo, "even", "odd") as staged:
        with langgraph(mongo.url) as rival:
            # The first round warms up. The contenders take turns, so that noise hits all alike.
            for runs in [AT_ONCE, *[chosen.runs] * chosen.rounds]:
                for name, one, job in (
                    ("Peirce", relay, "relay"),
                    ("Peirce, each step a whole stage", staged, "staged"),
                ):
                    began, cpu = time.perf_counter(), cpu_seconds(one.processes)
                    await one.many(runs, AT_ONCE, job, size=STEPS)
                    seconds = time.perf_counter() - began
                    # What the round left to do belongs to its CPU time, and to no other round.
                    await asyncio.sleep(1)
                    cpu = cpu_seconds(one.processes) - cpu
                    rounds.setdefault(name, []).append((runs / seconds, cpu / runs))
                for mode in ("async", "threads"):
                    cpu = cpu_seconds([mongo])
                    seconds, own = await asyncio.to_thread(rival, mode, runs, AT_ONCE)
                    cpu = own + cpu_seconds([mongo]) - cpu
                    rounds.setdefault(f"LangGraph, {mode}", []).append((runs / seconds, cpu / runs))
    rates = {name: [rate for rate, _ in found[1:]] for name, found in rounds.items()}
    best = max(statistics.median(rates[name]) for name in rates if name.startswith("LangGraph"))
    for name, found in rounds.items():
        rate, cpu = statistics.median(rates[name]), statistics.median(c for _, c in found[1:])
        print(
            f"  {name:32} {rate:6.1f} runs/s ({min(rates[name]):.1f} to {max(rates[name]):.1f})"
            f"  {rate / best:5.2f}x  {1000 * cpu:5.1f} ms of CPU a run, servers included"
        )


async def latency(nats: Nats, mongo: Mongo, chosen: argparse.Namespace) -> None:
    print("\nFrom one step's commit to the next's")
    async with rig(nats, mongo, "ping", "pong") as one:
        await one.many(10, 1, "relay", size=STEPS)
        _percentiles("bare insert and publish", await _floor(one))
        for at_once, runs in ((1, 40), (AT_ONCE, chosen.runs)):
            done = await one.many(runs, at_once, "relay", size=STEPS)
            hops = [gap for run in done for gap in (await _gaps(one, run))[:STEPS]]
            _percentiles(f"a hop, {at_once} at once", hops)


async def _floor(one: Rig) -> list[float]:
    """The same driver, write concern and size of message, and none of the runtime."""
    collection, stream = one.system.store.connection["floor"], one.system.bus.client.jetstream()
    subject, text, seconds = one.system.bus.names.subject("peirce.bench.floor"), "x" * 600, []
    for _ in range(400):
        began = time.perf_counter()
        await collection.insert_one({"events": [text]})
        await stream.publish(subject, text.encode())
        seconds.append(time.perf_counter() - began)
    return seconds


async def _gaps(one: Rig, run: str) -> list[float]:
    texts = await one.system.store.read(run, 0, 10**6)
    times = [datetime.fromisoformat(json.loads(text)["time"]).timestamp() for text in texts]
    return [after - before for before, after in pairwise(times)]


def _percentiles(name: str, seconds: Sequence[float]) -> None:
    cuts = statistics.quantiles(seconds, n=100)
    print(f"  {name:32} median {1000 * cuts[49]:6.1f} ms   95th {1000 * cuts[94]:6.1f} ms")


async def replicas(nats: Nats, mongo: Mongo, chosen: argparse.Namespace) -> None:
    print(f"\n{chosen.calls} calls of {chosen.seconds:g} s a replica, at the default concurrency")
    for runs in (16, 1):
        rates = []
        for count in (1, 4):
            async with rig(nats, mongo, *["fan"] * count) as one:
                size, began = chosen.calls * count // runs, time.perf_counter()
                await one.many(runs, runs, "fan", size=size, seconds=chosen.seconds)
                rates.append(size * runs / (time.perf_counter() - began))
        print(
            f"  in {runs:2} run(s): one replica {rates[0]:.1f} calls/s, four {rates[1]:.1f}"
            f"  {rates[1] / rates[0]:.2f}x"
        )


async def length(nats: Nats, mongo: Mongo, chosen: argparse.Namespace) -> None:
    print(f"\nThe median step at the end of a run of {chosen.events} events, and in runs of 100")
    for name, job, services in (
        ("all due at once", "fan", ["fan"]),
        ("one after another", "relay", ["ping", "pong"]),
    ):
        async with rig(nats, mongo, *services) as one:
            long = await one.run(job, size=chosen.events, seconds=0)
            # Straight after the long run's end, so that both meet the same machine.
            short = await one.many(5, 1, job, size=100, seconds=0)
            early = [gap for run in short for gap in await _gaps(one, run)]
            _flatness(name, early, (await _gaps(one, long))[-500:])


def _flatness(name: str, early: Sequence[float], late: Sequence[float]) -> None:
    first, last = (1000 * statistics.median(gaps) for gaps in (early, late))
    print(f"  {name:32} near 100: {first:.2f} ms   at the end: {last:.2f} ms   {last / first:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Of {', '.join(PARTS)}.")
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--calls", type=int, default=128)
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--events", type=int, default=10_000)
    chosen = parser.parse_args()
    if unknown := set(chosen.parts) - set(PARTS):
        parser.error(f"there is no part named {min(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        nats, mongo = Nats(Path(folder)), Mongo(Path(folder))
        with running(nats, mongo):
            for part in (throughput, latency, replicas, length):
                if part.__name__ in (chosen.parts or PARTS):
                    asyncio.run(part(nats, mongo, chosen))


if __name__ == "__main__":
    main()
