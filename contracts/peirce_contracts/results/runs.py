"""The fields of every result."""

from typing import Literal

from pydantic import Field, JsonValue

from peirce_contracts.documents import Extent, Standing
from peirce_contracts.model import Model
from peirce_contracts.settings.base import Value

Status = Literal["running", "completed", "failed", "cancelled"]
SourceStatus = Literal["read", "duplicate", "failed", "retracted", "erased"]


class SourceRow(Model):
    """One record that was found, whatever became of it."""

    id: str
    key: str
    path: str | None = None
    title: str | None = None
    abstract: str | None = None
    doi: str | None = None
    year: int | None = None
    text: Extent | None = None
    status: SourceStatus
    reason: str | None = None
    authors: list[str] = Field(default_factory=list)
    venue: str | None = None
    standing: Standing = "unchecked"
    pmid: str | None = None
    arxiv_id: str | None = None
    url: str | None = None
    duplicate_of: str | None = None


class SourceList(Model):
    """What a run would read from some files."""

    sources: list[SourceRow]


class SearchRow(Model):
    """One query to one engine. `found` were read, of the `total` that the engine counts."""

    engine: str
    query_text: str
    side: Literal["for", "against"]
    status: Literal["running", "complete", "incomplete"]
    found: int = 0
    total: int | None = None
    reason: str | None = None


class Spend(Model):
    """`calls` leaves out replies that were reused. `usd` is None when a price is unknown."""

    calls: int = 0
    reused: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    usd: float | None = 0.0


class RunUsage(Spend):
    """The totals count calls to models. `stages` also has those to readers and search engines."""

    stages: dict[str, Spend] = Field(default_factory=dict)


class RunError(Model):
    code: str
    message: str


class Change(Model):
    """One part of the conclusion changed at event `seq`, after inputs of the kinds in `causes`."""

    seq: int
    name: str
    before: JsonValue
    after: JsonValue
    causes: list[str]


class RunResult(Model):
    """`head` is the hash of event `seq`, the last one that the result reflects."""

    run_id: str
    job: str
    status: Status
    engine: str
    model: str
    warnings: list[str]
    usage: RunUsage
    head: str
    seq: int
    error: RunError | None = None
    settings: dict[str, Value]
    sources: list[SourceRow]
    searches: list[SearchRow] = Field(default_factory=list)
    forked_from: str | None = None
    changes: list[Change] = Field(default_factory=list)


class RunSummary(Model):
    """`about` is the hypothesis, question or topic."""

    run_id: str
    job: str
    status: Status
    started: str
    about: str
    events: int
