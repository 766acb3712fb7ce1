"""What an operator does after trouble: rebuild from the log, and retry dead letters."""

import asyncio
import secrets
from collections.abc import Sequence

from peirce_contracts.dead_letter import DeadLetter
from peirce_contracts.envelope import Envelope
from peirce_contracts.event import Event
from peirce_contracts.jobs import COMMANDER
from peirce_runtime.bus.jetstream.dead_letters import DeadLetters
from peirce_runtime.bus.jetstream.topology import ensure_streams
from peirce_runtime.hosting.deployed import Deployment
from peirce_runtime.log.journal import Author
from peirce_runtime.state import State
from peirce_runtime.work.faults import resumption

_IN_FLIGHT = 200


async def rebuild_stream(system: Deployment) -> int:
    """Empty the stream and publish the log again, a run at a time. Returns how many events."""
    bus, jetstream = system.bus, system.bus.client.jetstream(timeout=30)
    await ensure_streams(bus.client, bus.names)
    await jetstream.purge_stream(bus.names.events)
    # Purging leaves the duplicate window, which would drop recent events under their usual ids.
    suffix, count = secrets.token_hex(4), 0
    waiting: list[tuple[str, bytes, dict[str, str]]] = []

    async def send() -> None:
        await asyncio.gather(*(jetstream.publish(s, body, headers=h) for s, body, h in waiting))
        waiting.clear()

    async for commit in system.store.connection.scan("commits", {"imported": None}):
        for text in await system.store.log.texts(commit):
            subject, body, headers = bus.message(Envelope.model_validate_json(text), text)
            headers["Nats-Msg-Id"] += f":{suffix}"
            waiting.append((subject, body, headers))
            count += 1
            if len(waiting) == _IN_FLIGHT:
                await send()
    await send()
    return count


async def retry(system: Deployment, letter: DeadLetter, actor: str) -> bool:
    """Resume the letter's run if it failed, wake it, and drop the letter. False if it has none."""
    if letter.run is None:
        return False

    def decide(state: State) -> Sequence[Event]:
        return [] if state.status == "cancelled" else resumption(state)

    await system.journal.state(letter.run)
    key = f"command#{secrets.token_hex(8)}"
    if not await system.journal.commit(letter.run, key, decide, Author(COMMANDER, actor)):
        await system.bus.wake(letter.run)
    await DeadLetters(system.bus.client, system.bus.names).drop(letter)
    return True
