"""How a stage chooses, in one place, between the local engine and a language model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from peirce_contracts.calls import Reply
from peirce_runtime.requests import Request
from peirce_runtime.service import Task
from peirce_runtime.state import State

T = TypeVar("T")
Asks = Callable[[State, Task], Request | None]


def language_model(state: State, stage: str) -> str | None:
    """The model that the run chose for a stage, or None for the local engine."""
    model = state.model_for(stage)
    return None if model == "local" else model


@dataclass(frozen=True)
class ByEngine(Generic[T]):
    """For each engine, the functions that make a task's request and read its reply."""

    local: tuple[Asks, Callable[[State, Task, Reply], T]]
    remote: tuple[Asks, Callable[[State, Task, Reply], T]]

    def request(self, state: State, task: Task) -> Request | None:
        return self._chosen(state, task)[0](state, task)

    def read(self, state: State, task: Task, reply: Reply) -> T:
        return self._chosen(state, task)[1](state, task, reply)

    def _chosen(self, state: State, task: Task) -> tuple[Asks, Callable[[State, Task, Reply], T]]:
        return self.remote if language_model(state, task.kind) else self.local
