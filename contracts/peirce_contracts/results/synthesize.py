"""The result of synthesize. Everything in it names a thesis by its `Thesis.id`."""

from pydantic import Field

from peirce_contracts.documents import Quote, SourceType
from peirce_contracts.model import Model
from peirce_contracts.results.runs import RunResult
from peirce_contracts.theses import (
    Basis,
    ClaimType,
    IssueCode,
    Method,
    PrincipleType,
    Relation,
    RuleStep,
    VariantStanding,
)


class Thesis(Model):
    """`id` is the one in the user's table, or T3.1 for the first thesis of the third source.

    Events name it by `key`. `source` is the name to show for `source_id`.
    """

    id: str
    key: str
    source_id: str
    source: str
    claim: str
    topic: str | None = None
    claim_type: ClaimType
    confidence: float
    context: str | None = None
    source_type: SourceType | None = None
    quality: float | None = None
    year: int | None = None
    quote: Quote
    supplied: bool = False
    reported: bool = False
    whole_source: bool = False


class ThesisVariant(Model):
    """`agreement` is its distinct sources over the cluster's."""

    claim: str
    theses: list[str]
    sources: list[str]
    agreement: float
    standing: VariantStanding


class ThesisCluster(Model):
    id: str
    topic: str
    claim_type: ClaimType
    theses: list[str]
    sources: int
    sparse: bool
    variants: list[ThesisVariant] = Field(default_factory=list)


class Override(Model):
    """What a person changed. `was` is the judged relation, if there was one."""

    actor: str | None
    reason: str | None
    seq: int
    was: Relation | None = None


class ThesisEdge(Model):
    """How two theses relate. With `entails`, the first entails the second."""

    id: str
    theses: tuple[str, str]
    relation: Relation
    confidence: float
    basis: Basis
    correction: Override | None = None


class Side(Model):
    """`lead` is the thesis of the side's best source, and `claim` its words."""

    lead: str
    claim: str
    theses: list[str]
    sources: list[str]
    conditions: list[str]


class ExplainedStep(RuleStep):
    explanation: str


class TensionRow(Model):
    """`steps` are the rules tried, in order. `edges` are the judgements that made it a tension."""

    id: str
    topic: str
    method: Method
    winner: str | None
    theses: list[str]
    sides: tuple[Side, Side]
    steps: list[ExplainedStep]
    edges: list[str]


class Principle(Model):
    """`sources` are source ids. `derivation` says how the type and the confidence came about.

    It was composed from `theses`, its caveat names `caveat_theses`, and it `covers` both, with any
    that it entails.
    """

    id: str
    claim: str
    type: PrincipleType
    confidence: float
    sources: list[str]
    caveat: str | None = None
    conditions: list[str] = Field(default_factory=list)
    topic: str
    derivation: str
    theses: list[str]
    caveat_theses: list[str] = Field(default_factory=list)
    covers: list[str] = Field(default_factory=list)
    tensions: list[str] = Field(default_factory=list)


class Issue(Model):
    code: IssueCode
    remediation: str


class Validation(Model):
    """`reasons` explains each uncovered thesis. `remediated` are those that round 2 covered."""

    valid: bool = False
    issues: list[Issue] = Field(default_factory=list)
    uncovered: list[str] = Field(default_factory=list)
    reasons: dict[str, str] = Field(default_factory=dict)
    remediated: list[str] = Field(default_factory=list)
    cap: int | None = None


class SilentSource(Model):
    """A source that was read and gives no thesis, and why."""

    source_id: str
    reason: str
    correction: Override | None = None


class SynthesizeResult(RunResult):
    """`caveats` are the principles that fell under the confidence floor."""

    topic: str = ""
    principles: list[Principle] = Field(default_factory=list)
    tensions: list[TensionRow] = Field(default_factory=list)
    caveats: list[str] = Field(default_factory=list)
    validation: Validation = Validation()
    theses: list[Thesis] = Field(default_factory=list)
    clusters: list[ThesisCluster] = Field(default_factory=list)
    edges: list[ThesisEdge] = Field(default_factory=list)
    silent: list[SilentSource] = Field(default_factory=list)
