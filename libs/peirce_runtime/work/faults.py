"""What follows when a service can't go on: the run fails, or if it is a guest, the run warns.

The task stays unsettled either way, so `resume` or any other input has it tried again.
"""

from collections.abc import Sequence

from pydantic import ValidationError

from peirce_contracts.errors import PeirceError
from peirce_contracts.event import Event
from peirce_contracts.events.audit import NoticePosted
from peirce_contracts.events.runs import GUEST_FAULT, RunResumed, WarningRaised, failure, warning
from peirce_contracts.jobs import job_named
from peirce_runtime.guests import is_guest
from peirce_runtime.log.journal import Author, Journal, Stored
from peirce_runtime.state import State

FAULT = "service_fault"


class ServiceFaultError(Exception):
    """A service's own code raised, and would again if it were tried at once."""


def cause_of(error: BaseException) -> str:
    """The message of an arbitrary error may hold a source's text, which erasure would miss."""
    return str(error).rstrip(".") if isinstance(error, PeirceError) else type(error).__name__


def described(service: str, error: BaseException, what: str = "its work") -> str:
    if isinstance(error, ServiceFaultError):
        return str(error)
    return (
        f"The {service} service failed in {what}: {cause_of(error)} (PEIRCE_LOG=debug shows the "
        "traceback). This is a fault in the service."
    )


def unknown_setting(service: str, state: State, stage: str) -> str | None:
    """Why the stage can't work with a value that a newer gateway recorded, if it can't."""
    job, values = job_named(state.job), state.started.settings if state.job else {}
    for name in values.keys() & (job.stages[stage].needs if stage in job.stages else ()):
        try:
            for group in job.settings:
                group.model_validate({name: values[name]})
        except ValidationError as error:
            return (
                f"The {service} service doesn't know {name}={values[name]}: "
                f"{error.errors()[0]['msg']}. Upgrade that service, and resume the run."
            )
    return None


async def record(
    journal: Journal, run: str, service: str, code: str, text: str, calls: Sequence[Stored] = ()
) -> None:
    """Write the failure or the warning, with the `calls` that led to it and may be paid for."""

    def decide(state: State) -> Sequence[Event | Stored]:
        if is_guest(service, state):
            return [*calls, warning(GUEST_FAULT, f"{text} The conclusion does not depend on it.")]
        return [*calls, failure(code, text)] if state.job and state.status == "running" else []

    await journal.commit(run, _key(service, await journal.state(run)), decide, Author(service))


def stopped(service: str, state: State) -> bool:
    """Whether the service has to leave the run alone until its next input."""
    return not state.active or (is_guest(service, state) and state.settled(_key(service, state)))


def resumption(state: State) -> Sequence[Event]:
    """The event that has stopped services try again, if any has stopped."""
    guests = (f for f in state.all(WarningRaised) if f.event.code == GUEST_FAULT)
    stop = not state.active or any(fact.seq > state.revision for fact in guests)
    return [RunResumed()] if stop else []


def _key(service: str, state: State) -> str:
    latest_input = max([state.revision, *(fact.seq for fact in state.all(NoticePosted)[-1:])])
    return f"run#failed{f':{service}' if is_guest(service, state) else ''}@{latest_input}"
