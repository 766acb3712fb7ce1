"""Services have no clock, so the passing of time enters the log as an event."""

from peirce_contracts.event import Event


class DeadlinePassed(Event):
    """The run was still running `seconds` after its latest input. It fails, and can be resumed."""

    type = "peirce.deadline.passed"

    seconds: float
