"""What integration takes, and the research programme that it gives."""

from typing import Literal

from pydantic import Field

from peirce_contracts.errors import UsageError
from peirce_contracts.model import Model
from peirce_contracts.results.runs import RunResult

Criterion = Literal[
    "shared-source-domain",
    "shared-target-domain",
    "shared-mechanism",
    "complementary-predictions",
    "prerequisite-chain",
]
DependencyType = Literal["methodological", "evidential", "theoretical", "practical"]
Strength = Literal["weak", "moderate", "strong"]
CoverageStrength = Literal["full", "partial", "tangential", "none"]
Phase = Literal["clustering", "synthesis", "dependency", "coverage"]
ErrorType = Literal[
    "CLUSTERING_FAILED",
    "SYNTHESIS_FAILED",
    "DEPENDENCY_MAPPING_FAILED",
    "COVERAGE_ANALYSIS_FAILED",
    "INVALID_HYPOTHESIS_INPUT",
    "INSUFFICIENT_HYPOTHESES",
    "INVALID_HYPOTHESIS_REFERENCE",
]

ERROR_RULES: dict[ErrorType, tuple[Phase, bool]] = {
    "CLUSTERING_FAILED": ("clustering", True),
    "SYNTHESIS_FAILED": ("synthesis", True),
    "DEPENDENCY_MAPPING_FAILED": ("dependency", True),
    "COVERAGE_ANALYSIS_FAILED": ("coverage", True),
    "INVALID_HYPOTHESIS_INPUT": ("clustering", False),
    "INSUFFICIENT_HYPOTHESES": ("clustering", False),
    "INVALID_HYPOTHESIS_REFERENCE": ("clustering", False),
}
"""Each error's usual phase, and whether trying again can help."""


class Candidate(Model):
    """A hypothesis as integration sees it. Only `pass` and `borderline` ones are integrated.

    `source_ids` names every source that its text derives from. A `lead` is a quoted finding in a
    template; its `text` is the finding alone, so that the template's words are not measured.
    """

    id: str
    title: str
    statement: str
    source_domain: str = ""
    target_domain: str = ""
    connection_types: tuple[str, ...] = ()
    mechanism: str = ""
    prediction: str = ""
    composite: float | None = None
    verdict: Literal["pass", "borderline", "fail", "unscored"] = "pass"
    source_ids: tuple[str, ...] = ()
    lead: bool = False
    text: str = ""

    @property
    def wording(self) -> str:
        own = (self.title, self.statement, self.mechanism, self.prediction)
        return self.text or " ".join(filter(None, own))


class Requirement(Model):
    """`extracted_from` is the part of the question that asks for it, if there is one."""

    id: str
    description: str
    extracted_from: str = ""


class Dependency(Model):
    """The `from` hypothesis needs the `to` hypothesis. Edges in a cycle are bidirectional."""

    from_hypothesis_id: str
    to_hypothesis_id: str
    dependency_type: DependencyType
    strength: Strength
    explanation: str = ""
    bidirectional: bool = False


class IntegrationInput(Model):
    """With no `requirements` they are read from the question; `dependencies` of None are inferred.

    `source_ids` names any sources that the requirements derive from.
    """

    question: str = ""
    hypotheses: tuple[Candidate, ...] = ()
    requirements: tuple[Requirement, ...] = ()
    dependencies: tuple[Dependency, ...] | None = None
    source_ids: tuple[str, ...] = ()


class Cluster(Model):
    id: str
    name: str
    hypothesis_ids: list[str]
    primary_criterion: Criterion
    secondary_criteria: list[Criterion]
    cohesion_score: float
    cluster_rationale: str


class ComponentSummary(Model):
    hypothesis_id: str
    role: str


class Theory(Model):
    """`composite_confidence` is None when a member has no score."""

    id: str
    name: str
    cluster_id: str
    unifying_principle: str
    composite_statement: str
    component_hypothesis_ids: list[str]
    component_summaries: list[ComponentSummary]
    composite_confidence: float | None
    confidence_rationale: str
    synergies_identified: list[str]
    tensions_identified: list[str]
    suggested_investigation_order: list[str]
    integration_risks: list[str]


class RequirementCoverage(Model):
    requirement_id: str
    covered_by_hypothesis_ids: list[str]
    coverage_strength: CoverageStrength
    coverage_explanation: str


class Gap(Model):
    requirement_id: str
    gap_description: str
    suggested_approaches: list[str]


class QueryCoverage(Model):
    """A requirement whose judgement failed is in `unassessed`, and is left out of the score."""

    original_query: str
    extracted_requirements: list[Requirement]
    coverage_map: list[RequirementCoverage]
    gaps: list[Gap]
    overall_coverage_score: float
    unassessed: list[str] = Field(default_factory=list)


class IntegrationProblem(Model):
    """`count` is the number of items that it cost, or of invented ids that were removed."""

    error_type: ErrorType
    phase: Phase
    is_retryable: bool
    message: str
    count: int = 1


class Integration(Model):
    """`investigation_order` holds every integrated hypothesis, in a theory or not."""

    clusters: list[Cluster]
    integrated_theories: list[Theory]
    dependencies: list[Dependency]
    query_coverage: QueryCoverage | None
    investigation_order: list[str] = Field(default_factory=list)
    invalid_references: int = 0
    errors: list[IntegrationProblem] = Field(default_factory=list)


class IntegrateResult(RunResult):
    """`integration` is None until it has begun, and when it was skipped."""

    question: str
    hypotheses: list[Candidate]
    integration: Integration | None


class InvalidHypothesesError(UsageError):
    """The hypotheses can't be read. The message names the item and the field."""

    error_type: ErrorType = "INVALID_HYPOTHESIS_INPUT"
    phase, is_retryable = ERROR_RULES["INVALID_HYPOTHESIS_INPUT"]
