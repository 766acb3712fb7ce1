"""How far a run has got. It is cheap to take, however large the run."""

from peirce_contracts.model import Model
from peirce_contracts.results.runs import Status


class StageProgress(Model):
    name: str
    done: int
    total: int


class RunProgress(Model):
    """`about` is the hypothesis, question or topic. `working` has the stages with open tasks."""

    run_id: str
    job: str
    about: str
    status: Status
    seq: int
    working: list[StageProgress]
