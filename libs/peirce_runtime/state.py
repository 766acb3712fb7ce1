"""A run's state: its events folded into indexes that pure functions read."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from peirce_contracts.chain import GENESIS
from peirce_contracts.envelope import Envelope
from peirce_contracts.event import Event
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


class State:
    """Only the runtime calls `apply`. Treat everything that the other methods return as frozen."""

    def __init__(self, run: str) -> None:
        self.run = run
        self.seq = 0
        self.head = GENESIS
        self.status: Status = "running"
        self.revision = 0
        """The seq of the latest input. Stages finish once for each revision."""
        self.facts: list[Fact[Event]] = []
        self.spent = 0.0
        self.reservations: dict[str, Fact[BudgetReserved]] = {}
        self.memo: dict[object, tuple[object, Any]] = {}
        self._keys: set[str] = set()
        self._by_type: dict[type[Event], list[Fact[Any]]] = {}
        self._by_subject: dict[type[Event], dict[str, Fact[Any]]] = {}

    def apply(self, envelope: Envelope, event: Event) -> None:
        fact = Fact(envelope.seq, event, envelope)
        kind = type(event)
        self.seq, self.head = envelope.seq, envelope.hash
        self.facts.append(fact)
        self._keys.add(envelope.taskkey)
        self._by_type.setdefault(kind, []).append(fact)
        self._by_subject.setdefault(kind, {})[event.subject()] = fact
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

    def all(self, kind: type[E]) -> Sequence[Fact[E]]:
        return self._by_type.get(kind, ())

    def last(self, kind: type[E]) -> Fact[E] | None:
        facts = self.all(kind)
        return facts[-1] if facts else None

    def latest(self, kind: type[E]) -> Mapping[str, Fact[E]]:
        """The latest event of this type about each subject."""
        return self._by_subject.get(kind, {})

    def at(self, seq: int, kind: type[E]) -> E:
        event = self.facts[seq - 1].event
        if not isinstance(event, kind):
            raise LookupError(f"event {seq} of run {self.run} is not a {kind.__name__}")
        return event

    def settled(self, key: str) -> bool:
        return key in self._keys

    def finished(self, stage: str) -> bool:
        """Whether the stage is done for every input so far."""
        fact = self.latest(StageFinished).get(stage)
        return fact is not None and fact.seq > self.revision

    @property
    def started(self) -> RunStarted:
        return self.at(1, RunStarted)

    @property
    def job(self) -> str:
        """Empty for a stream that is not a run."""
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
        if group not in self.memo:
            values = self.started.settings if self.job else {}
            self.memo[group] = (None, group.model_validate(values))
        found: S = self.memo[group][1]
        return found

    def model_for(self, stage: str) -> str:
        """The setting `model.STAGE` if there is one, else the run's model."""
        return str(self.started.settings.get(f"model.{stage}") or self.settings(RunSettings).model)


def derived(*kinds: type[Event]) -> Callable[[Callable[[State], T]], Callable[[State], T]]:
    """Remember a view of the state until another event of one of these types arrives."""

    def decorate(view: Callable[[State], T]) -> Callable[[State], T]:
        @functools.wraps(view)
        def remembered(state: State) -> T:
            mark = tuple(len(state.all(kind)) for kind in kinds)
            if view not in state.memo or state.memo[view][0] != mark:
                state.memo[view] = (mark, view(state))
            value: T = state.memo[view][1]
            return value

        return remembered

    return decorate
