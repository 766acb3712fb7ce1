"""Tools that start and steer tasks. A task is a run, and none of these waits for one to finish."""

from typing import Annotated

from pydantic import Field, JsonValue

from peirce import Options
from peirce_contracts.errors import UsageError
from peirce_contracts.model import Model
from peirce_contracts.results.runs import Status
from peirce_gateway.mcp.access import Call, client_for, sources_from
from peirce_gateway.mcp.arguments import (
    Budget,
    Engines,
    Files,
    ModelName,
    Paths,
    Settings,
    TaskId,
)
from peirce_gateway.mcp.paging import clipped
from peirce_gateway.mcp.status import TaskStatus, status_of


class CreatedTask(Model):
    task_id: str
    hypothesis: str


class StartedTask(Model):
    task_id: str
    job: str
    next_step: str = "Call get_status with `wait` until it has finished."


class TaskLine(Model):
    task_id: str
    job: str
    status: Status
    started: str
    about: str | None


class Tasks(Model):
    tasks: list[TaskLine]


async def create_task(
    call: Call,
    hypothesis: Annotated[
        str, Field(description="A statement, such as 'Statins reduce the risk of stroke'.")
    ],
    model: ModelName = None,
    budget: Budget = None,
    settings: Settings = None,
) -> CreatedTask:
    """Create a task that verifies one hypothesis. It has no evidence until you call
    queue_searches or add_sources."""
    client = client_for(call, "run")
    run = await client.start_verify(hypothesis, model=model, budget=budget, settings=settings)
    return CreatedTask(task_id=run, hypothesis=(await client.progress(run)).about)


async def queue_searches(
    call: Call,
    task_id: TaskId,
    queries: Annotated[list[str], Field(min_length=1, max_length=50, description="Keywords.")],
    engines: Engines = None,
) -> TaskStatus:
    """Search the literature for a task, now or after it has finished. Peirce adds queries that
    look for refutation. It answers at once: wait with get_status."""
    client = client_for(call, "read", "run")
    await client.queue_searches(task_id, queries, engines, wait=False)
    return await status_of(client, task_id)


async def add_sources(
    call: Call, task_id: TaskId, paths: Paths = None, files: Files = None
) -> TaskStatus:
    """Give a task papers or bibliographic records: PDF, JATS, Word, text, RIS, BibTeX and others.
    It answers at once: wait with get_status."""
    client = client_for(call, "read", "run")
    await client.add(task_id, sources_from(call, paths, files), wait=False)
    return await status_of(client, task_id)


async def get_status(
    call: Call,
    task_id: TaskId,
    wait: Annotated[float, Field(ge=0, description="Seconds. It ends once no work is left.")] = 0,
) -> TaskStatus:
    """A task's status and, for a hypothesis, its verdict."""
    return await status_of(client_for(call, "read"), task_id, wait)


async def stop_task(call: Call, task_id: TaskId) -> TaskStatus:
    """Stop a task that is running. What it has found so far stays."""
    client = client_for(call, "read", "run")
    await client.cancel(task_id)
    return await status_of(client, task_id)


async def resume_task(call: Call, task_id: TaskId) -> TaskStatus:
    """Go on with a task that was stopped or failed. Nothing is paid for twice."""
    client = client_for(call, "read", "run")
    await client.resume(task_id, wait=False)
    return await status_of(client, task_id)


async def list_tasks(call: Call, limit: Annotated[int, Field(ge=1, le=50)] = 10) -> Tasks:
    """The newest tasks first."""
    lines = [
        TaskLine(**dict(run) | {"task_id": run.run_id, "about": clipped(run.about, 160)})
        for run in await client_for(call, "read").runs(limit)
    ]
    return Tasks(tasks=lines)


async def discover(
    call: Call,
    question: str,
    paths: Paths = None,
    files: Files = None,
    search: Engines = None,
    background: Annotated[str | None, Field(description="What is known or was tried.")] = None,
    hypotheses: Annotated[int | None, Field(description="How many to make.")] = None,
    refine: Annotated[int | None, Field(description="Rounds of rewriting, 0 to 3.")] = None,
    model: ModelName = None,
    budget: Budget = None,
    settings: Settings = None,
) -> StartedTask:
    """Start a task that turns an open question into ranked, testable hypotheses and a research
    programme. It answers at once: wait with get_status."""
    options = Options(model=model, search=search, budget=budget, settings=settings)
    run = await client_for(call, "run").start_discover(
        question,
        sources_from(call, paths, files),
        background=background,
        hypotheses=hypotheses,
        refine=refine,
        **options,
    )
    return StartedTask(task_id=run, job="discover")


async def synthesize(
    call: Call,
    topic: str,
    paths: Paths = None,
    files: Files = None,
    search: Engines = None,
    theses: Annotated[
        list[dict[str, JsonValue]] | None,
        Field(description="Rows with source, claim, confidence, and optionally source_type, year."),
    ] = None,
    theses_path: Annotated[str | None, Field(description="Or a table of them in a file.")] = None,
    model: ModelName = None,
    budget: Budget = None,
    settings: Settings = None,
) -> StartedTask:
    """Start a task that condenses sources which may disagree into a few principles, settling each
    disagreement by rule. It answers at once: wait with get_status."""
    if theses and theses_path:
        raise UsageError("Give `theses` or `theses_path`, and not both.")
    table = sources_from(call, [theses_path], None)[0] if theses_path else theses
    options = Options(model=model, search=search, budget=budget, settings=settings)
    run = await client_for(call, "run").start_synthesize(
        topic, sources_from(call, paths, files), theses=table, **options
    )
    return StartedTask(task_id=run, job="synthesize")
