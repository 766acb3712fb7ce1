"""The last stage: how integration went, and the table of all its stages."""

from collections.abc import Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.integration import IntegrationFailed, IntegrationFinished
from peirce_contracts.events.runs import CallRecorded
from peirce_integrator.stages.clusters import CLUSTERS
from peirce_integrator.stages.coverage import COVERAGE
from peirce_integrator.stages.dependencies import DEPENDENCIES
from peirce_integrator.stages.eligibility import PREPARE
from peirce_integrator.stages.neighbours import COMPARE
from peirce_integrator.stages.requirements import REQUIREMENTS
from peirce_integrator.stages.theories import THEORIES
from peirce_models.ask import Ask
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_runtime.work.budget import OVER_BUDGET
from peirce_views.integrate.result import current, integration


def finish(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    found = integration(state)
    if found is None:
        return [IntegrationFinished(status="skipped", reason="no_hypotheses")]
    if _could_afford_nothing(state):
        return [IntegrationFinished(status="skipped", reason="budget")]
    finished = IntegrationFinished(
        status="error" if current(state, IntegrationFailed) else "success",
        clusters=len(found.clusters),
        theories=len(found.integrated_theories),
        coverage_score=found.query_coverage and found.query_coverage.overall_coverage_score,
    )
    return [finished]


def _could_afford_nothing(state: State) -> bool:
    """Judged afterwards, since a call that has been recorded before costs nothing."""
    own = {stage.name for stage in PROGRAMME}
    calls = [c for c in current(state, CallRecorded) if c.stage in own and c.kind == Ask.kind]
    return bool(calls) and all(call.failure == OVER_BUDGET for call in calls)


INTEGRATE = Stage(name="integrate", decide=finish)
PROGRAMME = (PREPARE, REQUIREMENTS, COMPARE, DEPENDENCIES, CLUSTERS, THEORIES, COVERAGE, INTEGRATE)
