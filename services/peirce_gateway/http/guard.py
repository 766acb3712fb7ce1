"""What every request passes before any of its body is read."""

import math

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from peirce_gateway.http.policy import Policy
from peirce_gateway.http.problems import problem
from peirce_gateway.http.rate_limit import RateLimit

PROBES = ("/healthz", "/readyz")
"""An orchestrator sends these with no token, to whatever address it gave the container."""
PUBLIC = ("/", "/openapi.json")
ASSETS = "/assets/"
"""The page's shell holds no data, and must load before its user can type a token."""

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # An erased source must not live on in a cache.
    "Cache-Control": "no-store",
}


class Guard:
    """Checks Host, Origin, rate, token and size. Routes find the caller in `request.state`."""

    def __init__(self, app: ASGIApp, policy: Policy) -> None:
        self._app = app
        self._policy = policy
        self._rate = RateLimit(policy.rate)
        self._too_large = (
            f"The request is over the limit of {policy.max_bytes / 2**20:.4g} MB. Send the sources "
            "in several requests, or raise PEIRCE_MAX_UPLOAD_MB on the server."
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._policy.max_bytes:
                raise HTTPException(413, self._too_large)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = None if scope["path"] in PROBES else self._refusal(scope)
        await (refusal or self._app)(scope, counted, with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._policy.allows_host(host):
            hint = "To serve under that name, list it in PEIRCE_ALLOWED_HOSTS."
            return problem(421, f"This server does not answer to the host {host!r}. {hint}")
        if origin is not None and not self._policy.allows_origin(origin, host):
            return problem(403, f"A page from {origin!r} may not call this server.")
        caller = self._policy.tokens.caller(headers.get("authorization"))
        address = (scope.get("client") or ("",))[0]
        if delay := self._rate.delay(f"token {caller.name}" if caller else f"address {address}"):
            detail = f"The limit is {self._policy.rate:g} requests a minute."
            return problem(429, detail, {"Retry-After": str(math.ceil(delay))})
        if caller is None and scope["path"] not in PUBLIC and not scope["path"].startswith(ASSETS):
            detail = "Send a valid token in the header `Authorization: Bearer SECRET`."
            return problem(401, detail, {"WWW-Authenticate": "Bearer"})
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > self._policy.max_bytes:
            return problem(413, self._too_large)
        scope["state"] = {**scope.get("state", {}), "caller": caller}
        return None
