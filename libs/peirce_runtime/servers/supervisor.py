"""A whole deployment on this machine: both servers, and each service as a process."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from peirce_contracts.errors import PeirceError, UsageError
from peirce_runtime.servers.binaries import MONGOD, NATS_SERVER, locate
from peirce_runtime.servers.local import Mongo, Nats, running
from peirce_runtime.servers.processes import Process, stop
from peirce_runtime.servers.services import ServiceProcess

GRACE_SECONDS = 5
RESTART_SECONDS = 5


@dataclass
class Supervisor:
    nats_url: str
    mongo_url: str
    servers: Sequence[Process]
    services: Sequence[ServiceProcess]
    _restarted: dict[str, float] = field(default_factory=dict)

    def revive(self) -> Iterator[Process]:
        """Start again each process that has ended, and yield it."""
        for process in (*self.servers, *self.services):
            now = time.monotonic()
            rested = now - self._restarted.get(process.name, -RESTART_SECONDS) >= RESTART_SECONDS
            if not process.running and rested:
                self._restarted[process.name] = now
                process.start()
                yield process


@contextmanager
def supervised(
    folder: Path, names: Sequence[str], urls: tuple[str, str] | None, say: Callable[[str], None]
) -> Iterator[Supervisor]:
    """Run the services, and the servers unless `urls` are given. `folder` keeps data and logs."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            stack.enter_context(FileLock(folder / "lock", timeout=0))
        except Timeout:
            raise UsageError(
                f"`peirce up` is running already, with its data in {folder}."
            ) from None
        except OSError as error:
            raise PeirceError(f"{folder} can't be written: {error.strerror}.") from error
        servers: Sequence[Process] = ()
        if urls is None:
            nats, mongo = _servers(folder, say)
            stack.enter_context(running(nats, mongo))
            servers, urls = (nats, mongo), (nats.url, mongo.url)
        env = {
            "PEIRCE_NATS_URL": urls[0],
            "PEIRCE_MONGO_URL": urls[1],
            "PEIRCE_GRACE_SECONDS": str(GRACE_SECONDS),
        }
        services = [ServiceProcess(name, folder / f"{name}.log", env) for name in names]
        stack.callback(stop, services, GRACE_SECONDS + 3)
        for service in services:
            service.start()
        for service in services:
            service.ready()
        yield Supervisor(*urls, servers, services)


def _servers(folder: Path, say: Callable[[str], None]) -> tuple[Nats, Mongo]:
    """On the ports of the last time if they are free, so that exported URLs stay right."""
    for program in (NATS_SERVER, MONGOD):
        locate(program, say)
    record, ports = folder / "ports.json", {}
    with suppress(OSError, ValueError):
        ports = json.loads(record.read_text())
    nats, mongo = Nats(folder, ports.get("nats", 0)), Mongo(folder, ports.get("mongo", 0))
    record.write_text(json.dumps({"nats": nats.port, "mongo": mongo.port}))
    return nats, mongo
