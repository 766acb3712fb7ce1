"""Tools that read what discover and synthesize have made."""

from typing import Annotated, Literal

from pydantic import Field

from peirce_contracts.errors import NotFoundError, UsageError
from peirce_contracts.ideas import Citation, Origin, Outcome
from peirce_contracts.model import Model
from peirce_contracts.results.discover import DiscoverResult, Hypothesis
from peirce_contracts.results.integration import (
    CoverageStrength,
    Dependency,
    IntegrateResult,
    QueryCoverage,
    Theory,
)
from peirce_contracts.results.runs import Status
from peirce_contracts.results.synthesize import (
    Issue,
    Principle,
    SynthesizeResult,
    TensionRow,
    Thesis,
)
from peirce_gateway.mcp.access import Call
from peirce_gateway.mcp.arguments import Limit, Offset, TaskId
from peirce_gateway.mcp.evidence import result_of
from peirce_gateway.mcp.paging import Paged, page

LISTED_IDS = 20


class HypothesisLine(Model):
    id: str
    rank: int
    origin: Origin
    title: str
    statement: str
    composite: float | None
    verdict: Outcome
    citations: list[Citation]


class HypothesisPage(Paged):
    status: Status
    hypotheses: list[HypothesisLine]


class RequirementCoverage(Model):
    requirement: str
    strength: CoverageStrength | None
    covered_by: list[str]
    suggested_approaches: list[str]


class ProgrammePage(Paged):
    """Only the part that was asked for is filled."""

    overall_coverage_score: float | None
    theories: list[Theory] = Field(default_factory=list)
    dependencies: list[Dependency] = Field(default_factory=list)
    coverage: list[RequirementCoverage] = Field(default_factory=list)


class PrinciplePage(Paged):
    status: Status
    principles: list[Principle]
    valid: bool
    issues: list[Issue]
    uncovered_theses: int


class TensionPage(Paged):
    tensions: list[TensionRow]


class ThesisPage(Paged):
    theses: list[Thesis]


async def get_hypotheses(
    call: Call, task_id: TaskId, offset: Offset = 0, limit: Limit = 10
) -> HypothesisPage:
    """A discover task's hypotheses, best first. One whose origin is `lead` is a quoted finding in
    a template, which no language model wrote."""
    result = await result_of(call, task_id, DiscoverResult)
    lines = [HypothesisLine(**dict(h), composite=h.scores.composite) for h in result.hypotheses]
    return HypothesisPage(status=result.status, **page("hypotheses", lines, offset, limit))


async def get_hypothesis(call: Call, task_id: TaskId, hypothesis_id: str) -> Hypothesis:
    """One hypothesis in full: its mechanism, experiment, scores, objections and evidence."""
    for one in (await result_of(call, task_id, DiscoverResult)).hypotheses:
        if one.id == hypothesis_id:
            return one
    raise NotFoundError(f"There is no hypothesis {hypothesis_id!r}. get_hypotheses lists them.")


async def get_programme(
    call: Call,
    task_id: TaskId,
    part: Literal["theories", "dependencies", "coverage"] = "theories",
    offset: Offset = 0,
    limit: Limit = 10,
) -> ProgrammePage:
    """How a discover task's hypotheses fit together, and which requirements they cover."""
    kinds: list[type[DiscoverResult | IntegrateResult]] = [DiscoverResult, IntegrateResult]
    found = (await result_of(call, task_id, *kinds)).integration
    if found is None:
        raise UsageError("The hypotheses have not been integrated. get_status says why.")
    coverage = found.query_coverage
    items: dict[str, list[Model]] = {
        "theories": [*found.integrated_theories],
        "dependencies": [*found.dependencies],
        "coverage": [*_requirements(coverage)] if coverage else [],
    }
    score = coverage.overall_coverage_score if coverage else None
    return ProgrammePage(overall_coverage_score=score, **page(part, items[part], offset, limit))


def _requirements(coverage: QueryCoverage) -> list[RequirementCoverage]:
    covered = {row.requirement_id: row for row in coverage.coverage_map}
    gaps = {gap.requirement_id: gap.suggested_approaches for gap in coverage.gaps}
    return [
        RequirementCoverage(
            requirement=need.description,
            strength=row.coverage_strength if (row := covered.get(need.id)) else None,
            covered_by=row.covered_by_hypothesis_ids[:LISTED_IDS] if row else [],
            suggested_approaches=gaps.get(need.id, []),
        )
        for need in coverage.extracted_requirements
    ]


async def get_principles(
    call: Call, task_id: TaskId, offset: Offset = 0, limit: Limit = 10
) -> PrinciplePage:
    """A synthesize task's principles, with their conditions and caveats. Each list of ids stops
    at 20: get_theses has them all, with their quotes."""
    result = await result_of(call, task_id, SynthesizeResult)

    def shape(principle: Principle) -> Principle:
        names = ("sources", "theses", "caveat_theses", "covers")
        return principle.model_copy(update={n: getattr(principle, n)[:LISTED_IDS] for n in names})

    return PrinciplePage(
        status=result.status,
        valid=result.validation.valid,
        issues=result.validation.issues,
        uncovered_theses=len(result.validation.uncovered),
        **page("principles", result.principles, offset, limit, shape),
    )


async def get_tensions(
    call: Call, task_id: TaskId, offset: Offset = 0, limit: Limit = 5
) -> TensionPage:
    """Where a synthesize task's sources disagree, and the rule that settled each disagreement."""
    result = await result_of(call, task_id, SynthesizeResult)
    return TensionPage(**page("tensions", result.tensions, offset, limit))


async def get_theses(
    call: Call,
    task_id: TaskId,
    principle_id: Annotated[str | None, Field(description="Only those that it covers.")] = None,
    offset: Offset = 0,
    limit: Limit = 10,
) -> ThesisPage:
    """The claims that a synthesize task found, each with its source and verbatim quote."""
    result = await result_of(call, task_id, SynthesizeResult)
    theses = result.theses
    if principle_id is not None:
        covers = {principle.id: set(principle.covers) for principle in result.principles}
        if principle_id not in covers:
            raise NotFoundError(f"There is no principle {principle_id!r}.")
        theses = [thesis for thesis in theses if thesis.id in covers[principle_id]]
    return ThesisPage(**page("theses", theses, offset, limit))
