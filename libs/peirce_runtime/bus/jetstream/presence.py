"""Which services have no replica, as their consumers show it."""

import asyncio

from nats.js.errors import NotFoundError

from peirce_runtime.bus.jetstream.bus import JetStreamBus
from peirce_runtime.bus.jetstream.connection import NATS_ERRORS
from peirce_runtime.bus.jetstream.topology import durable_name
from peirce_runtime.bus.protocol import Bus
from peirce_runtime.installed import service_names


async def absent_services(bus: Bus) -> str | None:
    """Advice if some installed service is not running. None too if NATS can't tell."""
    if not isinstance(bus, JetStreamBus):
        return None
    absent = service_names()
    try:
        # A replica is between two fetches for a moment now and then, so it is looked for twice.
        for pause in (0, 0.5):
            await asyncio.sleep(pause if absent else 0)
            absent = [name for name in absent if not await _present(bus, name)]
    except NATS_ERRORS:
        return None
    if not absent:
        return None
    return f"not running: {', '.join(absent)}. Start each with `peirce service NAME`."


async def _present(bus: JetStreamBus, name: str) -> bool:
    try:
        info = await bus.client.jetstream().consumer_info(bus.names.wakes, durable_name(name))
    except NotFoundError:
        return False
    return bool(info.num_waiting or info.num_ack_pending)
