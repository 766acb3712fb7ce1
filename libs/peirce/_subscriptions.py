"""Following the log. Events always come from the log; the bus only says when to look."""

import time
from collections.abc import AsyncIterator, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from peirce._core import Core
from peirce_contracts.chain import GENESIS
from peirce_contracts.envelope import Envelope
from peirce_contracts.errors import NewerFormatError, UnavailableError, UsageError
from peirce_contracts.event import EVENT_TYPES, Event, UnknownEvent
from peirce_runtime.bus.inprocess import matches
from peirce_runtime.log.folding import opened, pages
from peirce_runtime.stores.protocol import Content, Store

Position = int | Literal["now"] | Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Delivery:
    """A typed event and its envelope. To resume, keep the last `seq` of each `run`."""

    event: Event
    envelope: Envelope

    @property
    def run(self) -> str:
        return self.envelope.run

    @property
    def seq(self) -> int:
        return self.envelope.seq

    @property
    def type(self) -> str:
        return self.envelope.type


async def subscribe(
    self: Core,
    run: str | None = None,
    *,
    after: Position = 0,
    types: str | type[Event] | Iterable[str | type[Event]] = (),
    follow: bool = True,
    content: bool = True,
) -> AsyncIterator[Delivery]:
    """Each event once, in its run's order: of one run, or of all. It causes no work.

    `after` is 0, "now", a seq of `run`, or the last seq seen of each run. `types` are event
    classes, or subjects with NATS wildcards. Without `follow`, it ends at the log's end.
    """
    store = self._system.store
    run = run if run is None else (await self._state(run)).run
    async with self._system.bus.watch(run) as watch:
        reader = _Reader(store, await _position(self, run, after), _patterns(types), content)
        changed: set[str] = set()
        compare_at = 0.0
        while True:
            try:
                # The bus can lose news, and embedded it has none of other processes.
                if (began := time.monotonic()) >= compare_at:
                    changed |= {run} if run else await reader.behind()
                    pause = 0.25 if self._system.embedded else 2
                    compare_at = began + max(pause, 20 * (time.monotonic() - began))
                for name in sorted(changed):
                    async for delivery in reader.unseen(name):
                        yield delivery
                changed.clear()
            except UnavailableError:
                if not follow:
                    raise
            if not follow:
                return
            changed |= await watch.news(max(0, compare_at - time.monotonic()))


async def _position(client: Core, run: str | None, after: Position) -> dict[str, int]:
    if after == "now":
        return await client._system.store.heads()
    if isinstance(after, int) and after >= 0 and (run or not after):
        return {run: after} if run else {}
    if isinstance(after, Mapping) and all(
        isinstance(seq, int) and seq >= 0 for seq in after.values()
    ):
        return dict(after)
    raise UsageError(
        f"after={after!r} is no position. Give 0, 'now', a seq together with a run, or a "
        "mapping from runs to seqs: events are ordered within a run only."
    )


class _Reader:
    def __init__(
        self, store: Store, seqs: dict[str, int], patterns: list[str], content: bool
    ) -> None:
        self._store = store
        self._seqs = seqs
        self._heads: dict[str, str] = {}
        self._patterns = patterns
        self._content = content

    async def behind(self) -> set[str]:
        heads = await self._store.heads()
        return {run for run, last in heads.items() if last > self._seqs.get(run, 0)}

    async def unseen(self, run: str) -> AsyncIterator[Delivery]:
        seq = self._seqs.get(run, 0)
        if seq and run not in self._heads:
            if not (texts := await self._store.read(run, seq - 1, 1)):
                return
            self._heads[run] = Envelope.model_validate_json(texts[0]).hash
        async for page in pages(self._store, run, seq, self._heads.get(run, GENESIS)):
            wanted = [e for e in page if any(matches(p, e.type) for p in self._patterns)]
            digests = [e.contentdigest for e in wanted if e.contentdigest and self._loads(e)]
            contents = await self._store.get(digests)
            self._seqs[run], self._heads[run] = page[-1].seq, page[-1].hash
            for envelope in wanted:
                yield Delivery(
                    _typed(envelope, contents.get(envelope.contentdigest or "")), envelope
                )

    def _loads(self, envelope: Envelope) -> bool:
        kind = EVENT_TYPES.get(envelope.type)
        return self._content and kind is not None and kind.folds_content


def _typed(envelope: Envelope, content: Content | None) -> Event:
    """The typed event, or an unknown one if a newer service wrote it: a consumer must go on."""
    try:
        return opened(envelope, content)
    except NewerFormatError:
        return UnknownEvent(event_type=envelope.type, data=envelope.data)


def _patterns(types: str | type[Event] | Iterable[str | type[Event]]) -> list[str]:
    listed = [types] if isinstance(types, str | type) else list(types)
    patterns = [one if isinstance(one, str) else one.type for one in listed]
    for pattern in patterns:
        if not pattern.startswith(("peirce.", "*", ">")):
            raise UsageError(
                f"{pattern!r} matches no event: types are like 'peirce.run.completed'."
            )
    return patterns or [">"]
