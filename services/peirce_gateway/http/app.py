"""Puts the routes together behind the guard."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import JSONResponse
from mcp.server.transport_security import TransportSecuritySettings

from peirce import Client
from peirce_gateway.http import audit, events, new_runs, runs
from peirce_gateway.http.guard import Guard
from peirce_gateway.http.openapi import PROBLEMS, DocumentedApp
from peirce_gateway.http.policy import Policy
from peirce_gateway.http.problems import answer_with_problems, problem
from peirce_gateway.mcp.server import create_server
from peirce_gateway.web import routes as page

MCP_PATH = "/mcp"
READY_SECONDS = 3

probes = APIRouter(include_in_schema=False)


@probes.get("/healthz")
async def live() -> Response:
    return JSONResponse({"status": "live"})


@probes.get("/readyz")
async def ready(request: Request) -> Response:
    try:
        await asyncio.wait_for(request.app.state.client.ping(), READY_SECONDS)
    except Exception:  # Each driver has its own errors, and their text may hold a server's URL.
        return problem(503, "The log or the bus can't be reached.")
    return JSONResponse({"status": "ready"})


def create_app(client: Client, policy: Policy, *, only_mcp: bool = False) -> FastAPI:
    tools = create_server(client, remote=True)
    # With no sessions, any replica can answer any request. The guard checks Host and Origin.
    transport = tools.streamable_http_app(
        streamable_http_path=MCP_PATH,
        stateless_http=True,
        max_request_body_size=policy.max_bytes,
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with tools.session_manager.run():
            yield

    app = DocumentedApp(
        title="Peirce",
        summary="Conclusions that a researcher can trust and an auditor can replay.",
        version=version("peirce"),
        lifespan=lifespan,
        openapi_url=None if only_mcp else "/openapi.json",
        # FastAPI's two viewers load their scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.client = client
    app.add_middleware(Guard, policy=policy)
    answer_with_problems(app)
    app.include_router(probes)
    app.router.routes.extend(transport.routes)
    if not only_mcp:
        for module in (new_runs, runs, events, audit):
            app.include_router(module.router, prefix="/v1", responses=PROBLEMS)
        app.include_router(page.router)
    return app
