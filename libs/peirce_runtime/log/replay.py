"""Checks a log, then decides every task again from its recorded reply. It makes no call."""

import hashlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from peirce_contracts.calls import Reply
from peirce_contracts.envelope import Envelope
from peirce_contracts.errors import IntegrityError
from peirce_contracts.event import Event, UnknownEvent
from peirce_contracts.events.audit import DIGEST_PREFIX, SourceErased
from peirce_contracts.events.runs import CallRecorded, TaskSettled
from peirce_contracts.events.sources import FileAdded
from peirce_contracts.results.audit import Difference
from peirce_runtime.log.folding import opened, pages
from peirce_runtime.service import Service, Task
from peirce_runtime.state import State
from peirce_runtime.stores.protocol import Reader

Opened = tuple[Envelope, Event, bool]
"""An event, and whether its content is missing."""


@dataclass
class Chain:
    """A checked log. `erasures` maps the start of each erased digest to its erasure's seq."""

    events: int = 0
    head: str | None = None
    pinned_at: int | None = None
    erasures: dict[str, int] = field(default_factory=dict)
    files: set[str] = field(default_factory=set)


@dataclass
class Decisions:
    state: State
    decided: int = 0
    erased: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)


async def check_chain(log: Reader, run: str, head: str | None = None) -> Chain:
    """Streams the log, validating every event. Raises IntegrityError at the first bad one."""
    chain = Chain()
    async for page in pages(log, run):
        for envelope in page:
            event = _validated(envelope)
            if envelope.hash == head:
                chain.pinned_at = envelope.seq
            if isinstance(event, SourceErased):
                chain.erasures |= dict.fromkeys(event.digests, envelope.seq)
            elif isinstance(event, FileAdded) and event.digest:
                chain.files.add(event.digest)
        chain.events, chain.head = page[-1].seq, page[-1].hash
    if head and chain.pinned_at is None:
        raise IntegrityError(
            f"No event of run {run} has the expected head. The log ends at event {chain.events}: "
            "it was cut short or hashed again, or the head is another run's."
        )
    return chain


async def check_files(log: Reader, chain: Chain) -> None:
    """A file may be absent, since bundles hold none and erasure deletes them; it may not differ."""
    for digest in sorted(chain.files):
        for content in (await log.get([f"file:{digest}"])).values():
            if hashlib.sha256(content.body).hexdigest() != digest:
                raise IntegrityError(f"The stored file {digest} was altered.")


async def decide_again(
    log: Reader, run: str, chain: Chain, services: Sequence[Service]
) -> Decisions:
    by_source = {f"peirce/{service.name}": service for service in services}
    found = Decisions(State(run))
    # Until this seq, the services saw content that has been erased since.
    unsure_until = 0
    async for commit in _commits(log, run, chain):
        first = commit[0][0]
        missing = [envelope for envelope, _, absent in commit if absent]
        erased_at = [_erased_at(envelope, commit, chain) for envelope in missing]
        task = None if first.actor else Task.from_key(first.taskkey)
        if task is None:
            pass
        elif missing:
            found.erased.append(task.key)
        elif (service := _decider(by_source.get(first.source), task, commit)) is None:
            found.unchecked.append(task.key)
        elif (message := _difference(service, found.state, task, commit)) is None:
            found.decided += 1
        elif first.seq < unsure_until:
            found.erased.append(task.key)
        else:
            found.differences.append(Difference(seq=first.seq, task=task.key, message=message))
        unsure_until = max([unsure_until, *erased_at])
        for envelope, event, _ in commit:
            found.state.apply(envelope, event if event.folds_content else envelope.event())
    return found


async def _commits(log: Reader, run: str, chain: Chain) -> AsyncIterator[list[Opened]]:
    commit: list[Opened] = []
    async for page in pages(log, run):
        contents = await log.get([e.contentdigest for e in page if e.contentdigest])
        # A live run may have gone on since its chain was checked.
        for envelope in (e for e in page if e.seq <= chain.events):
            if commit and commit[0][0].taskkey != envelope.taskkey:
                yield commit
                commit = []
            content = contents.get(envelope.contentdigest or "")
            absent = content is None and bool(envelope.contentdigest or envelope.withheld)
            commit.append((envelope, opened(envelope, content), absent))
    if commit:
        yield commit


def _validated(envelope: Envelope) -> Event:
    try:
        return envelope.event()
    except ValueError as error:
        raise IntegrityError(
            f"Event {envelope.seq} of run {envelope.run} is not a valid {envelope.type}."
        ) from error


def _erased_at(envelope: Envelope, commit: Sequence[Opened], chain: Chain) -> int:
    """The seq of the erasure that accounts for missing content, or 0 if no service ever saw it."""
    if seq := chain.erasures.get((envelope.contentdigest or "")[:DIGEST_PREFIX]):
        return seq
    overtaken = envelope.type == CallRecorded.type and chain.erasures and "#" in envelope.taskkey
    if overtaken or any(other.withheld for other, _, _ in commit):
        return 0
    what = "recording" if envelope.type == CallRecorded.type else "content"
    raise IntegrityError(
        f"Event {envelope.seq} of run {envelope.run} has lost its {what}, and no erasure accounts "
        "for that."
    )


def _decider(service: Service | None, task: Task, commit: Sequence[Opened]) -> Service | None:
    """None if this version lacks the service, the rule or an event type of the commit."""
    if service is None or any(isinstance(event, UnknownEvent) for _, event, _ in commit):
        return None
    return service.as_it_was(task, commit[0][0].rule)


def _difference(service: Service, state: State, task: Task, commit: Sequence[Opened]) -> str | None:
    recorded = [event for _, event, _ in commit]
    call = recorded[0] if isinstance(recorded[0], CallRecorded) else None
    try:
        if not service.owes(state, task):
            return f"{task.key} was not due."
        request = service.request(state, task)
        if (request is None) != (call is None):
            return f"{task.key} {'needs no call' if call else 'has no recording'}."
        same_version = request and call and request.version() == call.request_version
        if request and call and same_version and request.digest() != call.request:
            return f"The recording of {task.key} answers another request."
        again = service.decide(state, task, (call and call.content) or Reply())
    except Exception as error:
        return f"Deciding {task.key} again raised {type(error).__name__}."
    expected = [call, *again] if call else list(again) or [TaskSettled()]
    for seq, (ours, theirs) in enumerate(zip_longest(expected, recorded), commit[0][0].seq):
        if ours is not theirs and (how := _unlike(ours, theirs)):
            return f"Event {seq}: {how}"
    return None


def _unlike(again: Event | None, recorded: Event | None) -> str | None:
    if again is None or recorded is None or again.type != recorded.type:
        names = [event.type if event else "nothing" for event in (recorded, again)]
        return f"the log has {names[0]}, and deciding again gives {names[1]}."
    ours, theirs = again.model_dump(mode="json"), recorded.model_dump(mode="json")
    # A field that was added after the event was written is no difference.
    for name in (n for n in ours if n in recorded.model_fields_set and ours[n] != theirs[n]):
        if name == "content":
            return f"deciding again gives {again.type} another content."
        return f"{again.type} has {name}={theirs[name]!r}, and deciding again gives {ours[name]!r}."
    return None
