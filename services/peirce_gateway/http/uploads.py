"""Bodies that hold files: JSON with the files inline, or a multipart form with the same names."""

import json
from typing import Any, TypeVar

from fastapi import HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import FormData, UploadFile

from peirce_contracts.errors import UsageError
from peirce_gateway.http.bodies import MOST_FILES, Job, NewSources, Review
from peirce_gateway.inline import InlineFile

T = TypeVar("T")

JOB: TypeAdapter[Job] = TypeAdapter(Job)
NEW_SOURCES = TypeAdapter(NewSources)
REVIEW = TypeAdapter(Review)
JSON, FORM = "application/json", "multipart/form-data"
REPEATED = ("sources", "requirements", "own_hypotheses")


async def read_body(request: Request, kind: TypeAdapter[T]) -> T:
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        if media_type == JSON:
            return kind.validate_json(await request.body())
        if media_type == FORM:
            async with request.form(max_files=MOST_FILES) as form:
                return kind.validate_python(await _fields(form), strict=False)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    raise HTTPException(415, f"Send the body as {JSON} or {FORM}.")


async def _fields(form: FormData) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    settings = {}
    for name, value in form.multi_items():
        if name == "set":
            if not isinstance(value, str) or "=" not in value:
                raise UsageError("`set` takes NAME=VALUE.")
            setting, _, text = value.partition("=")
            settings[setting.strip()] = text
        elif name in REPEATED:
            fields.setdefault(name, []).append(await _value(name, value))
        else:
            fields[name] = await _value(name, value)
    return fields | {"settings": settings} if settings else fields


async def _value(name: str, value: str | UploadFile) -> Any:
    if isinstance(value, str):
        if name == "sources":
            raise UsageError("`sources` takes files, as in curl -F sources=@paper.pdf.")
        return value
    data = await value.read()
    if name != "hypotheses":
        return InlineFile.of(value.filename or name, data)
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"`hypotheses` is not JSON: {error}.") from None


_FILE = {"type": "string", "format": "binary"}
_FILES = {"type": "array", "items": _FILE}
_TEXTS = ("hypothesis", "question", "topic", "background", "model", "search")
_JOB_FORM = {
    "job": {"enum": ["verify", "discover", "integrate", "synthesize"]},
    **{name: {"type": "string"} for name in _TEXTS},
    "sources": _FILES,
    "theses": _FILE,
    "manifest": _FILE,
    "hypotheses": {"description": "For discover, how many. For integrate, the JSON file."},
    "refine": {"type": "integer"},
    "budget": {"type": "number"},
    "set": {"type": "array", "items": {"type": "string"}, "description": "NAME=VALUE, repeated."},
}
SCHEMAS: dict[str, Any] = {}
"""What the bodies below refer to, for the OpenAPI document's components."""


def _documented(kind: TypeAdapter[Any], form: dict[str, Any], required: str) -> dict[str, Any]:
    schema = kind.json_schema(ref_template="#/components/schemas/{model}")
    SCHEMAS.update(schema.pop("$defs", {}))
    as_form = {"type": "object", "properties": form, "required": [required]}
    content = {JSON: {"schema": schema}, FORM: {"schema": as_form}}
    return {"requestBody": {"required": True, "content": content}}


JOB_BODY = _documented(JOB, _JOB_FORM, "job")
SOURCES_BODY = _documented(NEW_SOURCES, {"sources": _FILES}, "sources")
REVIEW_BODY = _documented(REVIEW, {"decisions": _FILE, "reason": {"type": "string"}}, "decisions")
