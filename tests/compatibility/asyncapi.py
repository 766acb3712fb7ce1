"""The AsyncAPI 3 document of everything that is published, from the registry of event types."""

import inspect
import json
import re
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

import peirce_contracts.events  # noqa: F401  Registers every event type.
from peirce_contracts.dead_letter import DeadLetter
from peirce_contracts.envelope import Envelope
from peirce_contracts.event import EVENT_TYPES, Event

Schema = dict[str, Any]

_SCHEMAS = "#/components/schemas/"
_ABOUT = (
    "Events are in the JetStream stream PEIRCE, as CloudEvents 1.0 envelopes that hold ids, labels "
    "and numbers, and no text of a source. Delivery is at least once, and `seq` gives the order "
    "within a run. Ignore types and fields that you don't know. An envelope that is too large for "
    "the server is published with an empty body, and must be read from the log."
)
_HEADERS = {
    "type": "object",
    "required": ["Nats-Msg-Id", "Peirce-Run", "Peirce-Seq"],
    "properties": {
        name: {"type": "string", "description": description}
        for name, description in {
            "Nats-Msg-Id": "The stream drops a repeat of it within its duplicate window.",
            "Peirce-Run": "The run's id, percent-encoded.",
            "Peirce-Seq": "The event's place in its run.",
            "traceparent": "The W3C trace context of the task that wrote the event.",
        }.items()
    },
}


def asyncapi() -> Schema:
    kinds = [
        kind
        for _, kind in sorted(EVENT_TYPES.items())
        if kind.__module__.startswith("peirce_contracts.")
    ]
    models: list[type[BaseModel]] = [Envelope, DeadLetter, *kinds]
    keyed, shared = models_json_schema(
        [(model, "validation") for model in models], ref_template=_SCHEMAS + "{model}"
    )
    references, definitions = {model: found for (model, _), found in keyed.items()}, shared["$defs"]
    for kind in kinds:
        definitions[references[kind]["$ref"].removeprefix(_SCHEMAS)]["properties"].pop("content", 0)
    channels = {kind.type: _channel(kind, references) for kind in kinds}
    channels["dead-letters"] = {
        "address": "peirce-dead.{service}.{about}",
        "description": "Work that a service gave up on, in the stream PEIRCE_DEAD.",
        "parameters": {
            "service": {"description": "The service's name."},
            "about": {"description": "A hash of the run's id."},
        },
        "messages": {"DeadLetter": {"payload": references[DeadLetter]}},
    }
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Peirce events", "version": "1", "description": _ABOUT},
        "defaultContentType": "application/json",
        "servers": {"nats": {"host": "localhost:4222", "protocol": "nats"}},
        "channels": channels,
        "operations": {
            name: {"action": "send", "channel": {"$ref": f"#/channels/{name}"}} for name in channels
        },
        "components": {"schemas": {"Headers": _HEADERS, **_used(channels, definitions)}},
    }


def _channel(kind: type[Event], references: dict[Any, Schema]) -> Schema:
    own = {
        "type": {"const": kind.type},
        "schemaversion": {"const": kind.version},
        "data": references[kind],
    }
    message = {
        "name": kind.type,
        "contentType": "application/cloudevents+json",
        "headers": {"$ref": f"{_SCHEMAS}Headers"},
        "correlationId": {"location": "$message.header#/Peirce-Run"},
        "payload": {"allOf": [references[Envelope], {"type": "object", "properties": own}]},
    }
    about = {"description": inspect.cleandoc(kind.__doc__)} if kind.__doc__ else {}
    return {"address": kind.type, **about, "messages": {kind.__name__: message}}


def _used(start: Schema, definitions: Schema) -> Schema:
    """The definitions that `start` leads to. Those of content are left behind."""
    used: Schema = {}
    waiting = [start]
    while waiting:
        for name in re.findall(rf'"{_SCHEMAS}([^"]+)"', json.dumps(waiting.pop())):
            if name in definitions and name not in used:
                used[name] = definitions[name]
                waiting.append(used[name])
    return dict(sorted(used.items()))
