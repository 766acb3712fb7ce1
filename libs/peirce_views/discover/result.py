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
from peirce_views.discover.hypotheses import HypothesisVersion
from peirce_views.discover.standings import scored, standings, votes
from peirce_views.discover.warnings import discover_warnings, dropped
from peirce_views.discover.work import cause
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
            _hypothesis(state, rank, version, lineage)
            for rank, (version, lineage) in enumerate(standings(state), 1)
        ],
        integration=integration(state),
        dropped=dropped(state),
    )


def integration_input(state: State) -> IntegrationInput:
    return IntegrationInput(
        question=state.brief.question or "",
        hypotheses=tuple(_candidate(state, version) for version, _ in standings(state)),
        requirements=tuple(Requirement(**r.model_dump()) for r in inquiry.requirements(state)),
    )


def _candidate(state: State, version: HypothesisVersion) -> Candidate:
    written, draft = version.written, version.written.draft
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
        composite=version.scored.composite if version.scored else None,
        verdict=_verdict(version),
        source_ids=written.source_ids,
        lead=lead,
        text=written.wording if lead else "",
    )


def _hypothesis(
    state: State, rank: int, version: HypothesisVersion, lineage: Sequence[HypothesisVersion]
) -> Hypothesis:
    written, draft, plan = version.written, version.written.draft, version.written.plan
    cast = votes(state, version)
    cited, critique = citations(version, cast), version.challenged and version.challenged.content
    return Hypothesis(
        **{name: value for name, value in draft if name not in ("citations", "changes")},
        id=written.id,
        rank=rank,
        origin=written.origin,
        connection_id=plan.connection_id if plan else None,
        requirement_id=plan.requirement_id if plan else None,
        scores=_scores(state, version),
        verdict=_verdict(version),
        reason=_reason(state, version),
        citations=list(cited),
        objections=list(critique.objections) if critique else [],
        evidence=evidence(version, cast),
        prior_work=[
            PriorWork(
                source_id=near.source_id,
                similarity=near.similarity,
                quote=library(state).usable[near.source_id].document.text[near.start : near.end],
                cited=any(citation.source_id == near.source_id for citation in cited),
            )
            for near in version.nearest[: state.settings(DiscoverSettings).prior_work]
        ],
        lineage=list(map(_version, lineage)) if len(lineage) > 1 else [],
        merged=[twin.draft.title for twin in version.twins],
    )


def _scores(state: State, version: HypothesisVersion) -> Scores:
    if (found := scored(state, version)) is None:
        return Scores()
    explanations: dict[str, str | None] = {m.criterion: m.explanation for m in version.marks}
    return Scores.model_validate(
        {
            **found.scores,
            "composite": found.composite,
            "novelty_checked": bool(version.challenged and version.challenged.novelty_checked),
            "explanations": explanations | {"grounding": found.grounding},
        }
    )


def _verdict(version: HypothesisVersion) -> Outcome:
    return version.scored.verdict if version.scored else "unscored"


def _reason(state: State, version: HypothesisVersion) -> str:
    if version.challenge and version.challenge.failed:
        return f"Its challenge failed: {cause(version.challenge.failed)}."
    found = scored(state, version)
    return found.reason or "" if found else "It has not been scored yet."


def _version(version: HypothesisVersion) -> Version:
    written = version.written
    return Version(
        id=written.id,
        round=written.round,
        title=written.draft.title,
        statement=written.draft.statement,
        changes=written.draft.changes,
        composite=version.scored.composite if version.scored else None,
        verdict=_verdict(version),
    )
