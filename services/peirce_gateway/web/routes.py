"""The page's files, and the views that its script asks for. They are no part of the API."""

from importlib.resources import files
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse

from peirce_gateway.http.access import Reader
from peirce_gateway.http.runs import show_source
from peirce_gateway.http.shared import RunId, SourceId
from peirce_gateway.web.views.frame import frame
from peirce_gateway.web.views.reader import reader
from peirce_gateway.web.views.run_list import run_list
from peirce_gateway.web.views.scene import load_scene

router = APIRouter(include_in_schema=False)

# The system's own table differs between machines, and browsers refuse a module of another type.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
ASSETS = {file.name: file for file in files("peirce_gateway.web").joinpath("assets").iterdir()}


@router.get("/")
async def shell() -> Response:
    return await asset("index.html")


@router.get("/assets/{name}")
async def asset(name: str) -> Response:
    media_type = MEDIA_TYPES.get(PurePosixPath(name).suffix)
    if name not in ASSETS or media_type is None:
        raise HTTPException(404, f"The page has no file named {name!r}.")
    return Response(ASSETS[name].read_bytes(), media_type=media_type)


@router.get("/ui/runs")
async def runs_view(client: Reader, limit: Annotated[int, Query(ge=1)] = 12) -> Response:
    return HTMLResponse(str(run_list(await client.runs(limit + 1), limit)))


@router.get("/ui/runs/{run}/{view}")
async def run_view(
    request: Request, client: Reader, run: RunId, view: str, at: int | None = None
) -> Response:
    result = await client.show(run, at)
    return HTMLResponse(
        str(frame(await load_scene(client, result, view, dict(request.query_params))))
    )


@router.get("/ui/runs/{run}/sources/{source_id}")
async def source_view(
    client: Reader, run: RunId, source_id: SourceId, start: int = 0, end: int = 0
) -> Response:
    return HTMLResponse(str(reader(await show_source(client, run, source_id), start, end)))
