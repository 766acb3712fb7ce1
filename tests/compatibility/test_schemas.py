"""Stored events and outside consumers must survive every change to the contracts."""

import json
from typing import Literal

import pytest
from pydantic import create_model

from peirce_contracts.errors import NewerFormatError
from peirce_contracts.event import EVENT_TYPES, Event, UnknownEvent, build_event, upcaster
from peirce_contracts.events.runs import Note
from peirce_runtime.log.folding import fold
from peirce_runtime.log.journal import Author
from peirce_runtime.state import State
from peirce_runtime.system import embedded
from tests.compatibility.asyncapi import asyncapi
from tests.compatibility.schemas import incompatibilities, schemas, write
from tests.paths import ROOT

FOLDER = ROOT / "contracts" / "schemas"


def test_the_committed_schemas_are_current_and_compatible():
    for name, schema in (schemas() | {"asyncapi.json": asyncapi()}).items():
        committed = json.loads((FOLDER / name).read_text())
        if name != "asyncapi.json":
            assert incompatibilities(committed, schema) == [], f"{name} needs a new version"
        assert committed == schema, f"{name} is out of date: run `make schemas`"


def test_every_version_ever_published_can_still_be_read():
    from peirce_contracts.event import _UPCASTERS

    for path in (FOLDER / "events").iterdir():
        name, _, version = path.stem.rpartition(".v")
        for step in range(int(version), EVENT_TYPES[name].version):
            assert (name, step) in _UPCASTERS, f"{name} has no upcaster from version {step}"


def schema(inner=int, **fields):
    part = create_model("Part", size=(inner, ...))
    base = {"count": (int, ...), "label": (Literal["a", "b"], "a"), "parts": (list[part], ...)}
    kept = {name: field for name, field in (base | fields).items() if field}
    return create_model("Thing", **kept).model_json_schema()


def test_an_optional_field_may_be_added():
    assert incompatibilities(schema(), schema(extra=(str | None, None))) == []


@pytest.mark.parametrize(
    ("changed", "named"),
    [
        (schema(extra=(str, ...)), "extra"),
        (schema(count=None), "count"),
        (schema(count=(str, ...)), "count"),
        (schema(label=(Literal["a", "c"], "a")), "label"),
        (schema(label=(Literal["a", "b"], "b")), "label"),
        (schema(inner=float), "parts.size"),
    ],
)
def test_any_other_change_is_incompatible(changed, named):
    assert named in incompatibilities(schema(), changed)[0]


def test_an_incompatible_schema_is_not_written(tmp_path):
    assert write(tmp_path) == []
    path = tmp_path / "events" / "peirce.run.completed.v1.json"
    before = path.read_text().replace('"job"', '"old_name"')
    path.write_text(before)
    assert any("old_name was removed" in problem for problem in write(tmp_path))
    assert path.read_text() == before


async def test_an_old_event_is_upcast_on_reading_and_the_log_stays_as_it_was():
    class First(Event):
        type = "peirce.sample.weighed"
        grams: int
        content: Note | None = None

    async with embedded(services=[]) as system:
        event = First(grams=2, content=Note(text="kept"))
        await system.journal.commit("r", "k", lambda state: [event], Author("test"))
        stored = await system.store.read("r")

        class Second(Event):
            type = "peirce.sample.weighed"
            version = 2
            milligrams: int
            content: Note | None = None

        @upcaster("peirce.sample.weighed", from_version=1)
        def to_milligrams(fields):
            return fields | {"milligrams": fields["grams"] * 1000}

        state = await fold(system.store, State("r"))
        assert state.last(Second).event == Second(milligrams=2000, content=Note(text="kept"))
        assert await system.store.read("r") == stored
    del EVENT_TYPES["peirce.sample.weighed"]


def test_unknown_types_and_fields_are_passed_over_and_a_newer_version_is_refused():
    assert isinstance(build_event("peirce.future.arrived", 1, {"x": 1}), UnknownEvent)
    assert build_event("peirce.stage.finished", 1, {"stage": "s", "new": 1}).stage == "s"
    with pytest.raises(NewerFormatError, match="Upgrade"):
        build_event("peirce.stage.finished", 2, {"stage": "s"})
