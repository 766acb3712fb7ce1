"""Fetches what the views need beside a result."""

from collections.abc import Mapping

from peirce import Client
from peirce_contracts.results.runs import RunResult
from peirce_gateway.web.views.scene import Scene


async def gather(
    client: Client,
    result: RunResult,
    view: str | None = None,
    query: Mapping[str, str] | None = None,
) -> Scene[RunResult]:
    """For one `view` of the page or, with none, for the report."""
    run = result.run_id
    wants_events = view in (None, "timeline")
    return Scene(
        result,
        progress=await client.progress(run),
        documents=await client.documents(run),
        events=[event async for event in client.events(run)] if wants_events else (),
        explanation=await client.explain(run) if view == "why" else None,
        live=view is not None,
        view=view or "result",
        query=query or {},
    )
