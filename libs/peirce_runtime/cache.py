"""Finds out what a pure function read of a state, and so for how long its answer holds."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from peirce_contracts.event import Event
from peirce_runtime.state import Fact, State

E = TypeVar("E", bound=Event)
T = TypeVar("T")

_CHANGE_WITH_ANY_EVENT = {"facts", "seq", "head", "status", "spent", "reservations", "settled"}


class _Noting(State):
    kinds_read: set[type[Event]]
    read_everything: bool

    def __getattribute__(self, name: str) -> Any:
        if name in _CHANGE_WITH_ANY_EVENT:
            self.read_everything = True
        return super().__getattribute__(name)

    def all(self, kind: type[E]) -> Sequence[Fact[E]]:
        self.kinds_read.add(kind)
        return super().all(kind)

    def latest(self, kind: type[E]) -> Mapping[str, Fact[E]]:
        self.kinds_read.add(kind)
        return super().latest(kind)

    def at(self, seq: int, kind: type[E]) -> E:
        """An event in the log never changes."""
        before = self.read_everything
        event = super().at(seq, kind)
        self.read_everything = before
        return event


def remembered(state: State, key: object, compute: Callable[[], T]) -> T:
    """What `compute` gave, until an input or an event of a type that it read arrives."""
    if key in state.memo:
        mark, kept = state.memo[key]
        value: T = kept[1]
        if mark == _mark(state, kept[0]):
            return value
    if type(state) is not State:
        return compute()
    # The state itself takes the notes, not a proxy, because views may keep a reference to it.
    noting: Any = state
    noting.kinds_read, noting.read_everything, noting.__class__ = set(), False, _Noting
    try:
        computed = compute()
    finally:
        noting.__class__ = State
    read = None if noting.read_everything else tuple(noting.kinds_read)
    state.memo[key] = (_mark(state, read), (read, computed))
    return computed


def _mark(state: State, kinds: Sequence[type[Event]] | None) -> object:
    return state.seq if kinds is None else (state.revision, [len(state.all(k)) for k in kinds])
