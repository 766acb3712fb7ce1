"""A run's state: its events folded into indexes that pure functions read."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from peirce_contracts.chain import GENESIS
from peirce_contracts.envelope import Envelope
from peirce_contracts.event import Event
from peirce_contracts.events.audit import SOURCE_STREAM
from peirce_contracts.events.runs import (
    Brief,
    BudgetReserved,
    CallRecorded,
    RunCancelled,
    RunCompleted,
    RunFailed,
    RunStarted,
    StageFinished,
)
from peirce_contracts.events.search import SearchesQueued
from peirce_contracts.jobs import job_named
from peirce_contracts.results.runs import Status
from peirce_contracts.settings.base import RunSettings, Settings

E = TypeVar("E", bound=Event)
E_co = TypeVar("E_co", bound=Event, covariant=True)
S = TypeVar("S", bound=Settings)
T = TypeVar("T")

_ENDINGS: dict[type[Event], Status] = {
    RunCompleted: "completed",
    RunFailed: "failed",
    RunCancelled: "cancelled",
}


@dataclass(frozen=True, slots=True)
class Fact(Generic[E_co]):
    """An event at its place in the log."""

    seq: int
    event: E_co
    envelope: Envelope


class _ChangesWithAnyEvent(Generic[T]):
    """An attribute of the state. A view that reads it is worked out again after every event."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, state: "State", owner: type) -> T:
        state._read.add(Event)
        value: T = state.__dict__[self._name]
        return value

    def __set__(self, state: "State", value: T) -> None:
        state.__dict__[self._name] = value


class State:
    """A run's events so far, indexed by type and subject.

    Only the runtime calls `apply`. Treat everything that the other methods return as frozen.
    """

    seq = _ChangesWithAnyEvent[int]()
    head = _ChangesWithAnyEvent[str]()
    status = _ChangesWithAnyEvent[Status]()
    facts = _ChangesWithAnyEvent[list[Fact[Event]]]()
    spent = _ChangesWithAnyEvent[float]()
    reservations = _ChangesWithAnyEvent[dict[str, Fact[BudgetReserved]]]()

    def __init__(self, run: str) -> None:
        self.run = run
        self.seq = 0
        self.head = GENESIS
        self.status = "running"
        self.revision = 0
        """The seq of the latest input. Stages finish once for each revision."""
        self.facts = self._facts = list[Fact[Event]]()
        self.spent = 0.0
        self.reservations = {}
        self._keys: set[str] = set()
        self._by_type: dict[type[Event], list[Fact[Any]]] = {}
        self._by_subject: dict[type[Event], dict[str, Fact[Any]]] = {}
        self._remembered: dict[object, tuple[Any, set[type[Event]]]] = {}
        self._read: set[type[Event]] = set()
        """The types of event that the view being worked out has read. `Event` stands for all."""

    def apply(self, envelope: Envelope, event: Event) -> None:
        fact = Fact(envelope.seq, event, envelope)
        kind = type(event)
        self.seq, self.head = envelope.seq, envelope.hash
        self._facts.append(fact)
        self._keys.add(envelope.taskkey)
        self._by_type.setdefault(kind, []).append(fact)
        self._by_subject.setdefault(kind, {})[event.subject()] = fact
        for key, (_, read) in list(self._remembered.items()):
            if envelope.revises or kind in read or Event in read:
                del self._remembered[key]
        if envelope.revises:
            self.revision = envelope.seq
            # A cancelled run must not start spending again because a source was retracted.
            if self.status != "cancelled" or envelope.actor is not None:
                self.status = "running"
        elif kind in _ENDINGS:
            self.status = _ENDINGS[kind]
        elif isinstance(event, BudgetReserved):
            self.reservations[event.task] = Fact(fact.seq, event, envelope)
        elif isinstance(event, CallRecorded):
            self.reservations.pop(event.task, None)
            self.spent += event.usage.usd or 0.0

    def remember(self, key: object, compute: Callable[[], T], *kinds: type[Event]) -> T:
        """What `compute` gave, until an input or an event of a type that it read arrives.

        If `kinds` are given, they take the place of the types that it read.
        """
        if key not in self._remembered:
            outer, self._read = self._read, set()
            try:
                self._remembered[key] = compute(), set(kinds) or self._read
            finally:
                self._read = outer
        value: T = self._remembered[key][0]
        self._read |= self._remembered[key][1]
        return value

    def all(self, kind: type[E]) -> Sequence[Fact[E]]:
        self._read.add(kind)
        return self._by_type.get(kind, ())

    def last(self, kind: type[E]) -> Fact[E] | None:
        facts = self.all(kind)
        return facts[-1] if facts else None

    def latest(self, kind: type[E]) -> Mapping[str, Fact[E]]:
        """The latest event of this type about each subject."""
        self._read.add(kind)
        return self._by_subject.get(kind, {})

    def at(self, seq: int, kind: type[E]) -> E:
        """An event never changes, so a view that reads this, and not `facts`, is kept longer."""
        event = self._facts[seq - 1].event
        if not isinstance(event, kind):
            raise LookupError(f"event {seq} of run {self.run} is not a {kind.__name__}")
        return event

    def settled(self, key: str) -> bool:
        self._read.add(Event)
        return key in self._keys

    def finished(self, stage: str) -> bool:
        """Whether the stage is done for every input so far."""
        fact = self.latest(StageFinished).get(stage)
        return fact is not None and fact.seq > self.revision

    @property
    def started(self) -> RunStarted:
        """The first event, except in a stream of notices that a run was once let into."""
        return self.all(RunStarted)[0].event

    @property
    def active(self) -> bool:
        """Whether services may work on it. Nothing stops the stream of notices."""
        return self.run == SOURCE_STREAM or self.status in ("running", "completed")

    @property
    def job(self) -> str:
        """The name of the run's job, or empty for a stream that is not a run."""
        return self.started.job if self.all(RunStarted) else ""

    @property
    def brief(self) -> Brief:
        return self.started.content or Brief()

    @property
    def searching(self) -> bool:
        """Whether the run looks for sources in the literature."""
        asked = self.settings(RunSettings).search or self.all(SearchesQueued)
        return bool(asked) and job_named(self.job).takes_sources

    def settings(self, group: type[S]) -> S:
        values = self.started.settings if self.job else {}
        return self.remember(group, lambda: group.recorded(values))

    def model_for(self, stage: str) -> str:
        """The setting `model.STAGE` if there is one, else the run's model."""
        return str(self.started.settings.get(f"model.{stage}") or self.settings(RunSettings).model)


def derived(*kinds: type[Event]) -> Callable[[Callable[[State], T]], Callable[[State], T]]:
    """Remember a view of the state until something that it read changes.

    Name types of event only if the view reads others that can't change its answer.
    """

    def decorate(view: Callable[[State], T]) -> Callable[[State], T]:
        return functools.wraps(view)(lambda s: s.remember(view, lambda: view(s), *kinds))

    return decorate
