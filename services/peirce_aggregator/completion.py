"""A run completes when its job's last stage has finished for the latest input."""

from collections.abc import Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.runs import RunCompleted
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State


def complete(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    return [RunCompleted(job=state.job)]


COMPLETE = Stage(
    name="complete",
    after=lambda state: (state.started.ends_with,),
    decide=complete,
    announces=False,
)
