"""What the audit commands return."""

from typing import Literal

from pydantic import Field, JsonValue

from peirce_contracts.model import Model
from peirce_contracts.results.runs import Change, Status


class AffectedRun(Model):
    run_id: str
    job: str
    status: Status
    head: str
    changes: list[Change]


class Receipt(Model):
    """`source_ids` are all copies of the source. `out_of_reach` is what an erasure can't undo."""

    action: Literal["retracted", "erased"]
    source_id: str
    source_ids: list[str]
    by: str | None
    time: str
    runs: list[str]
    affected: list[AffectedRun]
    deleted: int = 0
    out_of_reach: list[str] = Field(default_factory=list)


class Difference(Model):
    seq: int | None = None
    task: str | None = None
    message: str


class ReplayReport(Model):
    """`intact`: the chain holds. `reproduced`: deciding again gave the same events.

    A run is not `reproduced` while a stage that draws its conclusion is unchecked.
    `erased` lists tasks that an erasure has left undecidable, and `unchecked` those whose rule or
    service this version doesn't have. `versions` lists what answered each kind of request.
    """

    run_id: str | None = None
    job: str | None = None
    intact: bool
    reproduced: bool
    erased: list[str] = Field(default_factory=list)
    unchecked: list[str] = Field(default_factory=list)
    differences: list[Difference] = Field(default_factory=list)
    events: int = 0
    decided: int = 0
    head: str | None = None
    pinned_at: int | None = Field(default=None, description="The seq whose hash was expected.")
    signer: str | None = None
    code_version: str | None = None
    versions: dict[str, list[str]] = Field(default_factory=dict)
    conclusion: dict[str, JsonValue] = Field(default_factory=dict)


class BundleInfo(Model):
    """`signer` is an Ed25519 public key in hex. Give it and `head` to the auditor separately."""

    run_id: str
    path: str | None = None
    events: int
    head: str
    signer: str


class Step(Model):
    """One link in the reasoning, with the links that it rests on.

    `seq` is the event that records it. `quote` is verbatim from the source `source_id`.
    """

    kind: str
    text: str
    seq: int | None = None
    source_id: str | None = None
    quote: str | None = None
    details: dict[str, JsonValue] = Field(default_factory=dict)
    because: list["Step"] = Field(default_factory=list)


class Explanation(Model):
    run_id: str
    job: str
    status: Status
    head: str
    seq: int
    steps: list[Step]
