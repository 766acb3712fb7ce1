"""Finds the installed services, and checks each against the table of jobs and against the others.

A service that the table doesn't name is a guest. One that can't be imported or fails a check is
left out, with the reason, and the rest work without it.
"""

import graphlib
import logging
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import NoReturn

from peirce_contracts.envelope import Envelope
from peirce_contracts.errors import PeirceError, UsageError
from peirce_contracts.events.runs import RunStarted
from peirce_contracts.jobs import COMMANDER, JOBS, OWNERS, SERVICES
from peirce_runtime.service import FINISH, Service, Stage
from peirce_runtime.state import State
from peirce_runtime.work.faults import ServiceFaultError

logger = logging.getLogger("peirce.services")


@dataclass(frozen=True)
class Guests:
    """The guests that may work, by their entry points' names, and why each other one may not."""

    admitted: dict[str, Service]
    refused: dict[str, str]


def installed_services(*names: str) -> list[Service]:
    """The named services, or else every one that can be used."""
    if names:
        return [_named(name) for name in names]
    usable = []
    for name in sorted(SERVICES):
        try:
            usable.append(own_service(name))
        except PeirceError as error:
            logger.warning("%s", error)
    return [*usable, *guests().admitted.values()]


def embedded_services() -> list[Service]:
    """Peirce's own, which a run can't do without, and a service for each guest, even if refused."""
    found = guests()
    stand_ins = [_stand_in(name, reason) for name, reason in found.refused.items()]
    return [*map(own_service, sorted(SERVICES)), *found.admitted.values(), *stand_ins]


def _stand_in(name: str, reason: str) -> Service:
    """A service in a refused guest's place, which puts the reason in each run's warnings."""

    def fail(*_: object) -> NoReturn:
        raise ServiceFaultError(reason)

    return Service(f"{name}-refused", [Stage(name=name, after=fail, decide=fail)])


def own_service(name: str) -> Service:
    """One of Peirce's services, which must serve exactly the stages that the table gives it."""
    point = next((p for p in _entry_points(*sys.path) if p.name == name and _is_own(p)), None)
    try:
        if point is None:
            raise PeirceError("it is not installed")
        service = _imported(point)
        served = sorted(stage.name for stage in service.stages)
        owned = sorted(stage for stage, owner in OWNERS.items() if owner == name)
        if (service.name, served) != (name, owned):
            raise PeirceError(f"it serves {served}, and the table of jobs gives it {owned}")
    except PeirceError as error:
        raise PeirceError(f"The {name} service can't be used: {error}.") from error
    return service


def guests() -> Guests:
    """Load and check the outside services, without importing Peirce's own."""
    return _admit(tuple(point for point in _entry_points(*sys.path) if not _is_own(point)))


def service_names() -> list[str]:
    """What `peirce service` can run here. It imports none of Peirce's own."""
    return sorted({*(p.name for p in _entry_points(*sys.path) if _is_own(p)), *guests().admitted})


def _named(name: str) -> Service:
    if name in SERVICES:
        return own_service(name)
    if name in (found := guests()).admitted:
        return found.admitted[name]
    known = ", ".join(service_names())
    raise UsageError(found.refused.get(name, f"No service is named {name!r}. There are: {known}."))


@cache
def _entry_points(*path: str) -> list[EntryPoint]:
    """Finding them reads every installed package, so it is done once for each import path."""
    return sorted(entry_points(group="peirce.services"), key=lambda p: (p.name, p.value))


def _is_own(point: EntryPoint) -> bool:
    return point.name in SERVICES and point.value.startswith(f"peirce_{point.name}.")


def _imported(point: EntryPoint) -> Service:
    try:
        # Standard output may be a command's JSON.
        with redirect_stdout(sys.stderr):
            service = point.load()
        if not (isinstance(service, Service) and all(isinstance(s, Stage) for s in service.stages)):
            raise TypeError("it is not a Service made of Stages")
    except (Exception, SystemExit) as error:
        logger.debug("%s can't be imported", point.value, exc_info=error)
        raise PeirceError(f"it can't be imported ({type(error).__name__}: {error})") from error
    return service


@cache
def _admit(points: tuple[EntryPoint, ...]) -> Guests:
    found, owners = Guests({}, {}), {**OWNERS, FINISH: "Peirce itself"}
    taken = {*SERVICES, COMMANDER}

    def refuse(point: EntryPoint, reason: object) -> None:
        found.refused[point.name] = (
            f"The outside service {point.name} ({point.value}) is left out: {reason}."
        )
        logger.warning("%s", found.refused[point.name])

    loaded: dict[EntryPoint, Service] = {}
    for point in points:
        try:
            service = _imported(point)
            if names := sorted({point.name, service.name} & taken):
                raise PeirceError(f"another service is named {names[0]}")
            owners |= _claim_stages(service, owners)
            taken |= {point.name, service.name}
            loaded[point] = service
        except PeirceError as error:
            refuse(point, error)
    # Leaving one out may strand another that waits for it.
    while stranded := next(_stranded(loaded), None):
        refuse(*stranded)
        del loaded[stranded[0]]
    found.admitted.update((point.name, service) for point, service in loaded.items())
    return found


def _claim_stages(service: Service, owners: dict[str, str]) -> dict[str, str]:
    claimed: dict[str, str] = {}
    for stage in service.stages:
        if owner := owners.get(stage.name) or claimed.get(stage.name):
            raise PeirceError(f"its stage {stage.name!r} has the name of a stage of {owner}")
        if stage.after is None:
            raise PeirceError(f"its stage {stage.name!r} has no `after`")
        claimed[stage.name] = service.name
    return claimed


def _stranded(loaded: dict[EntryPoint, Service]) -> Iterator[tuple[EntryPoint, str]]:
    """Guests with a stage that could never begin, each with the reason."""
    stages = {stage.name: (point, stage) for point, one in loaded.items() for stage in one.stages}
    for job in JOBS:
        waits = {name: _waits_in(job, stage) for name, (_, stage) in stages.items()}
        for name, (point, _) in stages.items():
            for missing in sorted(waits[name] - OWNERS.keys() - stages.keys()):
                yield point, f"its stage {name!r} waits for {missing!r}, which no service has"
        try:
            graphlib.TopologicalSorter(waits).prepare()
        except graphlib.CycleError as error:
            cycle = error.args[1]
            yield stages[cycle[0]][0], f"its stage {cycle[0]!r} waits for itself: {cycle}"


def _waits_in(job: str, stage: Stage) -> set[str]:
    """Asked of a run that has just started. An `after` that raises is named in real runs."""
    state = State("new")
    first = Envelope.model_construct(seq=1, hash="", taskkey="")  # type: ignore[call-arg]
    state.apply(first, RunStarted(job=job, ends_with=JOBS[job].ends_with))
    with suppress(Exception, SystemExit):
        return set(map(str, stage.waits_for(state) or ()))
    return set()
