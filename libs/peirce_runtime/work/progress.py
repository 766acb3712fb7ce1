"""How far a run's stages have got."""

import logging
from collections.abc import Iterator

from peirce_contracts.errors import PeirceError
from peirce_contracts.jobs import Row, job_named
from peirce_contracts.results.progress import StageProgress
from peirce_runtime.installed import guests, own_service
from peirce_runtime.service import FINISH, Stage, Task, planned_after
from peirce_runtime.state import State

logger = logging.getLogger("peirce.services")


def stages_at_work(state: State) -> list[StageProgress]:
    """The stages with open tasks. Only the services that own one are imported."""
    found = []
    for row in _begun(state):
        try:
            found.append(_counted(state, own_service(row.owner).by_name[row.stage]))
        except PeirceError:
            found.append(_counted_from_the_log(state, row))
    for stage in (stage for guest in guests().admitted.values() for stage in guest.stages):
        try:
            found.append(_counted(state, stage))
        except Exception as error:
            logger.debug("The tasks of %s can't be counted", stage.name, exc_info=error)
    return [stage for stage in found if stage.done < stage.total]


def _begun(state: State) -> Iterator[Row]:
    for row in job_named(state.job).rows:
        after = planned_after(state, row.stage)
        if after is not None and all(map(state.finished, after)) and not state.finished(row.stage):
            yield row


def _counted(state: State, stage: Stage) -> StageProgress:
    left = sum(task.kind != FINISH for task in stage.open_tasks(state))
    total = sum(1 for _ in stage.due(state)) if left else 0
    return StageProgress(name=stage.name, done=total - left, total=total)


def _counted_from_the_log(state: State, row: Row) -> StageProgress:
    """Only its owner knows how many tasks a stage has, so one more is taken to be left."""
    tasks = {Task.from_key(fact.envelope.taskkey) for fact in state.facts[state.revision :]}
    done = sum(task.kind == row.stage for task in tasks if task)
    return StageProgress(name=row.stage, done=done, total=done + 1)
