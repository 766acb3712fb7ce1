"""A run's result, whatever its job. It can be taken at any seq, finished or not."""

from collections.abc import Callable

from peirce_contracts.jobs import JOBS
from peirce_contracts.results.runs import RunResult
from peirce_runtime.state import State
from peirce_views.discover.result import discover_result
from peirce_views.integrate.result import integrate_result
from peirce_views.runs import run_fields
from peirce_views.synthesize.result import synthesize_result
from peirce_views.verify.result import verify_result

_BY_RESULT = {
    view.__annotations__["return"]: view
    for view in (verify_result, discover_result, integrate_result, synthesize_result)
}
PROJECTIONS: dict[str, Callable[[State], RunResult]] = {
    name: _BY_RESULT[job.result] for name, job in JOBS.items()
}


def result(state: State) -> RunResult:
    project = PROJECTIONS.get(state.job)
    return project(state) if project else RunResult(**run_fields(state))
