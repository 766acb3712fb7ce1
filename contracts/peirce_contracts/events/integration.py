"""Integration: from ranked hypotheses to a research programme.

Users choose the ids of hypotheses, so those are content. Data names a hypothesis or a requirement
by its place in the sorted input.
"""

from typing import Literal

from peirce_contracts.event import Event
from peirce_contracts.events.runs import Note
from peirce_contracts.model import Model
from peirce_contracts.results.integration import (
    Cluster,
    CoverageStrength,
    Dependency,
    ErrorType,
    Gap,
    IntegrationInput,
    Phase,
    Requirement,
    RequirementCoverage,
    Theory,
)

SkipReason = Literal["no_hypotheses", "budget"]


class HypothesesSupplied(Event):
    """The user's own hypotheses, for the `integrate` job."""

    type = "peirce.integration.requested"

    hypotheses: int
    content: IntegrationInput | None = None


class _OfItem(Event):
    """The outcome of one of integration's tasks, which `item` names."""

    item: str = "run"
    source_ids: tuple[str, ...] = ()

    def subject(self) -> str:
        return self.item

    def derives_from(self) -> tuple[str, ...]:
        return self.source_ids


class IntegrationStarted(_OfItem):
    """The content holds the eligible hypotheses, sorted by id."""

    type = "peirce.integration.started"

    hypotheses: int
    content: IntegrationInput | None = None


class Requirements(Model):
    requirements: tuple[Requirement, ...]


class RequirementsListed(_OfItem):
    type = "peirce.requirements.listed"

    requirements: int
    content: Requirements | None = None


class Nearness(Model):
    """For each hypothesis, the places of the nearest others; for each requirement, with a score."""

    neighbours: tuple[tuple[int, ...], ...]
    matches: tuple[tuple[tuple[int, float], ...], ...]


class HypothesesCompared(_OfItem):
    type = "peirce.hypotheses.compared"

    content: Nearness | None = None


class Dependencies(Model):
    dependencies: tuple[Dependency, ...]


class DependenciesMapped(_OfItem):
    type = "peirce.dependencies.mapped"

    dependencies: int
    content: Dependencies | None = None


class CoverageFinding(Model):
    coverage: RequirementCoverage
    gap: Gap | None


class CoverageAssessed(_OfItem):
    type = "peirce.coverage.assessed"

    strength: CoverageStrength
    content: CoverageFinding | None = None


class Programme(Model):
    """`dependencies` have their cycles marked. A cluster's members are in investigation order."""

    clusters: tuple[Cluster, ...]
    dependencies: tuple[Dependency, ...]
    order: tuple[str, ...]


class HypothesesClustered(_OfItem):
    type = "peirce.hypotheses.clustered"

    clusters: int
    content: Programme | None = None


class Composition(Model):
    """`cluster` has the name and the rationale that the engine gave it."""

    cluster: Cluster
    theory: Theory


class TheoryComposed(_OfItem):
    type = "peirce.theory.composed"

    confidence: float | None
    content: Composition | None = None


class InventedIds(Model):
    ids: tuple[str, ...]


class ReferencesRemoved(_OfItem):
    """A model named hypotheses that it was not shown."""

    type = "peirce.references.removed"

    phase: Phase
    references: int
    content: InventedIds | None = None


class IntegrationFailed(_OfItem):
    """One item failed, and the rest goes on. `cause` is the code of the call's failure."""

    type = "peirce.integration.failed"

    error_type: ErrorType
    is_retryable: bool
    phase: Phase
    cause: str
    content: Note | None = None


class IntegrationFinished(Event):
    type = "peirce.integration.finished"

    status: Literal["success", "error", "skipped"]
    reason: SkipReason | None = None
    clusters: int = 0
    theories: int = 0
    coverage_score: float | None = None
