"""The faults of each chaos scenario, in the order in which they strike."""

import asyncio
import random
import shutil
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial

from benchmarks.deployed.clusters import primary
from benchmarks.deployed.rig import cpu_seconds
from peirce_runtime.hosting.deployed import Deployment
from peirce_runtime.servers.local import Mongo, Nats, Server
from peirce_runtime.servers.services import ServiceProcess

Fault = Callable[[], Awaitable[str]]


@dataclass
class Faults:
    chance: random.Random
    system: Deployment
    nats: Sequence[Nats]
    mongo: Sequence[Mongo]
    services: Sequence[ServiceProcess]

    def storm(self, service_kills: int, server_kills: int) -> list[Fault]:
        victims = self.chance.sample(self.services, len(self.services))
        faults: list[Fault] = [
            *(partial(self._kill, victims[n % len(victims)]) for n in range(service_kills)),
            *[partial(self._restart, self.nats[0])] * server_kills,
            *[partial(self._restart, self.mongo[0])] * server_kills,
            partial(self._restart, self.nats[0], wipe=True),
        ]
        self.chance.shuffle(faults)
        return faults

    def failover(self) -> list[Fault]:
        """Neither comes back: the runs must finish on the two that are left of each."""
        return [self._lose_primary, self._lose_leader]

    def outage(self, seconds: float) -> list[Fault]:
        return [partial(self._outage, seconds)]

    async def _kill(self, service: ServiceProcess) -> str:
        await asyncio.to_thread(service.ready)
        service.kill()
        await asyncio.sleep(self.chance.uniform(0, 1))
        service.start()
        return f"kill -9 {service.name}"

    async def _restart(self, server: Server, wipe: bool = False) -> str:
        server.kill()
        if wipe:
            shutil.rmtree(server.data)
        await asyncio.sleep(self.chance.uniform(0.5, 2))
        server.start()
        await asyncio.to_thread(server.ready)
        return f"kill -9 {server.name}{', and its store wiped' * wipe}"

    async def _lose_primary(self) -> str:
        (await asyncio.to_thread(primary, self.mongo)).kill()
        return "kill -9 the MongoDB primary"

    async def _lose_leader(self) -> str:
        bus = self.system.bus
        stream = await bus.client.jetstream(timeout=20).stream_info(bus.names.events)
        assert stream.config.num_replicas == 3 and stream.cluster and stream.cluster.leader
        self.nats[int(stream.cluster.leader.removeprefix("n"))].kill()
        return "kill -9 the stream's leader"

    async def _outage(self, seconds: float) -> str:
        self.nats[0].kill()
        await asyncio.sleep(seconds / 2)
        cpu = cpu_seconds(self.services) - cpu_seconds([])
        await asyncio.sleep(seconds / 2)
        share = (cpu_seconds(self.services) - cpu_seconds([]) - cpu) / (seconds / 2)
        for service in self.services:
            probes = [(await asyncio.to_thread(service.get, p))[0] for p in ("/healthz", "/readyz")]
            assert probes == [200, 503], f"{service.name} answered {probes} with NATS down"
        self.nats[0].start()
        each = share / len(self.services)
        return f"NATS down for {seconds:g} s: services live, not ready, {each:.1%} of a core each"
