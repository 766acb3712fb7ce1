"""A reply model as the JSON Schema that is sent to a server."""

from functools import cache
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]


@cache
def flat_schema(model: type[BaseModel]) -> Schema:
    """The model's schema with its references written out. Callers must not change it."""
    root = model.model_json_schema()
    definitions = root.pop("$defs", {})

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return [inline(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            target = definitions[node["$ref"].rpartition("/")[2]]
            return inline({**target, **{k: v for k, v in node.items() if k != "$ref"}})
        return {key: inline(value) for key, value in node.items()}

    flat: Schema = inline(root)
    return flat


def wire_schema(model: type[BaseModel]) -> Schema:
    """Closed objects with every property required, which all servers can enforce."""
    return {"title": model.__name__, **_strict(flat_schema(model))}


def _strict(schema: Schema) -> Schema:
    strict = {k: v for k, v in schema.items() if k not in ("title", "default", "synonyms")}
    if "properties" in strict:
        strict["properties"] = {k: _strict(v) for k, v in strict["properties"].items()}
        strict["required"] = list(strict["properties"])
        strict["additionalProperties"] = False
    elif strict.get("type") == "object":
        raise TypeError("a reply model can't hold a dict, which servers leave empty; use a list")
    if "items" in strict:
        strict["items"] = _strict(strict["items"])
    if "anyOf" in strict:
        strict["anyOf"] = [_strict(option) for option in strict["anyOf"]]
    # Servers enforce an enum, but not numeric bounds.
    bounded = strict.get("type") == "integer" and {"minimum", "maximum"} <= strict.keys()
    if bounded and strict["maximum"] - strict["minimum"] <= 10:
        strict["enum"] = list(range(strict.pop("minimum"), strict.pop("maximum") + 1))
    return strict
