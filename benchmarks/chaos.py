"""Real jobs on two replicas of each service, while services and servers are killed.

The model is the tests' loopback fake. The seed fixes the faults and their order, not their timing.
"""

import argparse
import asyncio
import contextlib
import json
import os
import random
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from nats.aio.msg import Msg

from benchmarks.deployed import audit, clusters
from benchmarks.deployed.faults import Fault, Faults
from benchmarks.deployed.rig import ROOT
from peirce import Client, Upload
from peirce_contracts.events.runs import RunCompleted, RunFailed
from peirce_runtime.bus.jetstream.connection import NATS_ERRORS
from peirce_runtime.hosting.deployed import Deployment, deployed
from peirce_runtime.installed import installed_services
from peirce_runtime.servers.local import Mongo, Nats, running
from peirce_runtime.servers.processes import stop
from peirce_runtime.servers.services import ServiceProcess
from tests.fakes.claude import FakeClaude

WITNESS = (sys.executable, "-m", "benchmarks.deployed.witness")
DUPLICATED = 0.1


class Load:
    """Starts runs, and follows them as a consumer and as an eavesdropper that repeats messages."""

    def __init__(self, system: Deployment, model: str, chance: random.Random) -> None:
        self.runs: list[str] = []
        self.consumed: dict[str, list[str]] = defaultdict(list)
        self.announced: set[str] = set()
        self.duplicates = 0
        self._system, self._client, self._model = system, Client(system), model
        self._chance = chance
        self._ended: dict[str, asyncio.Event] = defaultdict(asyncio.Event)

    @property
    def in_flight(self) -> int:
        return sum(not self._ended[run].is_set() for run in self.runs)

    async def consume(self) -> None:
        await self._system.bus.client.subscribe(self._system.bus.names.subject(">"), cb=self._hear)
        async for delivery in self._client.subscribe(content=False):
            self.consumed[delivery.run].append(delivery.envelope.hash)
            if isinstance(delivery.event, RunCompleted | RunFailed):
                self._ended[delivery.run].set()

    async def _hear(self, message: Msg) -> None:
        headers = dict(message.headers or {})
        if headers.pop("Nats-Msg-Id", None):
            self.announced.add(json.loads(message.data)["hash"])
            if self._chance.random() < DUPLICATED:
                with contextlib.suppress(*NATS_ERRORS):
                    await self._system.bus.client.publish(
                        message.subject, message.data, "", headers
                    )
                    self.duplicates += 1

    async def start(self, number: int) -> None:
        """Each has a text of its own, so that it must make its own calls."""
        if number % 8 == 1:
            question = f"How can crop {number} be kept alive through a drought?"
            run = await self._client.start_discover(question, hypotheses=2, model=self._model)
        else:
            papers = [
                Upload(
                    f"{place}.txt", f"In {place}, drug {number} lowered pain by a third.".encode()
                )
                for place in ("Oslo", "Lima")
            ]
            run = await self._client.start_verify(
                f"Drug {number} lowers pain", papers, model=self._model, settings={"neighbours": 0}
            )
        self.runs.append(run)

    async def work(self, runs: int, at_once: int, faults: Sequence[Fault]) -> None:
        """Faults are spread over the runs, and each strikes just after a run was started."""
        began, struck = time.monotonic(), 0
        for number in range(1, runs + 1):
            while self.in_flight >= at_once:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            await self.start(number)
            if struck < len(faults) and number * (len(faults) + 1) >= (struck + 1) * runs:
                await asyncio.sleep(0.2)
                during = f"{time.monotonic() - began:5.0f} s  {self.in_flight:2} runs in flight"
                print(f"{during}  {await faults[struck]()}", flush=True)
                struck += 1
        assert struck == len(faults), "there are too few runs for these faults"
        for run in self.runs:
            await self._ended[run].wait()


