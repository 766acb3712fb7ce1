"""What verify returns."""

from typing import Literal

from pydantic import Field

from peirce_contracts.documents import Quote
from peirce_contracts.events.verify import Flip, GivenStance, Label
from peirce_contracts.model import Model
from peirce_contracts.readings import Comparator, Design, Finding, Stance
from peirce_contracts.results.runs import RunResult

Outcome = Literal["counted", "no_vote", "screened_out", "duplicate", "failed", "pending"]
NoVote = Literal[
    "unreadable",
    "erased",
    "duplicate",
    "retracted",
    "excluded",
    "pending",
    "screened_out",
    "unjudged",
    "notice",
    "protocol",
    "two_sided",
    "active_comparator",
    "neutral",
    "unquoted",
    "low_confidence",
    "review",
    "study_disagrees",
    "same_study",
]
Relation = Literal["origin", "supports", "refutes", "neutral", "unjudged"]


class Verdict(Model):
    """A count of studies, not a meta-analysis. It is `provisional` while more may come."""

    label: Label
    supports: int
    refutes: int
    sparse: bool
    flip: Flip
    provisional: bool = False


class Correction(Model):
    """Who overrode a judgement, and why. `was` is the engine's stance, and `seq` the event.

    `quote` is the passage that they gave in place of the engine's.
    """

    stance: GivenStance
    was: Stance
    actor: str | None
    reason: str | None
    time: str
    seq: int
    quote: str | None = None


class Inclusion(Model):
    """Who included or excluded a source, and why. `seq` is the event."""

    included: bool
    actor: str | None
    reason: str | None
    time: str
    seq: int


class Link(Model):
    """Who said that these sources report one study, and why. `seq` is the event."""

    source_ids: list[str]
    actor: str | None
    reason: str | None
    time: str
    seq: int


class Evidence(Model):
    """What became of one source. `reason` and `reason_code` say why it has no vote.

    `stance` is `unjudged` wherever there is no judgement: `outcome` tells a failure from a source
    that was screened out. After a correction `stance` is the person's, while `finding` and
    `confidence` remain the engine's. A reason that is newer than this version has no code.
    """

    source_id: str
    stance: Stance
    finding: Finding | None = None
    confidence: float | None = None
    counted: bool
    outcome: Outcome
    reason: str | None = None
    reason_code: NoVote | None = None
    quotes: list[Quote] = Field(default_factory=list)
    effect: Quote | None = None
    explanation: str | None = None
    study: str | None = None
    design: Design | None = None
    comparator: Comparator | None = None
    relevance: float | None = None
    correction: Correction | None = None
    inclusion: Inclusion | None = None


class Flow(Model):
    """Every record found is in exactly one of the other fields."""

    found: int = 0
    counted: int = 0
    no_vote: int = 0
    screened_out: int = 0
    duplicate: int = 0
    failed: int = 0
    pending: int = 0


class Passage(Model):
    """A fragment of a source. Offsets are into the source's text, like those of a quote."""

    id: str
    source_id: str
    text: str
    start: int
    end: int
    page: int | None = None
    section: str | None = None


class Claim(Model):
    """A finding of one source. `supports` and `refutes` count other studies."""

    id: str
    source_id: str
    fragment_id: str
    text: str
    quote: Quote
    supports: int = 0
    refutes: int = 0
    support_ratio: float | None = None


class Edge(Model):
    """From a fragment of `source_id` to a claim. `quote` is the part that was the premise.

    `counted` says whether it is in the claim's support ratio.
    """

    id: str
    relation: Relation
    fragment_id: str
    source_id: str
    claim_id: str
    quote: Quote
    confidence: float | None = None
    counted: bool = False
    correction: Correction | None = None


class Contradiction(Model):
    """Two studies' claims, of which at least one refutes the other."""

    claim_ids: tuple[str, str]
    source_ids: tuple[str, str]
    edge_ids: list[str]
    confidence: float


class VerifyResult(RunResult):
    """`evidence` has a row for each distinct source: votes first, the most confident leading."""

    hypothesis: str
    verdict: Verdict
    flow: Flow
    evidence: list[Evidence]
    claims: list[Claim]
    edges: list[Edge]
    contradictions: list[Contradiction]
    fragments: list[Passage]
    invented_quotes: int = 0
    links: list[Link] = Field(default_factory=list)


class Match(Passage):
    """A fragment that a vector search found. `score` also weighs the words it shares."""

    title: str | None = None
    similarity: float
    score: float


class Matches(Model):
    results: list[Match]
