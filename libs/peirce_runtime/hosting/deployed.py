"""The `System` of a command or a gateway whose services run elsewhere."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

from peirce_runtime.bus.jetstream.address import Address
from peirce_runtime.bus.jetstream.bus import JetStreamBus
from peirce_runtime.bus.jetstream.connection import close, connect
from peirce_runtime.config import config
from peirce_runtime.log.journal import Journal
from peirce_runtime.stores.mongo.store import MongoStore
from peirce_runtime.system import System

FIRST_CONTACT_SECONDS = 2.0


@dataclass(frozen=True)
class Deployment(System):
    store: MongoStore
    bus: JetStreamBus


@contextlib.asynccontextmanager
async def deployed(nats_url: str, mongo_url: str) -> AsyncIterator[Deployment]:
    """A wrong address fails at once. Once connected, it sits out a server's restart."""
    address = Address.parse(nats_url)
    async with contextlib.AsyncExitStack() as stack:
        store = await MongoStore.open(mongo_url, FIRST_CONTACT_SECONDS)
        stack.push_async_callback(store.close)
        store.connection.patience = config().PEIRCE_PATIENCE_SECONDS
        client = await connect(address, FIRST_CONTACT_SECONDS)
        stack.push_async_callback(close, client)
        bus = JetStreamBus(client, address.names, store)
        await bus.start()
        stack.push_async_callback(bus.close)
        yield Deployment(store, bus, Journal(store, bus.publish), embedded=False)
