"""Replies that fit a model's context, however large the run."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, Field

from peirce_contracts.model import Model

S = TypeVar("S")

PAGE_CHARACTERS = 12_000


class Paged(Model):
    total: int
    next_offset: int | None = Field(description="Pass it as `offset` for more. Null at the end.")


def page(
    name: str,
    items: Sequence[S],
    offset: int,
    limit: int,
    shape: Callable[[S], Any] = lambda item: item,
) -> dict[str, Any]:
    """The fields of `Paged`, and under `name` the items that fit: at least one, if any is left."""
    shaped: list[BaseModel] = []
    size = 0
    for item in map(shape, items[offset : offset + limit]):
        size += len(item.model_dump_json())
        if shaped and size > PAGE_CHARACTERS:
            break
        shaped.append(item)
    end = offset + len(shaped)
    return {name: shaped, "total": len(items), "next_offset": end if end < len(items) else None}


def clipped(text: str | None, width: int = 300) -> str | None:
    """For titles and messages. A quote is never cut, since it must stay verbatim."""
    return text if text is None or len(text) <= width else f"{text[:width]}…"
