"""A pytest plugin: real NATS and MongoDB for the session, and a part of each for every test."""

import asyncio
import functools
import os
import secrets
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import pytest

from peirce_runtime.installed import installed_services
from peirce_runtime.stores.sqlite import SqliteStore
from peirce_runtime.system import embedded
from peirce_runtime.work.calls import perform_for_real

BOTH = ["embedded", pytest.param("deployed", marks=pytest.mark.servers)]


@dataclass(frozen=True)
class Urls:
    nats: str
    mongo: str

    @property
    def env(self):
        return {"PEIRCE_NATS_URL": self.nats, "PEIRCE_MONGO_URL": self.mongo}

    def database(self):
        """The test's database through the plain driver, to look inside it or to tamper."""
        return _client(self.mongo).get_default_database("peirce")

    async def published(self):
        """Every message in the stream of events, with `subject`, `headers` and `data`."""
        from peirce_runtime.bus.jetstream.address import Address
        from peirce_runtime.bus.jetstream.connection import connect

        address = Address.parse(self.nats)
        client = await connect(address, 5)
        try:
            stream, jetstream = address.names.events, client.jetstream()
            state = (await jetstream.stream_info(stream)).state
            seqs = range(state.first_seq, state.last_seq + 1) if state.messages else ()
            return [await jetstream.get_msg(stream, seq) for seq in seqs]
        finally:
            await client.close()


def pytest_collection_modifyitems(items):
    for item in items:
        if "servers" in item.fixturenames:
            item.add_marker(pytest.mark.servers)


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    """PEIRCE_TEST_SERVERS is `local`, `docker`, or `NATS_URL MONGO_URL`."""
    chosen = os.environ.get("PEIRCE_TEST_SERVERS") or "local"
    if chosen == "docker":
        from tests.fakes.containers import containers

        with containers() as urls:
            yield Urls(*urls)
    elif chosen == "local":
        from peirce_runtime.servers.local import Mongo, Nats, running

        folder = tmp_path_factory.mktemp("servers")
        nats, mongo = Nats(folder), Mongo(folder)
        with running(nats, mongo):
            yield Urls(nats.url, mongo.url)
    else:
        yield Urls(*chosen.split())


@pytest.fixture
def urls(servers):
    """A database and streams that no other test uses."""
    yield from _part_of(servers)


@pytest.fixture
def other_urls(servers):
    yield from _part_of(servers)


def _part_of(servers):
    name = f"test{secrets.token_hex(5)}"
    mongo, mark, options = servers.mongo.partition("?")
    own = Urls(f"{servers.nats}/{name}", f"{mongo.rstrip('/')}/{name}{mark}{options}")
    yield own
    own.database().client.drop_database(name)
    _client(own.mongo).close()
    _client.cache_clear()


@functools.cache
def _client(url):
    import pymongo

    return pymongo.MongoClient(url)


@pytest.fixture(params=BOTH)
async def store(request, home):
    if request.param == "embedded":
        opened = await SqliteStore.open(home / "peirce.db")
    else:
        from peirce_runtime.stores.mongo.store import MongoStore

        opened = await MongoStore.open(request.getfixturevalue("urls").mongo, patience=20)
    yield opened
    await opened.close()


@asynccontextmanager
async def deployed_here(urls, services=None, perform=perform_for_real):
    """Like `embedded`, on the real servers. Each service has its own connections and state."""
    from peirce_runtime.hosting.deployed import deployed
    from peirce_runtime.hosting.host import hosted

    async with AsyncExitStack() as stack:
        for service in installed_services() if services is None else services:
            await stack.enter_async_context(hosted(service, urls.nats, urls.mongo, perform))
        yield await stack.enter_async_context(deployed(urls.nats, urls.mongo))


@dataclass(frozen=True)
class Backend:
    """`async with backend.open(services, perform) as system`. `urls` is None when embedded."""

    home: object
    urls: Urls | None

    def open(self, services=None, perform=perform_for_real):
        if self.urls is None:
            return embedded(self.home, services, perform)
        return deployed_here(self.urls, services, perform)


@pytest.fixture(params=BOTH)
def backend(request, home):
    return Backend(home, None if request.param == "embedded" else request.getfixturevalue("urls"))


@pytest.fixture
def processes(urls, tmp_path):
    """`processes(*names, env=...)` starts services as processes: all, if none is named."""
    from peirce_runtime.servers.processes import stop
    from peirce_runtime.servers.services import ServiceProcess

    started = []

    def start(*names, env=None, **options):
        names = names or [service.name for service in installed_services()]
        env = {**urls.env, **(env or {})}
        new = [
            ServiceProcess(name, tmp_path / f"{name}-{number}.log", env, **options)
            for number, name in enumerate(names, len(started))
        ]
        started.extend(new)
        for process in new:
            process.start()
        for process in new:
            process.ready()
        return new

    yield start
    stop(started, 0)


async def eventually(check, seconds=60):
    """What `check` (plain or async) returns, once that is true."""
    async with asyncio.timeout(seconds):
        while True:
            found = check()
            if found := await found if asyncio.iscoroutine(found) else found:
                return found
            await asyncio.sleep(0.05)
