"""The life of a run, and the runtime's own records."""

from pydantic import Field, JsonValue

from peirce_contracts.calls import Reply, Usage
from peirce_contracts.event import Event
from peirce_contracts.model import Model
from peirce_contracts.settings.base import Value


class Brief(Model):
    """What the user asked. Each job fills the fields that it takes."""

    hypothesis: str | None = None
    question: str | None = None
    background: str | None = None
    topic: str | None = None


class Note(Model):
    text: str


class RunStarted(Event):
    """`ends_with` names the stage that completes the job. `settings` holds every value in force."""

    type = "peirce.run.started"
    revises = True

    job: str
    ends_with: str
    settings: dict[str, Value] = Field(default_factory=dict)
    code_version: str = ""
    content: Brief | None = None


class StageFinished(Event):
    """No task of the stage is unsettled, for the inputs so far."""

    type = "peirce.stage.finished"

    stage: str

    def subject(self) -> str:
        return self.stage


class RunForked(Event):
    """The run took its inputs from `parent` at `head`, whose conclusion was `conclusion`."""

    type = "peirce.run.forked"

    parent: str
    head: str
    conclusion: dict[str, JsonValue] = Field(default_factory=dict)


class RunCompleted(Event):
    """The result is up to date with every input. A later input reopens the run.

    `conclusion` is the result in outline: labels, ids and numbers.
    """

    type = "peirce.run.completed"

    job: str
    conclusion: dict[str, JsonValue] = Field(default_factory=dict)


class RunFailed(Event):
    """The run stopped. It can be resumed once the cause is mended."""

    type = "peirce.run.failed"

    code: str
    content: Note | None = None


class RunCancelled(Event):
    type = "peirce.run.cancelled"


class RunResumed(Event):
    type = "peirce.run.resumed"
    revises = True


GUEST_FAULT = "guest_fault"
"""The code of the warning that an outside service has failed. It holds until the next input."""


class WarningRaised(Event):
    """Something that the reader of the result should know."""

    type = "peirce.warning.raised"

    code: str
    source_ids: tuple[str, ...] = ()
    content: Note | None = None

    def derives_from(self) -> tuple[str, ...]:
        return self.source_ids


class CallRecorded(Event):
    """A request was answered. `reused` means from an earlier recording, at no cost."""

    type = "peirce.call.recorded"
    folds_content = False

    task: str
    stage: str
    kind: str
    request: str
    request_version: str
    usage: Usage = Usage()
    reused: bool = False
    failure: str | None = None
    content: Reply | None = None

    def subject(self) -> str:
        return self.task


class BudgetReserved(Event):
    """The most that a task's call can cost is set aside until the call is recorded."""

    type = "peirce.budget.reserved"

    task: str
    usd: float

    def subject(self) -> str:
        return self.task


class TaskSettled(Event):
    """A task was done and gave no other event."""

    type = "peirce.task.settled"


def warning(code: str, text: str, source_ids: tuple[str, ...] = ()) -> WarningRaised:
    return WarningRaised(code=code, source_ids=source_ids, content=Note(text=text))


def failure(code: str, text: str) -> RunFailed:
    return RunFailed(code=code, content=Note(text=text))
