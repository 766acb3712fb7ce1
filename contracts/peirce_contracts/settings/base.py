"""Settings that every job has."""

import re
from collections.abc import Mapping
from typing import Any, Self, cast

from pydantic import ConfigDict, Field, ValidationError, field_validator

from peirce_contracts.model import Model

Value = bool | int | float | str | None

ENGINES = ("openalex", "europepmc", "pubmed", "arxiv", "semanticscholar")


def engine_names(text: str) -> list[str]:
    """The literature engines in a list such as "PubMed, europe-pmc", or in "all"."""
    names = [re.sub(r"[\W_]", "", name.lower()) for name in text.split(",")]
    for name in filter(None, names):
        if name not in (*ENGINES, "all"):
            raise ValueError(f"the engines are {', '.join(ENGINES)} and all; {name!r} is none")
    return [engine for engine in ENGINES if engine in names or "all" in names]


class Settings(Model):
    """A group of a run's settings. Names are flat, and unique across groups."""

    model_config = ConfigDict(allow_inf_nan=False)

    @classmethod
    def recorded(cls, values: Mapping[str, Any]) -> Self:
        """As a run holds them. A value that only a newer version would accept is passed on."""
        try:
            return cls.model_validate(values)
        except ValidationError:
            return cast(Self, cls.model_construct(**values))


class RunSettings(Settings):
    model: str = Field("local", description="`local`, `claude-…` or `openai:NAME`.")
    budget: float | None = Field(None, ge=0, description="The most that a run may cost, in USD.")
    deadline: float | None = Field(
        None, gt=0, description="Seconds after its latest input at which a run fails, resumably."
    )
    concurrency: int = Field(
        8, ge=1, le=256, description="Tasks that one service works on at once for the run."
    )
    search: str = Field("", description="Literature engines to ask, separated by commas.")
    search_queries: int = Field(
        4, ge=2, le=20, multiple_of=2, description="Queries to plan; half look for refutation."
    )
    search_results: int = Field(20, ge=1, le=1000, description="Papers a query takes per engine.")
    search_full_texts: int = Field(
        3, ge=0, le=1000, description="Open-access full texts a query takes from Europe PMC."
    )
    search_checks: int = Field(
        2000, ge=0, description="New DOIs to check for retraction, when searching."
    )
    exclude: str = Field("", description="Ids of sources to leave out, separated by commas.")

    @property
    def engines(self) -> list[str]:
        return list(filter(None, self.search.split(",")))

    @field_validator("search")
    @classmethod
    def _known_engines(cls, text: str) -> str:
        return ",".join(engine_names(text))

    @field_validator("exclude")
    @classmethod
    def _source_ids(cls, text: str) -> str:
        ids = text.replace(",", " ").lower().split()
        if not all(re.fullmatch("[0-9a-f]{20}", one) for one in ids):
            raise ValueError("it takes source ids, which `peirce sources --json` shows")
        return ",".join(sorted(set(ids)))


def engine_of(model: str) -> str:
    """`local`, `claude` or `openai`; or for a model from a newer version, the start of its name."""
    return "claude" if model.startswith("claude-") else model.partition(":")[0]
