"""What would keep a run from working on this machine."""

import platform
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from typing import Literal

from peirce_contracts.errors import PeirceError
from peirce_contracts.jobs import SERVICES
from peirce_contracts.settings.base import engine_of
from peirce_gateway.reports.text import count
from peirce_models.choice import choose_model, has_price, missing_setting
from peirce_models.local.weights import model_status
from peirce_runtime.config import config
from peirce_runtime.installed import guests, own_service, service_names
from peirce_runtime.servers.binaries import MONGOD, NATS_SERVER, installed
from peirce_runtime.system import open_system


@dataclass(frozen=True)
class Check:
    """A `note` is worth knowing; a `problem` stops a run."""

    name: str
    status: Literal["ok", "note", "problem"]
    detail: str


async def checkup() -> list[Check]:
    software = f"Peirce {version('peirce')} on Python {platform.python_version()}"
    return [
        Check("version", "ok", software),
        await _log(),
        _services(),
        _engine(),
        *_models(),
        *_servers(),
    ]


async def _log() -> Check:
    try:
        async with open_system() as system:
            if not system.embedded:
                from peirce_runtime.bus.jetstream.presence import absent_services

                if advice := await absent_services(system.bus):
                    return Check("log", "problem", f"NATS and MongoDB answer, but {advice}")
            streams = count(len(await system.store.heads()), "stream")
            place = f"embedded in {config().home}" if system.embedded else "NATS and MongoDB answer"
            return Check("log", "ok", f"{place}; {streams}")
    except PeirceError as error:
        return Check("log", "problem", str(error))


def _services() -> Check:
    problems = list(guests().refused.values())
    for name in sorted(SERVICES):
        try:
            own_service(name)
        except PeirceError as error:
            problems.append(str(error))
    return Check(
        "services",
        "problem" if problems else "ok",
        " ".join(problems) or ", ".join(service_names()),
    )


def _engine() -> Check:
    try:
        model = choose_model(None)
        if advice := missing_setting(model):
            return Check("engine", "problem", advice)
        if engine_of(model) == "local":
            return Check("engine", "ok", "local; set ANTHROPIC_API_KEY or --model for another")
        price = (
            "" if has_price(model) else "; its price is unknown, so --budget needs PEIRCE_PRICES"
        )
        return Check("engine", "ok", f"{model}, not called by this check{price}")
    except PeirceError as error:
        return Check("engine", "problem", str(error))


def _models() -> Iterator[Check]:
    for model in model_status():
        if model.present:
            yield Check("model", "ok", f"{model.name} in {model.path}")
        else:
            yield Check(
                "model", "note", f"{model.name} ({model.megabytes} MB) downloads on first use"
            )


def _servers() -> Iterator[Check]:
    for program in (NATS_SERVER, MONGOD):
        if path := installed(program):
            yield Check(program.name, "ok", str(path))
        else:
            yield Check(program.name, "note", "only `peirce up` needs it, and downloads it")
