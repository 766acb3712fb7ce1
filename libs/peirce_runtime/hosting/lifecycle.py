"""The life of a service's process: start, work, and on a signal drain and stop."""

import asyncio
import contextlib
import gc
import logging
import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

from peirce_contracts.errors import PeirceError
from peirce_runtime.bus.cancelling import cancel
from peirce_runtime.config import config
from peirce_runtime.hosting.health import Probes
from peirce_runtime.hosting.host import Host, hosted
from peirce_runtime.service import Service
from peirce_runtime.telemetry import instruments
from peirce_runtime.telemetry.logs import log_as_json
from peirce_runtime.telemetry.otlp import exporting
from peirce_runtime.work.calls import Perform, perform_for_real

T = TypeVar("T")
logger = logging.getLogger("peirce.service")


def serve(
    service: Service,
    nats_url: str,
    mongo_url: str,
    address: str,
    port: int | None = None,
    perform: Perform = perform_for_real,
) -> None:
    """At SIGTERM or SIGINT it records the calls in flight and returns. A second cuts it short."""
    log_as_json(service.name)
    with exporting(service.name, prometheus=port is not None):
        instruments.count_error("dead_letter", 0)
        asyncio.run(_serve(hosted(service, nats_url, mongo_url, perform), address, port))


async def _serve(
    hosting: contextlib.AbstractAsyncContextManager[Host], address: str, port: int | None
) -> None:
    grace = config().PEIRCE_GRACE_SECONDS
    signals: asyncio.Queue[None] = asyncio.Queue()
    for one in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(one, signals.put_nowait, None)
    probes = Probes()
    async with contextlib.AsyncExitStack() as stack:
        if port is not None:
            await stack.enter_async_context(probes.listening(address, port))
        starting = stack.enter_async_context(hosting)
        probes.host = await _unless_signalled(starting, signals)
        if probes.host is None:
            return
        logger.info("Ready")
        # What is loaded by now lasts for ever, and need not be scanned for cycles again.
        gc.freeze()
        await _unless_signalled(_fail_when_dead(probes.host), signals)
        logger.info("Draining")
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(grace):
                await _unless_signalled(probes.host.drain(), signals)
    logger.info("Stopped")


async def _fail_when_dead(host: Host) -> None:
    while host.alive:  # noqa: ASYNC110
        await asyncio.sleep(1)
    cause = host.system.bus.client.last_error or "its background work has ended"
    raise PeirceError(
        f"The {host.service.name} service can't go on, and must be restarted: {cause}"
    )


async def _unless_signalled(work: Coroutine[Any, Any, T], signals: asyncio.Queue[None]) -> T | None:
    working, signalled = asyncio.create_task(work), asyncio.create_task(signals.get())
    try:
        await asyncio.wait([working, signalled], return_when=asyncio.FIRST_COMPLETED)
        return working.result() if working.done() else None
    finally:
        await cancel([working, signalled])
