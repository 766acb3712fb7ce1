"""Group commit: requests that arrive during one round trip share the next."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

LARGEST = 256


class Batched(Generic[T, R]):
    """Gathers calls into batches.

    `send` answers each item in order, with an exception for one that failed alone.

    Nothing waits for a batch to fill, and a batch always begins after its items were submitted.
    """

    def __init__(self, send: Callable[[list[T]], Awaitable[Sequence[R | Exception]]]) -> None:
        self._send = send
        self._queue: list[tuple[T, asyncio.Future[R]]] = []
        self._sending: asyncio.Task[None] | None = None

    def __call__(self, item: T) -> asyncio.Future[R]:
        answer: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        self._queue.append((item, answer))
        if self._sending is None:
            self._sending = asyncio.create_task(self._empty_queue())
        return answer

    def close(self) -> None:
        if self._sending:
            self._sending.cancel()

    async def _empty_queue(self) -> None:
        batch: list[tuple[T, asyncio.Future[R]]] = []
        try:
            while self._queue:
                batch, self._queue = self._queue[:LARGEST], self._queue[LARGEST:]
                try:
                    outcomes = await self._send([item for item, _ in batch])
                except Exception as error:
                    outcomes = [error] * len(batch)
                for (_, answer), outcome in zip(batch, outcomes, strict=True):
                    if answer.done():
                        continue
                    if isinstance(outcome, Exception):
                        answer.set_exception(outcome)
                    else:
                        answer.set_result(outcome)
        finally:
            for _, answer in (*batch, *self._queue):
                answer.cancel()
            self._queue, self._sending = [], None
