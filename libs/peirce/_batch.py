"""Many jobs on one connection, which loads each model once."""

import asyncio
import inspect
import json
from collections import deque
from collections.abc import AsyncIterator, Iterable, Mapping
from typing import Any, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from peirce._core import Core, Options
from peirce_contracts.errors import PeirceError, UsageError
from peirce_contracts.jobs import JOBS
from peirce_contracts.results.batch import FailedLine
from peirce_contracts.results.runs import RunError, RunResult

Job = str | Mapping[str, Any]


async def batch(
    self: Core, /, jobs: Iterable[Job], at_once: int = 4, **defaults: Any
) -> AsyncIterator[RunResult | FailedLine]:
    """One result for each job, in order. A job is a mapping or a line of JSON.

    It names its `job`, and the rest are that method's arguments, laid over `defaults`.
    Blank lines are skipped, and a bad line fails alone.
    """
    running: deque[asyncio.Task[RunResult | FailedLine]] = deque()
    try:
        for number, job in enumerate(jobs, 1):
            if isinstance(job, str) and not job.strip():
                continue
            running.append(asyncio.create_task(_line(self, number, job, defaults)))
            if len(running) >= at_once:
                yield await running.popleft()
        while running:
            yield await running.popleft()
    finally:
        for task in running:
            task.cancel()


async def _line(
    client: Core, number: int, job: Job, defaults: Mapping[str, Any]
) -> RunResult | FailedLine:
    name = None
    try:
        fields = _fields(job)
        name = fields.pop("job", None)
        if not isinstance(name, str) or name not in JOBS:
            raise UsageError(f"`job` must be one of {', '.join(JOBS)}, not {name!r}.")
        method = getattr(client, name)
        _check(name, method, fields)
        settings = {**(defaults.get("settings") or {}), **(fields.get("settings") or {})}
        found: RunResult = await method(**{**defaults, **fields, "settings": settings})
        return found
    except PeirceError as error:
        code = "bad_input" if isinstance(error, UsageError) else "error"
        return FailedLine(
            line=number,
            job=name if isinstance(name, str) else None,
            error=RunError(code=code, message=f"Line {number}: {error}"),
        )


def _fields(job: Job) -> dict[str, Any]:
    try:
        fields = json.loads(job) if isinstance(job, str) else job
    except (ValueError, RecursionError) as error:
        raise UsageError(f"It is not JSON: {error}.") from None
    if not isinstance(fields, Mapping):
        raise UsageError("It is not a JSON object.")
    return dict(fields)


def _check(job: str, method: Any, fields: Mapping[str, Any]) -> None:
    """A line is outside input, so its fields are checked against the method's annotations."""
    parameters = inspect.signature(method).parameters
    named = {n: p for n, p in parameters.items() if p.kind is not inspect.Parameter.VAR_KEYWORD}
    hints = get_type_hints(method)
    kinds = {name: hints[name] for name in named} | get_type_hints(Options)
    kinds |= {"sources": str | list[str]} if "sources" in named else {}
    for name, parameter in named.items():
        if parameter.default is inspect.Parameter.empty and name not in fields:
            raise UsageError(f"{job} needs `{name}`.")
    for name, value in fields.items():
        if name not in kinds:
            raise UsageError(f"{job} takes no `{name}`. It takes: {', '.join(kinds)}.")
        try:
            config = ConfigDict(arbitrary_types_allowed=True)
            TypeAdapter(kinds[name], config=config).validate_python(value)
        except ValidationError as error:
            raise UsageError(f"`{name}` can't be used: {error.errors()[0]['msg']}.") from None
