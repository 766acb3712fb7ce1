"""The research programme so far, for both `discover` and `integrate`.

Integration is done afresh for each revision of a run, so only events since the latest input count.
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TypeVar

from peirce_contracts.event import Event
from peirce_contracts.events.integration import (
    CoverageAssessed,
    HypothesesClustered,
    HypothesesSupplied,
    IntegrationFailed,
    IntegrationFinished,
    IntegrationStarted,
    ReferencesRemoved,
    RequirementsListed,
    TheoryComposed,
)
from peirce_contracts.results.integration import (
    ERROR_RULES,
    ErrorType,
    IntegrateResult,
    Integration,
    IntegrationInput,
    IntegrationProblem,
    QueryCoverage,
    Requirement,
)
from peirce_runtime.state import State
from peirce_views.runs import run_fields

E = TypeVar("E", bound=Event)

COVERAGE_VALUES = {"full": 1.0, "partial": 0.5, "tangential": 0.25, "none": 0.0}
_LOSSES: dict[ErrorType, str] = {
    "CLUSTERING_FAILED": "could not compare the hypotheses",
    "SYNTHESIS_FAILED": "could not compose a theory for {count} of the clusters",
    "DEPENDENCY_MAPPING_FAILED": "could not find the dependencies of {count} of the hypotheses",
    "COVERAGE_ANALYSIS_FAILED": "could not finish {count} of the steps that assess coverage",
}


def current(state: State, kind: type[E]) -> list[E]:
    facts = state.all(kind)
    return [f.event for f in facts[bisect_right(facts, state.revision, key=lambda f: f.seq) :]]


def eligible(state: State) -> IntegrationInput:
    """The hypotheses that are being integrated. There are none until integration has started."""
    started = current(state, IntegrationStarted)
    return (started and started[0].content) or IntegrationInput()


def requirements(state: State) -> Sequence[Requirement]:
    listed = current(state, RequirementsListed)
    return listed[0].content.requirements if listed and listed[0].content else ()


def integration(state: State) -> Integration | None:
    """The programme so far, or None if integration has not started or was skipped."""
    if not eligible(state).hypotheses or _skipped_for_budget(state):
        return None
    programme = next((e.content for e in current(state, HypothesesClustered)), None)
    composed = {e.item: e.content for e in current(state, TheoryComposed) if e.content}
    clusters = programme.clusters if programme else ()
    return Integration(
        clusters=[composed[c.id].cluster if c.id in composed else c for c in clusters],
        integrated_theories=[composed[c.id].theory for c in clusters if c.id in composed],
        dependencies=list(programme.dependencies) if programme else [],
        query_coverage=_coverage(state),
        investigation_order=list(programme.order) if programme else [],
        invalid_references=sum(e.references for e in current(state, ReferencesRemoved)),
        errors=problems(state),
    )


def integration_warnings(state: State) -> list[str]:
    if _skipped_for_budget(state):
        return ["Integration was skipped, because too little of the budget was left."]
    texts = [f"{problem.message} ({problem.error_type})" for problem in problems(state)]
    given = eligible(state)
    if given.hypotheses and not (given.question or given.requirements):
        texts.append("Coverage was not assessed: give a question, or a list of requirements.")
    return texts


def problems(state: State) -> list[IntegrationProblem]:
    found = []
    for started in current(state, IntegrationStarted):
        if started.hypotheses == 0:
            text = "Integration was skipped: no hypothesis is rated pass or borderline."
            found.append(_problem("INSUFFICIENT_HYPOTHESES", text))
        elif started.hypotheses == 1:
            text = "Only one hypothesis is rated pass or borderline, so only coverage was assessed."
            found.append(_problem("INSUFFICIENT_HYPOTHESES", text))
    failures = sorted(current(state, IntegrationFailed), key=lambda event: event.item)
    for error_type, loss in _LOSSES.items():
        if own := [event for event in failures if event.error_type == error_type]:
            cause = own[0].content.text if own[0].content else own[0].cause
            text = f"Integration {loss.format(count=len(own))}: {cause.rstrip('.')}."
            found.append(_problem(error_type, text, len(own)))
    if removed := sum(event.references for event in current(state, ReferencesRemoved)):
        text = f"Integration removed the model's references to unknown hypotheses: {removed}."
        found.append(_problem("INVALID_HYPOTHESIS_REFERENCE", text, removed))
    return found


def integrate_result(state: State) -> IntegrateResult:
    supplied = state.last(HypothesesSupplied)
    given = (supplied and supplied.event.content) or IntegrationInput()
    return IntegrateResult(
        **run_fields(state, [*_input_warnings(given), *integration_warnings(state)]),
        question=given.question,
        hypotheses=list(given.hypotheses),
        integration=integration(state),
    )


def _input_warnings(given: IntegrationInput) -> list[str]:
    out = {h.id for h in given.hypotheses if h.verdict not in ("pass", "borderline")}
    kept = [h for h in given.hypotheses if h.id not in out]
    needy = {e.from_hypothesis_id for e in given.dependencies or () if e.to_hypothesis_id in out}
    lists = {
        "Left out, since they are not rated pass or borderline": out,
        "These need a hypothesis that was left out, and that dependency is not shown": needy - out,
        "With no mechanism or no prediction to compare, these will seldom join a cluster": {
            h.id for h in kept if len(kept) > 1 and not (h.mechanism and h.prediction)
        },
    }
    return [
        f"{text}: {', '.join(sorted(ids)[:10])}{f' and {len(ids) - 10} more' * (len(ids) > 10)}."
        for text, ids in lists.items()
        if ids
    ]


def _coverage(state: State) -> QueryCoverage | None:
    assessed = [event.content for event in current(state, CoverageAssessed) if event.content]
    by_id = {finding.coverage.requirement_id: finding for finding in assessed}
    wanted = requirements(state)
    findings = [by_id[requirement.id] for requirement in wanted if requirement.id in by_id]
    if not findings:
        return None
    values = [COVERAGE_VALUES[finding.coverage.coverage_strength] for finding in findings]
    return QueryCoverage(
        original_query=eligible(state).question,
        extracted_requirements=list(wanted),
        coverage_map=[finding.coverage for finding in findings],
        gaps=[finding.gap for finding in findings if finding.gap],
        overall_coverage_score=sum(values) / len(values),
        unassessed=[requirement.id for requirement in wanted if requirement.id not in by_id],
    )


def _skipped_for_budget(state: State) -> bool:
    return any(event.reason == "budget" for event in current(state, IntegrationFinished))


def _problem(error_type: ErrorType, message: str, count: int = 1) -> IntegrationProblem:
    phase, retryable = ERROR_RULES[error_type]
    return IntegrationProblem(
        error_type=error_type, phase=phase, is_retryable=retryable, message=message, count=count
    )