async def scenario(
    chosen: argparse.Namespace, faults: Faults, model: str, calls: Path
) -> dict[str, int]:
    system, runs = faults.system, chosen.runs
    planned = {
        "storm": lambda: faults.storm(max(2, runs // 8), max(1, runs // 60)),
        "failover": faults.failover,
        "outage": lambda: faults.outage(chosen.outage),
    }[chosen.scenario]()
    load = Load(system, model, random.Random(chosen.seed))
    async with asyncio.TaskGroup() as group:
        consuming = group.create_task(load.consume())
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(chosen.limit):
                await load.work(runs, chosen.at_once, planned)
        # Stages that follow a completion, and the subscriber, get a moment to catch up.
        await asyncio.sleep(3)
        consuming.cancel()
    events, wrong = await audit.check_runs(system, load.runs, load.consumed, load.announced)
    made, cut_off, wrong["recorded calls made again"] = await audit.check_calls(
        system, await asyncio.to_thread(calls.read_text)
    )
    wrong["runs not started"] = runs - len(load.runs)
    wrong["services that ended by themselves"] = sum(not one.running for one in faults.services)
    print(
        f"\n{len(load.runs)} runs, {events} events, {len(planned)} faults, {load.duplicates} "
        f"duplicated messages, {made} calls of which {cut_off} were cut off by a kill"
    )
    return wrong


def run(chosen: argparse.Namespace, folder: Path) -> dict[str, int]:
    clustered = chosen.scenario == "failover"
    nats = clusters.jetstream_cluster(folder) if clustered else [Nats(folder)]
    mongo = clusters.replica_set(folder) if clustered else [Mongo(folder)]
    with running(*nats, *mongo), FakeClaude(delay=0.3) as fake, contextlib.ExitStack() as stack:
        urls = (
            ",".join(n.url for n in nats),
            clusters.initiate(mongo) if clustered else mongo[0].url,
        )
        env = {
            **fake.env,
            "PEIRCE_NATS_URL": urls[0],
            "PEIRCE_MONGO_URL": urls[1],
            "PEIRCE_THREADS": "1",
            "PEIRCE_GRACE_SECONDS": "1",
            "PYTHONPATH": str(ROOT),
            "CALLS_FILE": str(folder / "calls"),
        }
        if chosen.short:
            env |= {f"PEIRCE_{name}_SECONDS": "5" for name in ("LEASE", "ACK_WAIT", "STALL")}
        services = [
            ServiceProcess(service.name, folder / f"{service.name}-{n}.log", env, WITNESS)
            for service in installed_services()
            for n in range(chosen.replicas)
        ]
        stack.callback(stop, services, 0)
        for service in services:
            service.start()
        for service in services:
            service.ready()

        async def connected() -> dict[str, int]:
            async with deployed(*urls) as system:
                faults = Faults(random.Random(chosen.seed), system, nats, mongo, services)
                return await scenario(chosen, faults, fake.model, folder / "calls")

        return asyncio.run(connected())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", choices=["storm", "failover", "outage"])
    parser.add_argument("--short", action="store_true", help="Ten runs, and short timeouts.")
    parser.add_argument("--runs", type=int, help="200 in a storm, else 24.")
    parser.add_argument("--at-once", type=int, default=40)
    parser.add_argument("--replicas", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--outage", type=float, default=180, metavar="SECONDS")
    parser.add_argument("--limit", type=float, default=1800, metavar="SECONDS")
    parser.set_defaults(scenario="storm")
    chosen = parser.parse_args()
    chosen.runs = chosen.runs or (10 if chosen.short else 200 if chosen.scenario == "storm" else 24)
    os.environ["PEIRCE_PATIENCE_SECONDS"] = str(chosen.limit)
    folder = Path(tempfile.mkdtemp(prefix="peirce-chaos-"))
    wrong = run(chosen, folder)
    for name, count in wrong.items():
        print(f"{count:6} {name}")
    if any(wrong.values()):
        sys.exit(f"FAILED. The logs and the data are in {folder}.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
