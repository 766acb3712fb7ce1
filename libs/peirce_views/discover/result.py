"""A discover run's result, and what it hands to integration."""

from collections.abc import Sequence

from peirce_contracts.ideas import Outcome
from peirce_contracts.results.discover import (
    DiscoverResult,
    Hypothesis,
    PriorWork,
    Scores,
    Version,
)
from peirce_contracts.results.integration import Candidate, IntegrationInput, Requirement
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_runtime.state import State
from peirce_views.discover import inquiry
from peirce_views.discover.evidence import citations, evidence
from peirce_views.discover.hypotheses import Trial
from peirce_views.discover.standings import scored, standings, votes
from peirce_views.discover.steps import cause
from peirce_views.discover.warnings import discover_warnings, dropped
from peirce_views.integrate.result import integration, integration_warnings
from peirce_views.library import library
from peirce_views.runs import run_fields


def discover_result(state: State) -> DiscoverResult:
    analysis, wanted = inquiry.analysis(state), tuple(inquiry.requirements(state))
    return DiscoverResult(
        **run_fields(state, [*discover_warnings(state), *integration_warnings(state)]),
        question=state.brief.question or "",
        background=state.brief.background,
        analysis=analysis.model_copy(update={"requirements": wanted}) if analysis else None,
        inspirations=[entry.source_id for entry in inquiry.inspirations(state)[: inquiry.LISTED]],
        connections=list(inquiry.connections(state).values()),
        hypotheses=[
            _hypothesis(state, rank, trial, lineage)
            for rank, (trial, lineage) in enumerate(standings(state), 1)
        ],
        integration=integration(state),
        dropped=dropped(state),
    )


def integration_input(state: State) -> IntegrationInput:
    return IntegrationInput(
        question=state.brief.question or "",
        hypotheses=tuple(_candidate(state, trial) for trial, _ in standings(state)),
        requirements=tuple(Requirement(**r.model_dump()) for r in inquiry.requirements(state)),
    )


def _candidate(state: State, trial: Trial) -> Candidate:
    written, draft = trial.written, trial.written.draft
    lead, analysis = written.origin == "lead", inquiry.analysis(state)
    return Candidate(
        id=written.id,
        title=draft.title,
        statement=draft.statement,
        source_domain=draft.source_domain,
        target_domain=draft.target_domain or (analysis.domain if analysis else ""),
        connection_types=draft.connection_types,
        mechanism=draft.components.mechanism or (written.gist if lead else ""),
        prediction=draft.components.prediction,
        composite=trial.scored.composite if trial.scored else None,
        verdict=_verdict(trial),
        source_ids=written.source_ids,
        lead=lead,
        text=written.wording if lead else "",
    )


def _hypothesis(state: State, rank: int, trial: Trial, lineage: Sequence[Trial]) -> Hypothesis:
    written, draft, plan = trial.written, trial.written.draft, trial.written.plan
    cast = votes(state, trial)
    cited, critique = citations(trial, cast), trial.challenged and trial.challenged.content
    return Hypothesis(
        **{name: value for name, value in draft if name not in ("citations", "changes")},
        id=written.id,
        rank=rank,
        origin=written.origin,
        connection_id=plan.connection_id if plan else None,
        requirement_id=plan.requirement_id if plan else None,
        scores=_scores(state, trial),
        verdict=_verdict(trial),
        reason=_reason(state, trial),
        citations=list(cited),
        objections=list(critique.objections) if critique else [],
        evidence=evidence(trial, cast),
        prior_work=[
            PriorWork(
                source_id=near.source_id,
                similarity=near.similarity,
                quote=library(state).usable[near.source_id].document.text[near.start : near.end],
                cited=any(citation.source_id == near.source_id for citation in cited),
            )
            for near in trial.nearest[: state.settings(DiscoverSettings).prior_work]
        ],
        lineage=list(map(_version, lineage)) if len(lineage) > 1 else [],
        merged=[twin.draft.title for twin in trial.twins],
    )


def _scores(state: State, trial: Trial) -> Scores:
    if (found := scored(state, trial)) is None:
        return Scores()
    explanations: dict[str, str | None] = {m.criterion: m.explanation for m in trial.marks}
    return Scores.model_validate(
        {
            **found.scores,
            "composite": found.composite,
            "novelty_checked": bool(trial.challenged and trial.challenged.novelty_checked),
            "explanations": explanations | {"grounding": found.grounding},
        }
    )


def _verdict(trial: Trial) -> Outcome:
    return trial.scored.verdict if trial.scored else "unscored"


def _reason(state: State, trial: Trial) -> str:
    if trial.challenge and trial.challenge.failed:
        return f"Its challenge failed: {cause(trial.challenge.failed)}."
    found = scored(state, trial)
    return found.reason or "" if found else "It has not been scored yet."


def _version(trial: Trial) -> Version:
    written = trial.written
    return Version(
        id=written.id,
        round=written.round,
        title=written.draft.title,
        statement=written.draft.statement,
        changes=written.draft.changes,
        composite=trial.scored.composite if trial.scored else None,
        verdict=_verdict(trial),
    )
