"""What FastAPI can't infer for the OpenAPI document: the errors, and bodies read by hand."""

from typing import Any

from fastapi import FastAPI

from peirce_gateway.http.problems import MEDIA_TYPE, Problem
from peirce_gateway.http.uploads import SCHEMAS

_CAUSES = {
    400: "The body can't be parsed.",
    401: "The token is missing or unknown.",
    403: "The token lacks a right, or the Origin is another site's.",
    404: "There is no such run, source or edge.",
    409: "The key was used for another request, or the run's log is damaged or too new.",
    413: "The body is too large.",
    415: "The body is of another media type.",
    421: "The server does not answer to this Host.",
    422: "The input can't be used. `detail` says why.",
    429: "Too many requests. `Retry-After` gives the seconds to wait.",
    503: "The log, the bus or a model is unavailable.",
}
PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {
        "description": cause,
        "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
    }
    for status, cause in _CAUSES.items()
}


class DocumentedApp(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        document["components"]["schemas"] |= SCHEMAS | {"Problem": Problem.model_json_schema()}
        return document
