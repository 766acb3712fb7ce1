"""Read a model's reply, mending only drift that can't change what it says."""

import json
import math
import re
from typing import Any

from pydantic import BaseModel, ValidationError

from peirce_models.remote.synonyms import member
from peirce_models.schema import Schema, flat_schema

_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+")|,(?=\s*[}\]])', re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_THOUGHT = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)


class InvalidReplyError(ValueError):
    """The message names fields and rules, never values, which may hold a source's text."""


def read_reply(text: str, model: type[BaseModel]) -> BaseModel:
    schema = flat_schema(model)
    value = _mend(_unwrap(_parse(text), schema), schema)
    if not isinstance(value, dict) or not value:
        raise InvalidReplyError("it is not an object with the fields of the schema")
    try:
        return model.model_validate(value)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
        raise InvalidReplyError("; ".join(faults)) from None


def _parse(text: str) -> Any:
    text = text.lstrip("\ufeff").strip()
    if not text.startswith(("{", "[", "```")):
        # Some chat templates open the tag themselves, so only its end is certain.
        thought = _THOUGHT.search(text)
        if thought and not _inside_json(text, thought):
            text = text[thought.end() :]
        elif re.match(r"<(?:think|reasoning)", text, re.IGNORECASE):
            raise InvalidReplyError("it ended before its answer began")
    opening = re.search(r'\{|\[(?=\s*[{"\]])', text)
    if not opening:
        raise InvalidReplyError("it holds no JSON object")
    # Only the first bracket is tried: a later one could be a whole part of a cut-off reply.
    body = _STRING_OR_LAST_COMMA.sub(lambda found: found[1] or "", text[opening.start() :])
    try:
        value, end = json.JSONDecoder(strict=False).raw_decode(body)
    except (ValueError, RecursionError):
        raise InvalidReplyError("its JSON is incomplete or malformed") from None
    if re.search(r'\{\s*"', body[end:]):
        raise InvalidReplyError("it holds more than one JSON object")
    return value


def _inside_json(text: str, tag: re.Match[str]) -> bool:
    """Whether the tag is only quoted by an answer that began before it."""
    start = text.find("{", 0, tag.start())
    try:
        return start >= 0 and json.JSONDecoder().raw_decode(text, start)[1] > tag.end()
    except (ValueError, RecursionError):
        return False


def _unwrap(value: Any, schema: Schema) -> Any:
    """Undo an envelope around the object, or put back the one around a lone list."""
    fields = schema["properties"]
    if isinstance(value, list):
        if [field.get("type") for field in fields.values()] == ["array"]:
            return dict.fromkeys(fields, value)
        return value[0] if len(value) == 1 else value
    if len(value) == 1 and _squash(next(iter(value))) not in map(_squash, fields):
        return next(iter(value.values()))
    return value


def _mend(value: Any, schema: Schema) -> Any:
    if "anyOf" in schema:
        options = [option for option in schema["anyOf"] if option.get("type") != "null"]
        if value is None or len(options) != 1:
            return value
        return _mend(value, {"synonyms": schema.get("synonyms", {}), **options[0]})
    kind = schema.get("type")
    if kind == "object" and isinstance(value, dict):
        return _mend_object(value, schema)
    if kind == "array":
        items = value if isinstance(value, list) else [] if value in (None, "") else [value]
        inner = {"synonyms": schema.get("synonyms", {}), **schema.get("items", {})}
        return [_mend(item, inner) for item in items[: schema.get("maxItems")]]
    if kind in ("integer", "number"):
        return _mend_number(value, schema)
    if kind == "string" and isinstance(value, int) and not isinstance(value, bool):
        value = str(value)
    if not isinstance(value, str):
        return value
    if "enum" in schema:
        return member(value, schema["enum"], schema.get("synonyms", {})) or value
    return _CONTROL.sub("", value).strip()


def _mend_object(value: dict[str, Any], schema: Schema) -> dict[str, Any]:
    given = {_squash(key): item for key, item in value.items()}
    mended = {}
    for name, field in schema["properties"].items():
        if _squash(name) not in given:
            continue
        item = value.get(name, given[_squash(name)])
        if item is not None or name in schema.get("required", ()) or "anyOf" in field:
            mended[name] = _mend(item, field)
    return mended


def _mend_number(value: Any, schema: Schema) -> Any:
    """A number out of range is left to fail: nobody knows what scale the model had in mind."""
    if isinstance(value, bool):
        return str(value)
    if isinstance(value, str):
        percent = value.strip().endswith("%") and schema.get("maximum") == 1
        try:
            value = float(value.strip()[:-1]) / 100 if percent else float(value)
        except ValueError:
            return value
    if not isinstance(value, float):
        return value
    if not math.isfinite(value):
        return "not a number"
    return math.floor(value + 0.5) if schema["type"] == "integer" else value


def _squash(key: str) -> str:
    return re.sub(r"[\W_]", "", key).lower()
