"""Counts one vote for each study, and gives the verdict."""

from collections.abc import Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.verify import VerdictReached
from peirce_contracts.settings.verify import JudgeSettings, VerdictSettings
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_views.verdict import verdict
from peirce_views.verify.evidence import ballots
from peirce_views.votes import count


def reach_verdict(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    cast = ballots(state)
    reasons = count(cast.values(), state.settings(JudgeSettings).min_confidence)
    supporting, refuting = (
        tuple(source for source in cast if reasons[source] is None and cast[source].stance == side)
        for side in ("supports", "refutes")
    )
    reached = verdict(len(supporting), len(refuting), state.settings(VerdictSettings))
    return [
        VerdictReached(
            label=reached.label,
            supports=reached.supports,
            refutes=reached.refutes,
            sparse=reached.sparse,
            supporting=supporting,
            refuting=refuting,
        )
    ]


VERDICT = Stage(name="verdict", decide=reach_verdict)
