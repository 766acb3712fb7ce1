"""From theses to principles.

Events name a thesis by its key, which holds no text: the start of its source's id and its place
there. A phase that covers the whole run may fill several events; those of one commit belong
together, and replace the ones before.
"""

import hashlib

from peirce_contracts.event import AboutSource, Event
from peirce_contracts.events.runs import Note
from peirce_contracts.model import Model
from peirce_contracts.theses import (
    Basis,
    ClaimType,
    IssueCode,
    Manifest,
    Method,
    PrincipleType,
    Relation,
    RuleStep,
    Statements,
    VariantStanding,
)

Keys = tuple[str, ...]


def thesis_key(source_id: str, index: int) -> str:
    return f"{source_id[:12]}.{index + 1}"


def edge_id(one: str, other: str) -> str:
    """The same whichever thesis comes first."""
    return "r" + hashlib.sha256(" ".join(sorted((one, other))).encode()).hexdigest()[:11]


class ThesesSupplied(AboutSource):
    """One source's rows of the user's table. `table` is the SHA-256 of the file, if it was one."""

    type = "peirce.theses.supplied"

    count: int
    table: str | None = None
    content: Statements | None = None


class SourcesDescribed(Event):
    """The user's manifest, which overrides what the records say of themselves."""

    type = "peirce.sources.described"

    content: Manifest | None = None


class ThesesExtracted(AboutSource):
    """`dropped` counts theses whose quote is not in the source. `failure` is the call's code."""

    type = "peirce.theses.extracted"

    count: int
    dropped: int = 0
    failure: str | None = None
    content: Statements | None = None


class Cluster(Model):
    """Clusters that differ only in claim type share a `topic`, which is a number."""

    id: str
    topic: int
    claim_type: ClaimType
    theses: Keys
    sources: int
    sparse: bool


class ThesesClustered(Event):
    type = "peirce.theses.clustered"

    clusters: tuple[Cluster, ...]


class PairsChosen(Event):
    """Pairs whose relation counts. Round 1 joins neighbours, and round 2 the variants found.

    Pairs that are not `new` were judged for an earlier input.
    """

    type = "peirce.pairs.chosen"

    round: int
    new: bool
    pairs: tuple[tuple[str, str], ...]


class Comparison(Model):
    """How two theses relate. With `entails`, it is `first` that entails `second`."""

    first: str
    second: str
    relation: Relation
    confidence: float
    basis: Basis


class ThesesCompared(Event):
    type = "peirce.theses.compared"

    comparisons: tuple[Comparison, ...]
    failure: str | None = None


class RelationCorrected(Event):
    """A person overrode how two theses relate, or undid that (None). `content` is their reason."""

    type = "peirce.relation.corrected"
    revises = True

    first: str
    second: str
    relation: Relation | None
    content: Note | None = None

    def subject(self) -> str:
        return edge_id(self.first, self.second)


class SourceSetAside(Event):
    """A person took a source's theses out of this run or, if not `aside`, put them back."""

    type = "peirce.source.set_aside"
    revises = True

    source_id: str
    aside: bool = True
    content: Note | None = None

    def subject(self) -> str:
        return self.source_id


class Variant(Model):
    """Theses that say the same thing. `id` is the key of the one that says it for all."""

    id: str
    cluster: str
    theses: Keys
    sources: int
    agreement: float
    confidence: float
    standing: VariantStanding
    contradicts: Keys = ()


class ConsensusChecked(Event):
    type = "peirce.consensus.checked"

    variants: tuple[Variant, ...]


class Tension(Model):
    """`leads` is the thesis of each side's best source, and `winner` one of them."""

    variants: tuple[str, str]
    leads: tuple[str, str]
    method: Method
    winner: str | None
    steps: tuple[RuleStep, ...]


class TensionsResolved(Event):
    type = "peirce.tensions.resolved"

    tensions: tuple[Tension, ...]


class Composition(Model):
    """A principle without its words: it `states` some of the `theses` that it was composed from.

    Its caveat names the theses that `dissent`, and those that remediation `noted`.
    """

    type: PrincipleType
    confidence: float
    topic: int
    states: Keys
    theses: Keys
    dissent: Keys = ()
    noted: Keys = ()
    entailed: Keys = ()

    @property
    def covers(self) -> Keys:
        return (*self.theses, *self.dissent, *self.noted, *self.entailed)


class PrinciplesComposed(Event):
    """`principles` are in the order of their ids. Round 2 follows a failed validation."""

    type = "peirce.principles.composed"

    round: int
    cap: int
    principles: tuple[Composition, ...]
    demoted: tuple[Composition, ...] = ()
    trimmed: Keys = ()


class SynthesisValidated(Event):
    type = "peirce.synthesis.validated"

    round: int
    valid: bool
    issues: tuple[IssueCode, ...]
    uncovered: Keys
