"""What discover returns."""

from pydantic import Field

from peirce_contracts.documents import Quote
from peirce_contracts.ideas import (
    Analysis,
    Citation,
    Components,
    Connection,
    ConnectionType,
    Experiment,
    Objection,
    Origin,
    Outcome,
)
from peirce_contracts.model import Model
from peirce_contracts.readings import Finding, Stance
from peirce_contracts.results.integration import Integration
from peirce_contracts.results.runs import RunResult


class Scores(Model):
    """A hypothesis's scores, from 1 to 5. One that can't be measured is None and has no weight.

    Unless `novelty_checked`, no related work was found to compare with.
    """

    specificity: int | None = None
    connection_validity: int | None = None
    novelty: int | None = None
    feasibility: int | None = None
    grounding: int | None = None
    composite: float | None = None
    novelty_checked: bool = False
    explanations: dict[str, str] = Field(default_factory=dict)


class Weighed(Model):
    """A source read for or against a hypothesis. `reason` says why it is not `counted`."""

    source_id: str
    stance: Stance
    finding: Finding | None = None
    confidence: float | None = None
    counted: bool = False
    reason: str | None = None
    quotes: list[Quote] = Field(default_factory=list)


class PriorWork(Model):
    """`quote` is the source's sentence nearest to the hypothesis."""

    source_id: str
    similarity: float
    quote: str
    cited: bool


class Version(Model):
    """One wording of a hypothesis. Round 0 is the first draft."""

    id: str
    round: int
    title: str
    statement: str
    changes: str
    composite: float | None
    verdict: Outcome


class Hypothesis(Model):
    """`reason` explains the verdict. `lineage` lists every version, once there is a second."""

    id: str
    rank: int
    origin: Origin
    title: str
    statement: str
    source_domain: str
    target_domain: str
    connection_types: list[ConnectionType]
    connection_id: str | None = None
    requirement_id: str | None = None
    components: Components
    experiment: Experiment | None = None
    scores: Scores
    verdict: Outcome
    reason: str
    citations: list[Citation]
    unverified_references: list[str] = Field(default_factory=list)
    objections: list[Objection] = Field(default_factory=list)
    evidence: list[Weighed] = Field(default_factory=list)
    prior_work: list[PriorWork] = Field(default_factory=list)
    lineage: list[Version] = Field(default_factory=list)
    merged: list[str] = Field(default_factory=list)
    """The titles of the near-duplicates that it took in."""


class DiscoverResult(RunResult):
    """`inspirations` are source ids, best first. `dropped` counts made-up quotes and ids."""

    question: str
    background: str | None = None
    analysis: Analysis | None = None
    inspirations: list[str] = Field(default_factory=list)
    connections: list[Connection] = Field(default_factory=list)
    hypotheses: list[Hypothesis] = Field(default_factory=list)
    integration: Integration | None = None
    dropped: int = 0
