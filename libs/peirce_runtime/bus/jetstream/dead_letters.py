"""Work that a service gave up on, kept until an operator retries or drops it."""

import contextlib
import hashlib
from datetime import UTC, datetime

from nats.aio.client import Client
from nats.js.errors import NotFoundError
from pydantic import ValidationError

from peirce_contracts.dead_letter import DeadLetter
from peirce_runtime.bus.jetstream.address import Names
from peirce_runtime.bus.jetstream.topology import durable_name


class DeadLetters:
    def __init__(self, client: Client, names: Names) -> None:
        self._jetstream = client.jetstream()
        self._names = names

    async def add(
        self, service: str, run: str | None, subject: str, stream_seq: int, cause: str
    ) -> None:
        time = datetime.now(UTC).isoformat(timespec="seconds")
        letter = DeadLetter(
            service=service, run=run, subject=subject, stream_seq=stream_seq, cause=cause, time=time
        )
        about = hashlib.sha256((run or f"#{stream_seq}").encode()).hexdigest()[:16]
        name = durable_name(service)
        body = letter.model_dump_json(exclude={"id"}).encode()
        await self._jetstream.publish(self._names.dead_subject(f"{name}.{about}"), body)

    async def all(self) -> list[DeadLetter]:
        letters = []
        with contextlib.suppress(NotFoundError):
            state = (await self._jetstream.stream_info(self._names.dead)).state
            for seq in range(state.first_seq, state.last_seq + 1) if state.messages else ():
                with contextlib.suppress(NotFoundError, ValidationError):
                    message = await self._jetstream.get_msg(self._names.dead, seq)
                    letter = DeadLetter.model_validate_json(message.data or b"")
                    letters.append(letter.model_copy(update={"id": seq}))
        return letters

    async def drop(self, letter: DeadLetter) -> None:
        await self._jetstream.delete_msg(self._names.dead, letter.id)
