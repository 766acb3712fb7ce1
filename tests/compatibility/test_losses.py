"""The checker of the interfaces finds each kind of loss, and lets additions pass."""

from collections.abc import Sequence
from typing import Annotated, Literal

import click
import pytest
from pydantic import Field, create_model

from tests.compatibility.losses import python_losses, schema_losses
from tests.compatibility.python_api import entries
from tests.compatibility.snapshot import command, unworded


def schema(part="Part", size=int, **changes):
    inner = create_model(part, __doc__=f"A {part}.", size=(size, ...), parts=(list[part], []))
    fields = {
        "title": (str, ...),
        "label": (Literal["a", "b"], "a"),
        "limit": (Annotated[int, Field(le=10)] | None, None),
        "parts": (list[inner] | None, None),
    }
    kept = {name: field for name, field in (fields | changes).items() if field}
    return create_model("Thing", **kept).model_json_schema()


def losses(side, changed):
    return schema_losses(*({"it": {side: unworded(one)}} for one in (schema(), changed)))


@pytest.mark.parametrize("side", ["accepts", "returns"])
@pytest.mark.parametrize(
    ("changed", "loss"),
    [
        (schema(title=None), "title was removed"),
        (schema(title=(int, ...)), "title changed type"),
        (schema(label=(Literal["a"], "a")), "label changed values"),
        (schema(label=(Literal["a", "b", "c"], "a")), "label changed values"),
        (schema(size=str), "parts[].size changed type"),
    ],
)
def test_a_field_that_is_removed_or_retyped_is_a_loss(side, changed, loss):
    (found,) = losses(side, changed)
    assert found.startswith(f"it {side}.{loss}")


@pytest.mark.parametrize("side", ["accepts", "returns"])
@pytest.mark.parametrize("changed", [schema(extra=(int, 0)), schema(part="Renamed")])
def test_an_optional_field_or_a_renamed_class_is_no_loss(side, changed):
    assert losses(side, changed) == []


@pytest.mark.parametrize(
    ("changed", "harmed", "unharmed"),
    [
        (schema(extra=(int, ...)), "accepts", "returns"),
        (schema(limit=(Annotated[int, Field(le=5)] | None, None)), "accepts", "returns"),
        (schema(parts=(None, None)), "accepts", "returns"),
        (schema(title=(str | None, None)), "returns", "accepts"),
        (schema(label=(str, "a")), "returns", "accepts"),
        (schema(size=float), "returns", "accepts"),
    ],
)
def test_input_may_only_widen_and_output_may_only_narrow(changed, harmed, unharmed):
    assert (len(losses(harmed, changed)), losses(unharmed, changed)) == (1, [])


def test_a_command_may_gain_flags_and_lose_none():
    def described(*parameters):
        return {"show": command(click.Command("show", params=[click.Argument(["a"]), *parameters]))}

    old = described(click.Option(["-o", "--output"]))
    more = described(click.Option(["--at"]), click.Option(["-o", "--output"], multiple=True))
    assert schema_losses(old, more) == []
    assert schema_losses(old, described(click.Option(["--output"]), click.Argument(["b"]))) == [
        "show accepts.-o was removed",
        "show accepts.argument 2 is now required",
    ]
    assert schema_losses(old, {}) == ["show was removed"]


def released(run: str, ids: list[str] = (), *, wait: bool = True) -> Sequence[str]: ...
def wider(run: str | None = None, ids: Sequence[str] = (), wait: bool = True, at=0) -> list: ...
def renamed(run: str, names: list[str] = (), *, wait: bool = True) -> Sequence[str]: ...
def moved(run: str, at=0, ids: list[str] = (), *, wait: bool = True) -> Sequence[str]: ...
def retyped(run: int, ids: list[str] = (), *, wait: bool = True) -> Sequence[str]: ...
def demanding(run: str, ids: list[str] = (), *, wait: bool) -> Sequence[str]: ...
def optional(run: str, ids: list[str] = (), *, wait: bool = True) -> list | None: ...
async def awaited(run: str, ids: list[str] = (), *, wait: bool = True) -> Sequence[str]: ...


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        (wider, []),
        (renamed, ["f lost the parameter ids"]),
        (moved, ["f takes ids in another place"]),
        (retyped, ["f takes run as ['int'], not ['str']"]),
        (demanding, ["f now requires wait"]),
        (optional, ["f returns ['None', 'list'], not ['collections.abc.Sequence']"]),
        (awaited, ["f changed whether it is awaited"]),
    ],
)
def test_every_call_of_a_function_must_still_work(changed, expected):
    assert python_losses(dict(entries("f", released)), dict(entries("f", changed))) == expected


def test_a_method_counts_whether_or_not_it_is_inherited():
    class Mixin:
        def show(self, run): ...

    class Old(Mixin):
        def cancel(self, run): ...

    class New:
        def cancel(self, run): ...

    assert python_losses(dict(entries("C", Old)), dict(entries("C", New))) == ["C.show was removed"]
