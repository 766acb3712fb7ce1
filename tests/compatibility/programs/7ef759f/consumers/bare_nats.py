"""Prints every event once, in its run's order, with nats-py and nothing of Peirce's."""

import asyncio
import json
import os
from collections import defaultdict
from urllib.parse import unquote

import nats


async def main() -> None:
    client = await nats.connect(os.environ["PEIRCE_NATS_URL"], max_reconnect_attempts=-1)
    subscription = await client.jetstream().subscribe("peirce.>", ordered_consumer=True)
    # Several processes publish one run's events, so they can come early or twice. A run whose
    # first events have aged out of the stream waits here until `peirce rebuild` brings them back.
    printed: dict[str, int] = defaultdict(int)
    early: dict[str, dict[int, str]] = defaultdict(dict)
    async for message in subscription.messages:
        run, seq = unquote(message.headers["Peirce-Run"]), int(message.headers["Peirce-Seq"])
        if seq > printed[run]:
            data = json.loads(message.data)["data"] if message.data else "(too large to publish)"
            early[run][seq] = f"{message.subject} {json.dumps(data)}"
        while line := early[run].pop(printed[run] + 1, None):
            printed[run] += 1
            print(run, printed[run], line, flush=True)


asyncio.run(main())
