"""Every error as problem details (RFC 9457)."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match

from peirce_contracts.errors import (
    IntegrityError,
    NewerFormatError,
    NotFoundError,
    PeirceError,
    UsageError,
)
from peirce_contracts.model import Model

MEDIA_TYPE = "application/problem+json"
NAMED_FAULTS = 5
_STATUSES = ((NotFoundError, 404), (UsageError, 422), (IntegrityError | NewerFormatError, 409))


class Problem(Model):
    """An error. `detail` names the cause."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    valid = detail.encode(errors="replace").decode()
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=valid)
    return Response(body.model_dump_json(), status, headers, MEDIA_TYPE)


def answer_with_problems(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        headers = {"Allow": _allowed(request)} if error.status_code == 405 else error.headers
        return problem(error.status_code, error.detail, headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        faults = [
            f"{'.'.join(map(str, fault['loc'])) or 'body'}: {fault['msg']}"
            for fault in error.errors()[:NAMED_FAULTS]
        ]
        return problem(422, f"{'; '.join(faults)}.")

    @app.exception_handler(PeirceError)
    async def failed(request: Request, error: PeirceError) -> Response:
        status = next((status for kind, status in _STATUSES if isinstance(error, kind)), 503)
        return problem(status, str(error))

    @app.exception_handler(ClientDisconnect)
    async def abandoned(request: Request, error: ClientDisconnect) -> Response:
        return problem(400, "The request was cut short.")

    @app.exception_handler(Exception)
    async def crashed(request: Request, error: Exception) -> Response:
        return problem(500, "The server failed. Its log has the cause.")


def _allowed(request: Request) -> str:
    """The router names only the methods of the first route that has the path."""
    return ", ".join(
        method
        for method in ("GET", "POST", "DELETE")
        if any(
            route.matches({**request.scope, "method": method})[0] is Match.FULL
            for route in request.app.router.routes
        )
    )
