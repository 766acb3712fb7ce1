"""One item of one of discover's stages: done, failed, or still owed.

An answer stands while it is newer than its inputs and every source behind it is usable. So a
retraction or an erasure reopens exactly the steps that saw that source.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from peirce_contracts.calls import Failure
from peirce_contracts.event import Event
from peirce_contracts.events.discover import StepFailed
from peirce_contracts.events.runs import Note, RunResumed
from peirce_runtime.service import Task
from peirce_runtime.state import Fact, State
from peirce_views.library import library

E = TypeVar("E", bound=Event)
E_co = TypeVar("E_co", bound=Event, covariant=True)


@dataclass(frozen=True, slots=True)
class WorkItem(Generic[E_co]):
    task: Task
    done: Fact[E_co] | None = None
    failed: Fact[StepFailed] | None = None

    @property
    def event(self) -> E_co | None:
        return self.done.event if self.done else None

    @property
    def seq(self) -> int:
        """Where it was done or failed; 0 while it is owed."""
        outcome = self.done or self.failed
        return outcome.seq if outcome else 0


def work_item(state: State, stage: str, item: str, kind: type[E], basis: int) -> WorkItem[E]:
    """`basis` is the seq of its latest input. Only `resume` tries a failed step again."""
    done = state.latest(kind).get(item)
    if done and done.seq > basis and _stands(state, done.event):
        return WorkItem(_task(stage, item, done), done=done)
    failed = state.latest(StepFailed).get(f"{stage}/{item}")
    resumed = state.last(RunResumed)
    fresh = failed and failed.seq > max(basis, resumed.seq if resumed else 0)
    if failed and fresh and _stands(state, failed.event):
        return WorkItem(_task(stage, item, failed), failed=failed)
    return WorkItem(Task(stage, item, max(basis, state.revision)))


def tasks(state: State, steps: Iterable[WorkItem[Event]]) -> list[tuple[str, int]]:
    """What a stage's `due` returns. Settled steps are listed too, for the count of progress."""
    return [
        (one.task.subject, one.task.since)
        for one in steps
        if not one.seq or state.settled(one.task.key)
    ]


def step_failed(task: Task, failure: Failure, source_ids: tuple[str, ...] = ()) -> StepFailed:
    return StepFailed(
        stage=task.kind,
        item=task.subject,
        code=failure.code,
        source_ids=source_ids,
        content=Note(text=failure.message),
    )


def cause(failed: Fact[StepFailed]) -> str:
    event = failed.event
    return event.content.text.rstrip(".") if event.content else event.code


def _stands(state: State, event: Event) -> bool:
    usable = library(state).usable
    erased = getattr(event, "content", True) is None
    return not erased and all(source in usable for source in event.derives_from())


def _task(stage: str, item: str, fact: Fact[Event]) -> Task:
    return Task.from_key(fact.envelope.taskkey) or Task(stage, item, fact.seq)
