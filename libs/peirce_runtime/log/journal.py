"""The one way to write to the log: decide on the latest state, and commit or decide again."""

import asyncio
import hashlib
import secrets
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from weakref import WeakValueDictionary

from pydantic_core import to_json

from peirce_contracts.chain import content_digest, seal
from peirce_contracts.envelope import Envelope
from peirce_contracts.errors import IntegrityError
from peirce_contracts.event import Event
from peirce_contracts.events.audit import SourceErased
from peirce_runtime.guests import default_tags
from peirce_runtime.log.folding import fold
from peirce_runtime.state import State
from peirce_runtime.stores.protocol import Commit, ConflictError, Content, Store
from peirce_runtime.telemetry import instruments

KEPT_RUNS = 256
KEPT_EVENTS = 30_000


@dataclass(frozen=True, slots=True)
class Stored:
    """An event whose content is in the store already, or was refused (`digest` is None)."""

    event: Event
    digest: str | None


@dataclass(frozen=True, slots=True)
class Author:
    """Who commits: with `actor` for a person's command, or `since` and `rule` for a task."""

    service: str
    actor: str | None = None
    since: int | None = None
    rule: int | None = None


Decision = Callable[[State], Sequence[Event | Stored]]


class Journal:
    """Keeps recent runs folded, and serialises this process's appends to each."""

    def __init__(
        self, store: Store, publish: Callable[[Commit], Awaitable[None]], *, lenient: bool = False
    ) -> None:
        self.store = store
        self._publish = publish
        self._lenient = lenient
        self._states: OrderedDict[str, State] = OrderedDict()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def state(self, run: str, at_least: int | None = None) -> State:
        """Up to date with the log, or only with seq `at_least`, which can spare a read.

        It is shared, and moves on whenever the caller awaits.
        """
        async with self._lock(run):
            known = self._states.get(run)
            if known and at_least is not None and known.seq >= at_least:
                self._states.move_to_end(run)
                return known
            return await self._caught_up(run)

    async def commit(self, run: str, key: str, decide: Decision, author: Author) -> bool:
        """Append what `decide` makes of the latest state, unless `key` is settled or it is empty.

        An append succeeds only at the log's end, so every event was decided on all before it.
        """
        async with self._lock(run):
            state = self._states.get(run) or await self._caught_up(run)
            if author.actor is None:
                return await self._append(state, key, decide, author)
            with instruments.command_span(state, author.service, key):
                return await self._append(state, key, decide, author)

    async def _append(self, state: State, key: str, decide: Decision, author: Author) -> bool:
        run, nonce = state.run, secrets.token_bytes(16)
        while True:
            decided = () if state.settled(key) else decide(state)
            if not decided:
                return False
            tags = default_tags(author.service, state)
            events = await self._store_content(run, key, decided, nonce, tags)
            commit = _sealed(state, key, events, author)
            try:
                await self.store.append(commit)
                break
            except ConflictError:
                state = await self._caught_up(run)
                if state.seq < commit.seq and not state.settled(key):
                    raise IntegrityError(
                        f"The store refuses event {commit.seq} of run {run}, yet holds none."
                    ) from None
        for envelope, (event, _, _) in zip(commit.envelopes, events, strict=True):
            state.apply(envelope, event)
        if any(isinstance(event, SourceErased) for event, _, _ in events):
            self.forget(run)
        await self._publish(commit)
        return True

    def _lock(self, run: str) -> asyncio.Lock:
        return self._locks.get(run) or self._locks.setdefault(run, asyncio.Lock())

    def forget(self, run: str) -> None:
        """Drop the folded state, which holds content that may have been erased since."""
        self._states.pop(run, None)

    async def _caught_up(self, run: str) -> State:
        state = self._states.get(run) or State(run)
        folded, erasures = state.seq, len(state.all(SourceErased))
        await fold(self.store, state, lenient=self._lenient)
        if folded and len(state.all(SourceErased)) > erasures:
            state = await fold(self.store, State(run), lenient=self._lenient)
        if run not in self._states:
            self._make_room()
        self._states[run] = state
        self._states.move_to_end(run)
        return state

    def _make_room(self) -> None:
        events = sum(state.seq for state in self._states.values())
        for run, state in list(self._states.items()):
            crowded = len(self._states) >= KEPT_RUNS
            if crowded or (events > KEPT_EVENTS and state.status != "running"):
                events -= self._states.pop(run).seq

    async def _store_content(
        self,
        run: str,
        key: str,
        decided: Sequence[Event | Stored],
        nonce: bytes,
        tags: Sequence[str],
    ) -> list[tuple[Event, str | None, bool]]:
        """Each event with its content's digest, and whether the content was refused."""
        contents = [
            None if isinstance(item, Stored) else _content(item, run, key, nonce, tags)
            for item in decided
        ]
        fresh = [content for content in contents if content]
        refused = await self.store.put(fresh) if fresh else set()
        events: list[tuple[Event, str | None, bool]] = []
        for item, content in zip(decided, contents, strict=True):
            if isinstance(item, Stored):
                events.append((item.event, item.digest, item.digest is None))
            elif content and content.id in refused:
                events.append((item.model_copy(update={"content": None}), None, True))
            else:
                events.append((item, content.id if content else None, False))
        return events


def _content(event: Event, run: str, key: str, nonce: bytes, tags: Sequence[str]) -> Content | None:
    content = getattr(event, "content", None)
    if content is None:
        return None
    body = to_json(content, by_alias=False)
    tags = event.derives_from() or tags
    # The same salt on every attempt, so that deciding again stores nothing twice.
    salt = hashlib.sha256(nonce + body + to_json(tags)).hexdigest()[:32]
    return Content(content_digest(salt, body), body, salt, tags, run, key)


def _sealed(
    state: State, key: str, events: Sequence[tuple[Event, str | None, bool]], author: Author
) -> Commit:
    now = datetime.now(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
    traceparent = instruments.traceparent(state)
    texts, envelopes, head = [], [], state.head
    for seq, (event, digest, withheld) in enumerate(events, state.seq + 1):
        text, head = seal(
            {
                "specversion": "1.0",
                "id": f"{state.run}:{seq}",
                "source": f"peirce/{author.service}",
                "type": event.type,
                "subject": event.subject() or None,
                "time": now,
                "datacontenttype": "application/json",
                "run": state.run,
                "seq": seq,
                "schemaversion": event.version,
                "taskkey": key,
                "readseq": state.seq,
                "causationid": f"{state.run}:{author.since}" if author.since else None,
                "rule": author.rule,
                "actor": author.actor,
                "revises": event.revises or None,
                "traceparent": traceparent,
                "contentdigest": digest,
                "withheld": withheld or None,
                "data": event.model_dump(mode="json", exclude={"content"}),
                "prevhash": head,
            }
        )
        texts.append(text)
        envelopes.append(Envelope.model_validate_json(text))
    return Commit(state.run, key, texts, envelopes)
