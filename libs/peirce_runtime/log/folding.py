"""Reading a run's events back, with the chain checked, and folding them into state."""

from collections.abc import AsyncIterator

from pydantic_core import from_json

import peirce_contracts.events  # noqa: F401  Registers every event type.
from peirce_contracts.chain import GENESIS, content_digest, unseal
from peirce_contracts.envelope import Envelope
from peirce_contracts.errors import IntegrityError, PeirceError
from peirce_contracts.event import EVENT_TYPES, Event, UnknownEvent
from peirce_runtime.state import State
from peirce_runtime.stores.protocol import Content, Reader

PAGE = 2000


async def pages(
    store: Reader, run: str, after: int = 0, head: str = GENESIS
) -> AsyncIterator[list[Envelope]]:
    """The envelopes that follow seq `after`, whose hash is `head`, a page at a time."""
    while texts := await store.read(run, after, PAGE):
        page = []
        for text in texts:
            envelope = unseal(text, run, after + 1, head)
            after, head = envelope.seq, envelope.hash
            page.append(envelope)
        yield page
        if len(texts) < PAGE:
            return


async def fold(
    store: Reader, state: State, until: int | None = None, *, lenient: bool = False
) -> State:
    """Bring `state` up to the log's end, or to seq `until`.

    If `lenient`, an event that can't be read counts as one of an unknown type.
    """
    read = _opened_or_unknown if lenient else opened
    async for page in pages(store, state.run, state.seq, state.head):
        wanted = [e for e in page if until is None or e.seq <= until]
        digests = [e.contentdigest for e in wanted if e.contentdigest and _folds_content(e)]
        contents = await store.get(digests) if digests else {}
        for envelope in wanted:
            state.apply(envelope, read(envelope, contents.get(envelope.contentdigest or "")))
        if len(wanted) < len(page):
            break
    return state


def opened(envelope: Envelope, content: Content | None) -> Event:
    if content is None:
        return envelope.event()
    if content_digest(content.salt, content.body) != envelope.contentdigest:
        raise IntegrityError(
            f"Event {envelope.seq} of run {envelope.run} was altered: its content does not match."
        )
    return envelope.event(from_json(content.body))


def _opened_or_unknown(envelope: Envelope, content: Content | None) -> Event:
    try:
        return opened(envelope, content)
    except (PeirceError, ValueError):
        return UnknownEvent(event_type=envelope.type, data=envelope.data)


def _folds_content(envelope: Envelope) -> bool:
    kind = EVENT_TYPES.get(envelope.type)
    return kind is not None and kind.folds_content
