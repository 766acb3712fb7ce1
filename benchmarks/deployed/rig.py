"""Real servers, services as processes, and a client that starts runs and hears them end."""

import asyncio
import contextlib
import os
import secrets
import sys
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nats.aio.msg import Msg

from peirce_contracts.events.runs import RunCompleted, RunStarted
from peirce_runtime.bus.jetstream.bus import place_of
from peirce_runtime.hosting.deployed import Deployment, deployed
from peirce_runtime.log.journal import Author
from peirce_runtime.servers.local import Mongo, Nats
from peirce_runtime.servers.processes import Process, stop
from peirce_runtime.servers.services import ServiceProcess

ROOT = Path(__file__).resolve().parents[2]
STEPS_COMMAND = (sys.executable, "-m", "benchmarks.deployed.steps")


def cpu_seconds(processes: Iterable[Process]) -> float:
    """Of these and of this process. Where there is no /proc, of this one alone."""
    total = time.process_time()
    for process in processes:
        with contextlib.suppress(OSError):
            fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
            total += (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return total


@dataclass
class Rig:
    system: Deployment
    processes: Sequence[Process]
    _ends: dict[str, asyncio.Future[None]]

    async def run(self, job: str, **settings: Any) -> str:
        """Returns when the stream has carried the run's completion."""
        run = secrets.token_hex(8)
        self._ends[run] = asyncio.get_running_loop().create_future()
        started = RunStarted(job=job, ends_with="", settings=settings)
        await self.system.journal.commit(run, "run#start", lambda _: [started], Author("bench"))
        await self._ends[run]
        del self._ends[run]
        return run

    async def many(self, runs: int, at_once: int, job: str, **settings: Any) -> list[str]:
        tickets = iter(range(runs))

        async def keep_starting() -> list[str]:
            return [await self.run(job, **settings) for _ in tickets]

        started = await asyncio.gather(*(keep_starting() for _ in range(at_once)))
        return [run for some in started for run in some]


@contextlib.asynccontextmanager
async def rig(nats: Nats, mongo: Mongo, *names: str) -> AsyncIterator[Rig]:
    """A new database and stream, and a process for each name."""
    space = f"bench{secrets.token_hex(4)}"
    urls = f"{nats.url}/{space}", f"{mongo.url}/{space}"
    env = {"PEIRCE_NATS_URL": urls[0], "PEIRCE_MONGO_URL": urls[1], "PYTHONPATH": str(ROOT)}
    services = [
        ServiceProcess(name, nats.log.with_name(f"{name}.log"), env, STEPS_COMMAND)
        for name in names
    ]
    ends: dict[str, asyncio.Future[None]] = {}

    async def ended(message: Msg) -> None:
        end = ends.get((place_of(message) or ("",))[0])
        if end and not end.done():
            end.set_result(None)

    try:
        for service in services:
            service.start()
        for service in services:
            service.ready()
        async with deployed(*urls) as system:
            await system.bus.client.subscribe(system.bus.names.subject(RunCompleted.type), cb=ended)
            yield Rig(system, [nats, mongo, *services], ends)
    finally:
        stop(services)
