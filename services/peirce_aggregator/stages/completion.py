"""A run completes when its job's last stage has finished for the latest input."""

from collections.abc import Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.audit import ConclusionChanged
from peirce_contracts.events.runs import RunCompleted, RunForked
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_views.conclusions import Conclusion, conclusion


def complete(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    now = conclusion(state)
    return [*_change(state, now), RunCompleted(job=state.job, conclusion=now)]


def _change(state: State, now: Conclusion) -> Sequence[Event]:
    completed, forked = state.last(RunCompleted), state.last(RunForked)
    earlier = completed or forked
    if earlier is None:
        return []
    before = earlier.event.conclusion
    names = [name for name in now if name in before and now[name] != before[name]]
    inputs = (f.envelope.type for f in state.facts[earlier.seq :] if f.envelope.revises)
    changed = ConclusionChanged(
        job=state.job,
        before={name: before[name] for name in names},
        after={name: now[name] for name in names},
        causes=tuple(dict.fromkeys(inputs)) if completed else (RunForked.type,),
    )
    return [changed] if names else []


COMPLETE = Stage(
    name="complete",
    after=lambda state: (state.started.ends_with,),
    decide=complete,
    announces=False,
)
