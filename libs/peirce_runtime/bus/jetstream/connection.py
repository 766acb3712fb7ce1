"""Connects to NATS: a clear error at first, and then no end to reconnecting."""

import asyncio
import contextlib
import logging
import ssl
import time
from typing import Any

import nats
from nats.aio.client import Client

from peirce_contracts.errors import PeirceError, UnavailableError, UsageError
from peirce_runtime.bus.cancelling import cancel
from peirce_runtime.bus.jetstream.address import Address
from peirce_runtime.telemetry import instruments

# With a limit on reconnects, the pull loop spins once they are used up, and ignores SIGTERM.
KEEP_TRYING: dict[str, Any] = {
    "max_reconnect_attempts": -1,
    "reconnect_time_wait": 1,
    "connect_timeout": 5,
    "ping_interval": 10,
    "max_outstanding_pings": 3,
}
NATS_ERRORS = (nats.errors.Error, TimeoutError, OSError)
logger = logging.getLogger("peirce.nats")


class Dialler:
    """Gives `error_cb`, which is the only place where the client says why it can't connect."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._errors: asyncio.Queue[Exception] | None = asyncio.Queue()
        self._logged = -60.0

    async def error_cb(self, error: Exception) -> None:
        if self._errors is not None:
            self._errors.put_nowait(error)
        instruments.count_error("nats_unavailable")
        if time.monotonic() - self._logged > 10:
            self._logged = time.monotonic()
            logger.warning("NATS is unavailable, trying again: %s", _cause(error))

    async def connected(self, connecting: "asyncio.Future[Client]", patience: float) -> Client:
        watching = asyncio.ensure_future(self._give_up(patience))
        try:
            both: list[asyncio.Future[Any]] = [connecting, watching]
            await asyncio.wait(both, return_when=asyncio.FIRST_COMPLETED)
            if not connecting.done():
                raise watching.result()
            return connecting.result()
        finally:
            self._errors = None
            await cancel([connecting, watching])

    async def _give_up(self, patience: float) -> PeirceError:
        began, errors, failures = time.monotonic(), self._errors or asyncio.Queue(), 0
        while True:
            error, failures = await errors.get(), failures + 1
            if "authorization" in str(error).lower():
                return UsageError("NATS refused the credentials in PEIRCE_NATS_URL.")
            if isinstance(error, ssl.SSLError | nats.errors.SecureConnWantedError):
                return UsageError(
                    f"No TLS connection to NATS could be made ({_cause(error)}). PEIRCE_NATS_CA "
                    "names the authority to trust."
                )
            if failures >= len(self._address.servers) and time.monotonic() - began >= patience:
                return UnavailableError(
                    f"NATS at {', '.join(self._address.servers)} can't be reached "
                    f"({_cause(error)}). Check PEIRCE_NATS_URL, and that the server runs."
                )


async def connect(address: Address, patience: float) -> Client:
    dialler = Dialler(address)
    login: dict[str, Any] = (
        {"user": address.user, "password": address.password}
        if address.password
        else {"token": address.user}
    )
    connecting = nats.connect(
        list(address.servers),
        name="peirce",
        tls=address.tls(),
        error_cb=dialler.error_cb,
        **login,
        **KEEP_TRYING,
    )
    return await dialler.connected(asyncio.ensure_future(connecting), patience)


async def close(client: Client) -> None:
    """Close the connection, and return even when the server is gone."""
    # The client's own cancelling of its reconnection can be swallowed, and the process then hangs.
    client.options["allow_reconnect"] = False
    await cancel(filter(None, [getattr(client, "_reconnection_task", None)]))
    with contextlib.suppress(*NATS_ERRORS):
        async with asyncio.timeout(2):
            await client.close()


def _cause(error: Exception) -> str:
    return str(error) or type(error).__name__
