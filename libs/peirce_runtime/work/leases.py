"""A lease keeps two processes from paying for the same call."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator

from peirce_runtime.stores.protocol import Store


class NotYetError(Exception):
    """The task must wait for a call that is in flight elsewhere."""


@contextlib.asynccontextmanager
async def lease(store: Store, name: str, seconds: float) -> AsyncIterator[None]:
    """Held and renewed until the block ends. After a crash it lapses within `seconds`."""
    owner = secrets.token_hex(8)

    async def renew() -> None:
        while True:
            await asyncio.sleep(seconds / 4)
            # An outage of the store must not end the renewals: the call is still running.
            with contextlib.suppress(Exception):
                await store.acquire(name, owner, seconds)

    if not await store.acquire(name, owner, seconds):
        raise NotYetError(name)
    renewing = asyncio.create_task(renew())
    try:
        yield
    finally:
        renewing.cancel()
        with contextlib.suppress(Exception):
            await store.release(name, owner)
