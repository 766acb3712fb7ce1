"""What stands in a batch's output for a line that started no run."""

from typing import Literal

from peirce_contracts.model import Model
from peirce_contracts.results.runs import RunError


class FailedLine(Model):
    line: int
    run_id: None = None
    job: str | None = None
    status: Literal["failed"] = "failed"
    error: RunError
