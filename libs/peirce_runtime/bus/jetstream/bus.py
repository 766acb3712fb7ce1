"""The `Bus` of a deployment. It never waits for the stream: the sweeper sends what was missed."""

import asyncio
import contextlib
import itertools
import logging
import time
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass
from urllib.parse import quote, unquote

from nats.aio.client import Client
from nats.aio.msg import Msg

from peirce_contracts.envelope import Envelope
from peirce_contracts.errors import PeirceError
from peirce_runtime.bus.jetstream.address import RUN_HEADER, SEQ_HEADER, Names
from peirce_runtime.bus.jetstream.connection import NATS_ERRORS
from peirce_runtime.bus.watching import Watch, Watchers
from peirce_runtime.stores.mongo.outbox import CommitRange
from peirce_runtime.stores.mongo.store import MongoStore
from peirce_runtime.stores.protocol import Commit

MARK_SECONDS = 0.5
_HEADER_ROOM = 4096
logger = logging.getLogger("peirce.nats")


@dataclass(slots=True)
class _Sending:
    span: CommitRange
    unconfirmed: int
    began: float


class JetStreamBus:
    def __init__(self, client: Client, names: Names, store: MongoStore) -> None:
        self.client = client
        self.names = names
        self._store = store
        self._inbox = client.new_inbox()
        self._tokens = itertools.count()
        self._sending: dict[int, _Sending] = {}
        self._confirmed: list[CommitRange] = []
        self._watchers = Watchers()
        self._listening = False
        self._marking: asyncio.Task[None] | None = None

    async def start(self) -> None:
        await self.client.subscribe(f"{self._inbox}.*", cb=self._confirm)
        self._marking = asyncio.create_task(self._keep_marking())

    async def publish(self, commit: Commit) -> None:
        span = CommitRange(commit.run, commit.seq, commit.envelopes[-1].seq)
        await self.send(span, zip(commit.envelopes, commit.texts, strict=True))

    async def send(self, span: CommitRange, events: Iterable[tuple[Envelope, str]]) -> None:
        """The commit loses its `unsent` mark once the stream has confirmed every event."""
        if not self.client.is_connected:
            return
        token = next(self._tokens)
        self._sending[token] = _Sending(span, span.last - span.first + 1, time.monotonic())
        with contextlib.suppress(*NATS_ERRORS):
            for envelope, text in events:
                subject, body, headers = self.message(envelope, text)
                await self.client.publish(subject, body, f"{self._inbox}.{token}", headers)

    def message(self, envelope: Envelope, text: str) -> tuple[str, bytes, dict[str, str]]:
        """An event too large for the server goes with no body, to be read from the log."""
        run, body = quote(envelope.run, safe=""), text.encode()
        headers = {
            "Nats-Msg-Id": f"{run}:{envelope.seq}:{envelope.hash[:8]}",
            "Content-Type": "application/cloudevents+json",
            RUN_HEADER: run,
            SEQ_HEADER: str(envelope.seq),
        }
        if envelope.traceparent:
            headers["traceparent"] = envelope.traceparent
        fits = len(body) + _HEADER_ROOM <= self.client.max_payload
        return self.names.subject(envelope.type), body if fits else b"", headers

    async def _confirm(self, answer: Msg) -> None:
        token = int(answer.subject.rpartition(".")[2])
        if (sending := self._sending.get(token)) is None:
            return
        sending.unconfirmed -= 1
        if not answer.data or b'"error"' in answer.data:
            del self._sending[token]
        elif not sending.unconfirmed:
            self._confirmed.append(self._sending.pop(token).span)

    async def _keep_marking(self) -> None:
        while True:
            await asyncio.sleep(MARK_SECONDS)
            await self._mark()
            lost = time.monotonic() - 30
            self._sending = {t: one for t, one in self._sending.items() if one.began > lost}

    async def _mark(self) -> None:
        spans, self._confirmed = self._confirmed, []
        try:
            if spans:
                await self._store.outbox.sent(spans)
        except PeirceError as error:
            logger.warning("Published commits were not marked, and will be sent again: %s", error)
        except asyncio.CancelledError:
            self._confirmed += spans
            raise

    async def settle(self, seconds: float = 2) -> None:
        """Wait a little for confirmations, and record them."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._sending and self.client.is_connected:  # noqa: ASYNC110
                    await asyncio.sleep(0.005)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._mark()

    async def wake(self, run: str) -> None:
        """Ask every service to look at the run. The reconciler makes up for a wake that is lost."""
        with contextlib.suppress(*NATS_ERRORS):
            headers = {RUN_HEADER: quote(run, safe="")}
            await self.client.publish(self.names.wake_subject, headers=headers)

    @contextlib.asynccontextmanager
    async def watch(self, run: str | None) -> AsyncIterator[Watch]:
        with self._watchers.watch(run) as watch:
            if not self._listening:
                self._listening = True
                await self.client.subscribe(self.names.subject(">"), cb=self._heard)
            yield watch

    async def _heard(self, message: Msg) -> None:
        if place := place_of(message):
            self._store.log.acknowledged(*place)
            self._watchers.notify(place[0])

    async def changed(self, run: str | None, seconds: float) -> None:
        async with self.watch(run) as watch:
            await watch.news(seconds)

    async def ready(self) -> bool:
        return self.client.is_connected

    async def close(self) -> None:
        """The connection stays open: it belongs to whoever made it."""
        if self._marking:
            self._marking.cancel()
            await asyncio.gather(self._marking, return_exceptions=True)
        await self.settle()


def place_of(message: Msg) -> tuple[str, int] | None:
    """The run and seq that a message is about. A wake has seq 0."""
    headers = message.headers or {}
    run, seq = headers.get(RUN_HEADER), headers.get(SEQ_HEADER, "0")
    return (unquote(run), int(seq)) if run and seq.isdecimal() and len(seq) < 19 else None
