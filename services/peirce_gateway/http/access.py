"""A route gets its client only by naming the rights that it needs."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import HTTPException, Request, Security
from fastapi.security import HTTPBearer

from peirce import Client
from peirce_gateway.http.tokens import Caller, Right

# The guard has checked the token already. This puts the scheme into the OpenAPI document.
_BEARER = HTTPBearer(
    auto_error=False,
    scheme_name="bearer",
    description="A secret from PEIRCE_TOKENS. A server with no tokens is on loopback, and open.",
)


def _client_with(*rights: Right) -> Callable[..., Awaitable[Client]]:
    async def client(
        request: Request, _: Annotated[object, Security(_BEARER, scopes=rights)]
    ) -> Client:
        caller: Caller = request.state.caller
        if refusal := caller.refusal(*rights):
            raise HTTPException(403, refusal)
        shared: Client = request.app.state.client
        return shared.acting_as(caller.name) if caller.name else shared

    return client


Reader = Annotated[Client, Security(_client_with("read"))]
Runner = Annotated[Client, Security(_client_with("run"))]
Editor = Annotated[Client, Security(_client_with("read", "run"))]
"""For a command that changes a run and answers with its result."""
Eraser = Annotated[Client, Security(_client_with("erase"))]
