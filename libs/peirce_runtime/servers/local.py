"""NATS and MongoDB as child processes, on loopback."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from peirce_runtime.servers.binaries import MONGOD, NATS_SERVER, locate
from peirce_runtime.servers.processes import LOOPBACK, Process, free_port, listening, stop


class Server(Process):
    port: int
    url: str
    data: Path

    def ready(self) -> None:
        self.wait_until(lambda: listening(self.port))


class Nats(Server):
    def __init__(self, folder: Path, port: int = 0, options: Sequence[str] = ()) -> None:
        self.port, self.data = free_port(port), folder / "nats"
        self.url = f"nats://{LOOPBACK}:{self.port}"
        place = ["--addr", LOOPBACK, "--port", str(self.port), "--store_dir", str(self.data)]
        command = [str(locate(NATS_SERVER)), "--jetstream", *place, *options]
        super().__init__("nats", command, folder / "nats.log")


class Mongo(Server):
    def __init__(self, folder: Path, port: int = 0, options: Sequence[str] = ()) -> None:
        self.port, self.data = free_port(port), folder / "mongo"
        self.url = f"mongodb://{LOOPBACK}:{self.port}"
        self.data.mkdir(parents=True, exist_ok=True)
        command = [
            str(locate(MONGOD)),
            *("--bind_ip", LOOPBACK, "--port", str(self.port), "--dbpath", str(self.data)),
            # By default it takes half of the memory, which the local models need.
            *("--wiredTigerCacheSizeGB", "1", "--quiet", "--nounixsocket"),
            *("--setParameter", "diagnosticDataCollectionEnabled=false"),
            *options,
        ]
        super().__init__("mongod", command, folder / "mongod.log")


@contextmanager
def running(*servers: Server) -> Iterator[None]:
    try:
        for server in servers:
            server.start()
        for server in servers:
            server.ready()
        yield
    finally:
        stop(servers, 20)
