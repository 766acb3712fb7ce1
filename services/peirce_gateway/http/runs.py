"""Reading runs and steering them."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from peirce_contracts.documents import Document
from peirce_contracts.errors import NotFoundError
from peirce_contracts.model import Model
from peirce_contracts.results.progress import RunProgress
from peirce_contracts.results.runs import RunSummary
from peirce_gateway.http.access import Editor, Reader
from peirce_gateway.http.bodies import Correction, NewLink, Searches, arguments
from peirce_gateway.http.shared import (
    COMMAND_WAIT,
    Result,
    RunId,
    SourceId,
    Wait,
    as_json,
    result_after,
)
from peirce_gateway.http.uploads import NEW_SOURCES, REVIEW, REVIEW_BODY, SOURCES_BODY, read_body

router = APIRouter(tags=["runs"])


class RunList(Model):
    runs: list[RunSummary]


@router.get("/runs")
async def list_runs(client: Reader, limit: Annotated[int, Query(ge=1, le=10_000)] = 100) -> RunList:
    """The newest first."""
    return RunList(runs=await client.runs(limit))


@router.get("/runs/{run}", response_model=Result)
async def show_run(
    client: Reader,
    run: RunId,
    at: Annotated[int | None, Query(ge=1, description="The result as of this event.")] = None,
    wait: Wait = 0,
) -> Response:
    """The result as it stands. `status` says whether it is final."""
    return as_json(await client.show(run, at)) if at else await result_after(client, run, wait)


@router.get("/runs/{run}/progress")
async def show_progress(client: Reader, run: RunId) -> RunProgress:
    return await client.progress(run)


@router.get("/runs/{run}/sources/{source_id}")
async def show_source(client: Reader, run: RunId, source_id: SourceId) -> Document:
    """The source's text, into which each quote's `start` and `end` point."""
    document = (await client.documents(run)).get(source_id)
    if document is None:
        raise NotFoundError(f"Run {run} holds no text of a source {source_id!r}.")
    return document


@router.post("/runs/{run}/sources", response_model=Result, openapi_extra=SOURCES_BODY)
async def add_sources(
    request: Request, client: Editor, run: RunId, wait: Wait = COMMAND_WAIT
) -> Response:
    """Upload more sources. Only the work that they affect is done."""
    body = await read_body(request, NEW_SOURCES)
    await client.add(run, [file.upload() for file in body.sources], wait=False)
    return await result_after(client, run, wait)


@router.post("/runs/{run}/searches", response_model=Result)
async def queue_searches(
    client: Editor, run: RunId, body: Searches, wait: Wait = COMMAND_WAIT
) -> Response:
    """Search the literature for more sources. Queries that look for refutation are added."""
    await client.queue_searches(run, body.queries, body.engines, wait=False)
    return await result_after(client, run, wait)


@router.post("/runs/{run}/corrections", response_model=Result)
async def correct(
    client: Editor, run: RunId, body: Correction, wait: Wait = COMMAND_WAIT
) -> Response:
    """Override the judgement of a source or an edge."""
    await client.correct(
        run,
        body.source_id,
        edge=body.edge_id,
        stance=body.stance,
        quote=body.quote,
        reason=body.reason,
        undo=body.undo,
        wait=False,
    )
    return await result_after(client, run, wait)


@router.post("/runs/{run}/reviews", response_model=Result, openapi_extra=REVIEW_BODY)
async def review(
    request: Request, client: Editor, run: RunId, wait: Wait = COMMAND_WAIT
) -> Response:
    """Make many corrections at once, and include or exclude sources."""
    warnings = await client.start_review(run, **arguments(await read_body(request, REVIEW)))
    return await result_after(client, run, wait, warnings)


@router.post("/runs/{run}/links", response_model=Result)
async def link(client: Editor, run: RunId, body: NewLink, wait: Wait = COMMAND_WAIT) -> Response:
    """Say that these reports are one study, so that it votes once."""
    await client.link(run, **arguments(body), wait=False)
    return await result_after(client, run, wait)


@router.post("/runs/{run}/cancel", response_model=Result)
async def cancel_run(client: Editor, run: RunId) -> Response:
    """Stop a run. What it has found so far stays."""
    return as_json(await client.cancel(run))


@router.post("/runs/{run}/resume", response_model=Result)
async def resume_run(client: Editor, run: RunId, wait: Wait = COMMAND_WAIT) -> Response:
    """Finish a run that was interrupted, failed or was cancelled."""
    await client.resume(run, wait=False)
    return await result_after(client, run, wait)
