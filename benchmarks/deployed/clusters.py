"""A three-member MongoDB replica set and a three-node JetStream cluster, on loopback."""

import contextlib
import time
from collections.abc import Sequence
from pathlib import Path

import pymongo

from peirce_runtime.servers.local import Mongo, Nats
from peirce_runtime.servers.processes import LOOPBACK, free_port


def jetstream_cluster(folder: Path) -> list[Nats]:
    routes = [f"nats://{LOOPBACK}:{free_port()}" for _ in range(3)]
    shared = ["--cluster_name", "peirce", "--routes", ",".join(routes)]
    return [
        Nats(folder / f"n{n}", options=["--name", f"n{n}", "--cluster", route, *shared])
        for n, route in enumerate(routes)
    ]


def replica_set(folder: Path) -> list[Mongo]:
    options = ["--replSet", "peirce", "--oplogSize", "200"]
    return [Mongo(folder / f"m{n}", options=options) for n in range(3)]


def initiate(members: Sequence[Mongo]) -> str:
    """Returns the set's URL, once it has a primary."""
    hosts = [f"{LOOPBACK}:{member.port}" for member in members]
    config = {
        "_id": "peirce",
        "members": [{"_id": n, "host": host} for n, host in enumerate(hosts)],
        "settings": {"electionTimeoutMillis": 3000, "heartbeatIntervalMillis": 500},
    }
    with pymongo.MongoClient(members[0].url, directConnection=True) as client:
        client.admin.command("replSetInitiate", config)
    primary(members)
    return f"mongodb://{','.join(hosts)}/?replicaSet=peirce"


def primary(members: Sequence[Mongo]) -> Mongo:
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        for member in (member for member in members if member.running):
            with (
                contextlib.suppress(pymongo.errors.PyMongoError),
                pymongo.MongoClient(member.url, directConnection=True, timeoutMS=2000) as client,
            ):
                if client.admin.command("hello")["isWritablePrimary"]:
                    return member
        time.sleep(0.2)
    raise TimeoutError("the replica set elected no primary")
