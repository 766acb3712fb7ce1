"""Explaining, exporting and replaying a run, and withdrawing a source from every run."""

import asyncio
import io
from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.convertors import PathConvertor, register_url_convertor

from peirce._naming import AmbiguousSourceError
from peirce_contracts.results.audit import Explanation, Receipt, ReplayReport
from peirce_gateway.http.access import Editor, Eraser, Reader
from peirce_gateway.http.bodies import Retraction
from peirce_gateway.http.shared import RunId, SourceName, attachment
from peirce_gateway.web.report import report
from peirce_gateway.web.views.scene import load_scene

router = APIRouter(tags=["audit"])

BUNDLE = "application/x-ndjson"
WaitForRuns = Annotated[
    bool, Query(description="Whether to wait until the affected runs are up to date.")
]


class _SourceInPath(PathConvertor):
    """A DOI holds slashes."""

    regex = ".+(?<!/retraction)"


register_url_convertor("source", _SourceInPath())


@router.get("/runs/{run}/explain")
async def explain_run(client: Reader, run: RunId) -> Explanation:
    """From the conclusion to its rule, judgements, quotes and files."""
    return await client.explain(run)


@router.get("/runs/{run}/replay")
async def replay_run(client: Reader, run: RunId) -> ReplayReport:
    """Check the chain, and decide again from the recorded replies. It calls no model."""
    return await client.replay_run((await client.progress(run)).run_id)


@router.get(
    "/runs/{run}/export", response_class=Response, responses={200: {"content": {BUNDLE: {}}}}
)
async def export_run(client: Reader, run: RunId) -> Response:
    """The run as a signed bundle, which `peirce replay` checks offline."""
    bundle = io.BytesIO()
    info = await client.export(run, bundle)
    headers = {"Peirce-Head": info.head, "Peirce-Signer": info.signer}
    return Response(
        bundle.getvalue(), headers=headers | attachment(f"{info.run_id}.jsonl"), media_type=BUNDLE
    )


@router.get(
    "/runs/{run}/report", response_class=Response, responses={200: {"content": {"text/html": {}}}}
)
async def report_run(client: Reader, run: RunId) -> Response:
    """One self-contained HTML file, as `-o report.html` writes it."""
    scene = await load_scene(client, await client.show(run))
    text = await asyncio.to_thread(report, scene)
    return Response(text, headers=attachment(f"{scene.result.run_id}.html"), media_type="text/html")


@router.post("/sources/{source_id:source}/retraction")
async def retract_source(
    client: Editor, source_id: SourceName, body: Retraction, wait: WaitForRuns = True
) -> Receipt:
    """The source stops counting in every run, now and later."""
    return await client.retract(source_id, body.reason, wait=wait)


@router.delete("/sources/{source_id:source}")
async def erase_source(client: Eraser, source_id: SourceName, wait: WaitForRuns = True) -> Receipt:
    """Delete the source's text and all that derives from it, in every run. It can't be undone."""
    try:
        return await client.erase(source_id, wait=wait)
    except AmbiguousSourceError as error:
        # The right to erase is no right to read titles.
        raise AmbiguousSourceError(error.name, dict.fromkeys(error.source_ids)) from None
