"""A service is a table of stages, and a stage is pure functions of the run's state."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.audit import SOURCE_STREAM
from peirce_contracts.events.runs import StageFinished
from peirce_contracts.jobs import job_named
from peirce_runtime.requests import Request
from peirce_runtime.state import Fact, State

FINISH = "finish"
_KEY = re.compile(r"([^/#]+)/((?:(?!@\d+#).)*)@(\d+)")
After = Callable[[State], Sequence[str] | None]
Decide = Callable[[State, "Task", Reply], Sequence[Event]]


@dataclass(frozen=True, slots=True)
class Task:
    """Work that a service owes. `since` is the seq of the event that made it due."""

    kind: str
    subject: str
    since: int

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.subject}@{self.since}"

    @property
    def stage(self) -> str:
        return self.subject if self.kind == FINISH else self.kind

    @classmethod
    def from_key(cls, key: str) -> "Task | None":
        """The task with this key, or None if a command or the runtime made the commit."""
        found = _KEY.fullmatch(key)
        return cls(found[1], found[2], int(found[3])) if found else None


def in_jobs(**jobs: Sequence[str]) -> After:
    """For each job that has the stage, the stages that it waits for."""
    return lambda state: jobs.get(state.job)


def planned_after(state: State, stage: str) -> Sequence[str] | None:
    """What the table of jobs has the stage wait for, or None if this run has no such stage."""
    rows = job_named(state.job).stages

    def has(name: str) -> bool:
        return name in rows and (not rows[name].only_if_searching or state.searching)

    return tuple(filter(has, rows[stage].after)) if has(stage) else None


def once(state: State) -> Iterable[tuple[str, int]]:
    """One task for the whole run, due again after each new input."""
    return [("run", state.revision)]


def no_request(state: State, task: Task) -> Request | None:
    return None


class _Agenda:
    """A stage's tasks. It is kept between steps, so a step costs no more in a long run."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        self.tasks = {task.key: task for task in tasks}
        self._keys = list(self.tasks)
        self._settled = 0

    def unsettled(self, state: State) -> Iterator[Task]:
        for place in range(self._settled, len(self._keys)):
            if not state.settled(self._keys[place]):
                yield self.tasks[self._keys[place]]
            elif place == self._settled:
                self._settled += 1


@dataclass(frozen=True, kw_only=True)
class Stage:
    """One step of a job, as pure functions of the run's state.

    None of its functions may use I/O, a clock, randomness or the order of a set.

    `due` lists the (subject, since) of every task, settled or not. `request` is apart from it so
    that prompts are built only for tasks about to run. `decide` sees the state as it is at the
    commit, and an empty reply if there was no request. Raise `rule` when `decide` or `request`
    changes its answer. Replay then checks an old task with the `decide` that `earlier_rules` keeps
    for its rule, and reports it as unchecked if there is none.
    """

    name: str
    after: After | None = None
    """The stages that it waits for. Peirce's own stages leave this to the table of jobs."""
    when: Callable[[State], bool] = lambda state: True
    """A further condition for beginning, asked once those stages have finished."""
    decide: Decide
    due: Callable[[State], Iterable[tuple[str, int]]] = once
    request: Callable[[State, Task], Request | None] = no_request
    rule: int = 1
    earlier_rules: Mapping[int, Decide] = field(default_factory=dict, hash=False)
    announces: bool = True
    """Whether to emit `stage.finished`. A stage that no other waits for need not."""
    on_source_stream: bool = False
    """Whether it works on the stream of notices about sources, and not on runs."""

    def waits_for(self, state: State) -> Sequence[str] | None:
        return self.after(state) if self.after else planned_after(state, self.name)

    def open_tasks(self, state: State) -> Iterator[Task]:
        if (agenda := self._agenda(state)) is None:
            return
        done = True
        for task in agenda.unsettled(state):
            done = False
            yield task
        if done and self.announces:
            yield Task(FINISH, self.name, state.revision)

    def owes(self, state: State, task: Task) -> bool:
        if task.kind == FINISH:
            return task == next(self.open_tasks(state), None)
        agenda = self._agenda(state)
        return agenda is not None and task.key in agenda.tasks and not state.settled(task.key)

    def _agenda(self, state: State) -> _Agenda | None:
        if state.finished(self.name):
            return None
        needs = self.waits_for(state)
        if needs is None or not all(map(state.finished, needs)) or not self.when(state):
            return None

        def plan() -> _Agenda:
            return _Agenda(Task(self.name, subject, since) for subject, since in self.due(state))

        return state.remember((self.name, self.due), plan)


@dataclass(frozen=True)
class Service:
    """A named list of stages, which can run as a process of its own.

    `wakes_on` lists the subjects that can make one of its tasks due.

    `observe` is shown each task's events once they are committed, for metrics and logs.
    `project` gives fields for the run's row in MongoDB: ids, labels and numbers, with `seq`.
    An outside service's go under `services.NAME`.
    """

    name: str
    stages: Sequence[Stage]
    wakes_on: Sequence[str] = ("peirce.>",)
    observe: Callable[[State, Sequence[Fact[Event]]], None] | None = None
    project: Callable[[State], Mapping[str, object]] | None = None

    @cached_property
    def by_name(self) -> dict[str, Stage]:
        return {stage.name: stage for stage in self.stages}

    def stage(self, task: Task) -> Stage:
        return self.by_name[task.stage]

    def as_it_was(self, task: Task, rule: int | None) -> "Service | None":
        """The service with the task's stage under this rule, or None if it no longer has that."""
        stage = self.by_name.get(task.stage)
        if stage and rule is not None and rule in stage.earlier_rules:
            earlier = replace(stage, decide=stage.earlier_rules[rule], when=lambda state: True)
            return replace(self, stages=[earlier])
        return self if stage and stage.rule == rule else None

    def due(self, state: State) -> Iterator[Task]:
        of_sources = state.run == SOURCE_STREAM
        if (state.job or of_sources) and state.active:
            for stage in self.stages:
                if stage.on_source_stream == of_sources:
                    yield from stage.open_tasks(state)

    def owes(self, state: State, task: Task) -> bool:
        return state.active and self.stage(task).owes(state, task)

    def request(self, state: State, task: Task) -> Request | None:
        return None if task.kind == FINISH else self.stage(task).request(state, task)

    def decide(self, state: State, task: Task, reply: Reply) -> Sequence[Event]:
        if task.kind == FINISH:
            return [StageFinished(stage=task.subject)]
        return self.stage(task).decide(state, task, reply)
