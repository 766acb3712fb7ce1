"""Turns deliveries into work on runs: heartbeats, back-pressure, retries and dead letters."""

import asyncio
import contextlib
import logging

from nats.aio.msg import Msg

from peirce_contracts.errors import PeirceError
from peirce_runtime.bus.cancelling import cancel
from peirce_runtime.bus.jetstream.bus import JetStreamBus, place_of
from peirce_runtime.bus.jetstream.connection import NATS_ERRORS
from peirce_runtime.bus.jetstream.dead_letters import DeadLetters
from peirce_runtime.config import config
from peirce_runtime.log.journal import Journal
from peirce_runtime.stores.mongo.store import MongoStore
from peirce_runtime.telemetry import instruments
from peirce_runtime.work import faults
from peirce_runtime.work.worker import Worker

ATTEMPTS = 5
DELIVERIES = 25
"""A message that has outlived this many workers is taken to be what kills them."""
logger = logging.getLogger("peirce.service")


class Dispatcher:
    """Holds one message for each run that it works on, unacknowledged until the work is done.

    Further messages about that run are acknowledged at once: after a crash the one that was held
    comes again, and the log has the rest.
    """

    def __init__(self, worker: Worker, bus: JetStreamBus, store: MongoStore) -> None:
        self.ack_wait = config().PEIRCE_ACK_WAIT_SECONDS
        self._worker = worker
        self._name = worker.service.name
        self._bus = bus
        self._store = store
        self._dead = DeadLetters(bus.client, bus.names)
        self._slots = asyncio.Semaphore(max(1, int(config().PEIRCE_MAX_RUNS)))
        self._held: dict[str, Msg] = {}
        self._again: set[str] = set()
        self._working: set[asyncio.Task[None]] = set()
        self._draining = False

    @property
    def runs(self) -> int:
        return len(self._working)

    async def receive(self, message: Msg) -> None:
        """While every slot is taken it does not return, so its subscriber fetches no more."""
        with contextlib.suppress(*NATS_ERRORS):
            if (place := place_of(message)) is None:
                await self._bury(message, None, "unreadable_message")
                return
            self._store.log.acknowledged(*place)
            if self._draining:
                await message.nak(delay=1)
            elif place[0] in self._held:
                await self._join(*place, message)
            else:
                await self._begin(*place, message)

    async def _begin(self, run: str, seq: int, message: Msg) -> None:
        self._held[run] = message
        try:
            await self._slots.acquire()
        except asyncio.CancelledError:
            del self._held[run]
            await message.nak()
            raise
        work = asyncio.create_task(self._work(run, seq, message))
        self._working.add(work)
        work.add_done_callback(self._finished)

    async def _join(self, run: str, seq: int, message: Msg) -> None:
        if not self._worker.nudge(run, seq):
            self._again.add(run)
        redelivered = message.metadata.num_delivered > 1
        if not redelivered or _identity(message) != _identity(self._held[run]):
            await message.ack()

    def _finished(self, work: asyncio.Task[None]) -> None:
        self._working.discard(work)
        self._slots.release()

    async def _work(self, run: str, seq: int, message: Msg) -> None:
        with contextlib.suppress(*NATS_ERRORS):
            try:
                fault = await self._drive(run, seq, message)
            except asyncio.CancelledError:
                with contextlib.suppress(*NATS_ERRORS):
                    await message.nak()
                raise
            except Exception as error:
                await self._try_later(run, message, error)
                return
            if fault:
                await self._bury(message, run, fault)
            elif self._draining:
                await message.nak()
            else:
                await message.ack()

    async def _drive(self, run: str, seq: int, message: Msg) -> str | None:
        try:
            if message.metadata.num_delivered > DELIVERIES:
                raise PeirceError(f"its workers stopped {DELIVERIES} times while they had it")
            while True:
                seq = 0 if run in self._again else seq
                self._again.discard(run)
                fault = await self._worker.drive(run, seq)
                if fault or run not in self._again:
                    return fault
        finally:
            del self._held[run]
            self._again.discard(run)

    async def _try_later(self, run: str, message: Msg, error: Exception) -> None:
        attempt = message.metadata.num_delivered
        cause = faults.cause_of(error)
        logger.error("Attempt %d failed: %s", attempt, cause, exc_info=error, extra={"run": run})
        instruments.count_error("delivery_failed")
        if attempt < ATTEMPTS:
            await message.nak(delay=self.ack_wait * 2**attempt / 30)
            return
        text = (
            f"The {self._name} service gave up on this run after {attempt} attempts: "
            f"{cause}. Once that is mended, run `peirce dead-letters retry`."
        )
        # Lenient, because an event that this version can't read may be the very cause.
        journal = Journal(self._store, self._bus.publish, lenient=True)
        with contextlib.suppress(PeirceError):
            await faults.record(journal, run, self._name, "poison", text)
        await self._bury(message, run, type(error).__name__)

    async def _bury(self, message: Msg, run: str | None, cause: str) -> None:
        logger.error("A message goes to the dead letters: %s", cause, extra={"run": run})
        instruments.count_error("dead_letter")
        await self._dead.add(self._name, run, message.subject, _identity(message)[1], cause)
        await message.term()

    async def keep_alive(self) -> None:
        """Without heartbeats, a call slower than the ack wait would be delivered again."""
        while True:
            await asyncio.sleep(min(self.ack_wait / 4, 2))
            for message in list(self._held.values()) if self._bus.client.is_connected else ():
                with contextlib.suppress(*NATS_ERRORS):
                    await message.in_progress()

    def begin_draining(self) -> None:
        """Calls in flight go on. Once they are recorded, their runs are handed back."""
        self._draining = True
        self._worker.drain()

    async def drained(self) -> None:
        while self._working:
            await asyncio.wait(self._working)

    async def abandon(self) -> None:
        await cancel(self._working)


def _identity(message: Msg) -> tuple[str, int]:
    return message.metadata.stream, message.metadata.sequence.stream
