"""JSON Schemas of the events, and the rule for which changes to them are compatible.

Run as a module, it writes them into the folder given.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import peirce_contracts.events  # noqa: F401  Registers every event type.
from peirce_contracts.envelope import Envelope
from peirce_contracts.event import EVENT_TYPES

Schema = dict[str, Any]

_WORDING = ("title", "description", "examples", "$defs")
_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def schemas() -> dict[str, Schema]:
    """Every schema, by file name. An event's describes its `data`, and any `content`."""
    found = {"envelope.json": _DIALECT | Envelope.model_json_schema()}
    for name, kind in sorted(EVENT_TYPES.items()):
        if kind.__module__.startswith("peirce_contracts."):
            found[f"events/{name}.v{kind.version}.json"] = _DIALECT | kind.model_json_schema()
    return found


def incompatibilities(old: Schema, new: Schema) -> list[str]:
    """Why a stored event or an existing consumer would break. Only optional fields may be added."""
    return list(_compare(old, new, old, new, "", frozenset()))


def _compare(
    old: Any, new: Any, old_root: Schema, new_root: Schema, path: str, seen: frozenset[str]
) -> Iterator[str]:
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for before, after in zip(old, new, strict=True):
            yield from _compare(before, after, old_root, new_root, path, seen)
        return
    if not (isinstance(old, dict) and isinstance(new, dict)):
        if old != new:
            yield f"{path or 'the event'} changed from {old} to {new}"
        return
    if old.get("$ref") in seen:
        return
    seen |= {old["$ref"]} if "$ref" in old else set()
    old, new = _resolved(old, old_root), _resolved(new, new_root)
    for name in sorted(set(old.get("required", ())) ^ set(new.get("required", ()))):
        yield f"{path}.{name} changed whether it is required"
    for name, before in old.get("properties", {}).items():
        if name in new.get("properties", {}):
            after = new["properties"][name]
            yield from _compare(before, after, old_root, new_root, f"{path}.{name}", seen)
        else:
            yield f"{path}.{name} was removed"
    for word in sorted((old.keys() | new.keys()) - {*_WORDING, "required", "properties"}):
        if word == "default" and isinstance(old.get(word), dict):
            continue
        yield from _compare(old.get(word), new.get(word), old_root, new_root, path, seen)


def _resolved(schema: Schema, root: Schema) -> Schema:
    if "$ref" not in schema:
        return schema
    target: Schema = root["$defs"][schema["$ref"].rpartition("/")[2]]
    return target | {word: value for word, value in schema.items() if word != "$ref"}


def write(folder: Path) -> list[str]:
    """Writes nothing if a change is incompatible, and returns the reasons."""
    from tests.compatibility.asyncapi import asyncapi

    wanted = schemas()
    problems = [
        f"{name}: {problem}"
        for name, schema in wanted.items()
        if (folder / name).exists()
        for problem in incompatibilities(json.loads((folder / name).read_text()), schema)
    ]
    for name, schema in () if problems else (wanted | {"asyncapi.json": asyncapi()}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(schema, indent=2) + "\n")
    return problems


if __name__ == "__main__":
    if found_problems := write(Path(sys.argv[1])):
        sys.exit("\n".join([*found_problems, "Raise the event's version, and add an upcaster."]))
