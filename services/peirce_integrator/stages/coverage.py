"""How well the hypotheses meet each requirement, and what to try where they don't."""

from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.integration import CoverageAssessed, CoverageFinding
from peirce_contracts.results.integration import (
    Candidate,
    CoverageStrength,
    Gap,
    Requirement,
    RequirementCoverage,
)
from peirce_contracts.settings.integration import IntegrationSettings
from peirce_integrator.stages import common
from peirce_integrator.stages.neighbours import nearness
from peirce_models.ask import Prompt, evidence
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_text.terms import keywords, spellings
from peirce_views.integrate.result import eligible, requirements

Match = tuple[Candidate, float]


class CoverageJudgement(BaseModel):
    hypothesis_ids: list[str] = Field(description="Those that bear on it, the best first.")
    explanation: str = Field(description="One or two sentences: what is met, and what is not.")
    strength: CoverageStrength = Field(
        json_schema_extra={
            "synonyms": {"strong": "full", "moderate": "partial", "weak": "tangential"}
        }
    )
    suggested_approaches: list[str] = Field(
        max_length=4, description="For tangential or none, two or three; otherwise empty."
    )


PROMPT = Prompt("peirce_integrator", "coverage", CoverageJudgement, 2500)


def due(state: State) -> Iterable[tuple[str, int]]:
    return common.tasks(
        state, "coverage", range(len(requirements(state)) if nearness(state) else 0)
    )


def request(state: State, task: Task) -> Request | None:
    if (model := common.model_of(state, task.kind)) is None:
        return None
    requirement, matches = _parts(state, task)
    return PROMPT.ask(
        model=model,
        sources=common.sources(state),
        question=evidence(eligible(state).question or "None was given.", tag="question"),
        **common.listing(state, sorted((match[0] for match in matches), key=lambda h: h.id)),
        requirement=evidence(requirement.description, tag="requirement"),
    )


def decide(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if reply.failure:
        return common.failed(state, task, "COVERAGE_ANALYSIS_FAILED", reply.failure)
    requirement, matches = _parts(state, task)
    references = common.References([match[0] for match in matches])
    if reply.value is None:
        judged = measured(requirement, matches, state.settings(IntegrationSettings))
    else:
        judged = _checked(reply.read(CoverageJudgement), references)
    assessed = CoverageAssessed(
        item=task.subject,
        source_ids=common.sources(state),
        strength=judged.strength,
        content=_finding(requirement, judged),
    )
    return [assessed, *references.events(state, task, "coverage")]


def measured(
    requirement: Requirement, matches: Sequence[Match], settings: IntegrationSettings
) -> CoverageJudgement:
    """The local engine's judgement. A lead is a pointer, so it never covers anything in full."""

    def strength_of(hypothesis: Candidate, score: float) -> CoverageStrength:
        if score >= settings.coverage_full and not hypothesis.lead:
            return "full"
        if score >= settings.coverage_partial:
            return "partial"
        return "tangential" if score >= settings.coverage_tangential else "none"

    strengths = [strength_of(*match) for match in matches]
    strength = min(strengths, key=["full", "partial", "tangential", "none"].index)
    covering = [match for match, own in zip(matches, strengths, strict=True) if own == strength]
    nearest, score = covering[0]
    has = keywords(nearest.wording)
    lacks = [word for stem, word in spellings(requirement.description).items() if stem not in has]
    explanation = f"Measured by wording: the nearest, {nearest.id}, matches it at {score:.2f}"
    explanation += f" and does not mention {', '.join(lacks[:6])}." if lacks else "."
    return CoverageJudgement(
        hypothesis_ids=[] if strength == "none" else [match[0].id for match in covering],
        explanation=explanation,
        strength=strength,
        suggested_approaches=[],
    )


def _checked(judged: CoverageJudgement, references: common.References) -> CoverageJudgement:
    """Nothing is covered by a hypothesis that doesn't exist."""
    ids = list(dict.fromkeys(filter(None, map(references.resolve, judged.hypothesis_ids))))
    explanation = references.prose(judged.explanation)
    if not ids and judged.strength != "none":
        explanation = "The model named no existing hypothesis that addresses it."
    return CoverageJudgement(
        hypothesis_ids=[] if judged.strength == "none" else ids,
        explanation=explanation,
        strength=judged.strength if ids else "none",
        suggested_approaches=references.passages(judged.suggested_approaches),
    )


def _finding(requirement: Requirement, judged: CoverageJudgement) -> CoverageFinding:
    coverage = RequirementCoverage(
        requirement_id=requirement.id,
        covered_by_hypothesis_ids=judged.hypothesis_ids,
        coverage_strength=judged.strength,
        coverage_explanation=judged.explanation,
    )
    if judged.strength not in ("tangential", "none"):
        return CoverageFinding(coverage=coverage, gap=None)
    approaches = [f"Run discover on “{requirement.description}” alone, with sources about it."]
    if judged.hypothesis_ids:
        approaches.append(f"Extend {judged.hypothesis_ids[0]} with a prediction that tests it.")
    verb = "addresses it directly" if judged.hypothesis_ids else "addresses it"
    gap = Gap(
        requirement_id=requirement.id,
        gap_description=f"No hypothesis {verb}. {judged.explanation}".strip(),
        suggested_approaches=judged.suggested_approaches or approaches,
    )
    return CoverageFinding(coverage=coverage, gap=gap)


def _parts(state: State, task: Task) -> tuple[Requirement, list[Match]]:
    place, near, hypotheses = int(task.subject), nearness(state), eligible(state).hypotheses
    assert near is not None
    return requirements(state)[place], [(hypotheses[p], score) for p, score in near.matches[place]]


COVERAGE = Stage(name="coverage", due=due, request=request, decide=decide, rule=2)
