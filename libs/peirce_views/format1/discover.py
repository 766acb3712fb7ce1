"""The scores and ranking of a discover run in format 1. Never change this."""

from collections.abc import Mapping, Sequence

from peirce_contracts.events.discover import HypothesesRanked, HypothesisScored
from peirce_contracts.events.verify import Votes
from peirce_contracts.ideas import Citation, Mark, Outcome
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_contracts.settings.verify import JudgeSettings
from peirce_runtime.state import State
from peirce_views.discover.evidence import ballots, citations
from peirce_views.discover.hypotheses import HypothesisVersion, board
from peirce_views.format1.votes import votes

Marks = Mapping[str, int | None]
_ORDER = {"pass": 3, "borderline": 2, "unscored": 1, "fail": 0}


def cast(state: State, version: HypothesisVersion) -> Votes:
    return votes(ballots(state, version), state.settings(JudgeSettings).min_confidence)


def score(state: State, version: HypothesisVersion) -> HypothesisScored:
    settings, counted = state.settings(DiscoverSettings), cast(state, version)
    draft, users_own = version.written.draft, version.written.origin == "user"
    grounded = grounding(citations(version, counted), len(draft.unverified_references), users_own)
    scores: dict[str, int | None] = {m.criterion: m.score for m in (*version.marks, grounded)}
    verdict, reason = outcome(scores if version.challenged else {}, settings)
    return HypothesisScored(
        hypothesis_id=version.written.id,
        scores=scores,
        composite=composite(scores if version.challenged else {}, settings),
        verdict=verdict,
        votes=counted,
        reason=reason,
        grounding=grounded.explanation,
    )


def explained(
    state: State, version: HypothesisVersion, recorded: HypothesisScored
) -> HypothesisScored:
    reason = outcome(recorded.scores, state.settings(DiscoverSettings))[1]
    return recorded.model_copy(
        update={"reason": reason, "grounding": score(state, version).grounding}
    )


def grounding(citations: Sequence[Citation], remembered: int, users_own: bool) -> Mark:
    score: int | None
    if citations:
        score = min(5, 2 + len(citations))
        quoted = "1 source" if len(citations) == 1 else f"{len(citations)} sources"
        why = f"It rests on {quoted}, with quotes checked against the text."
    elif users_own:
        score, why = None, "Not measured: it came without citations, and no source supports it."
    elif remembered:
        score, why = 2, "Its only references are from the model's memory, and are unverified."
    else:
        score, why = 1, "It has no checked quote, and no reference."
    return Mark(criterion="grounding", score=score, explanation=why)


def composite(marks: Marks, settings: DiscoverSettings) -> float | None:
    weighted: list[tuple[float, int]] = [
        (getattr(settings, f"weight_{name}"), score)
        for name, score in sorted(marks.items())
        if score is not None
    ]
    total = sum(weight for weight, _ in weighted)
    return round(sum(weight * score for weight, score in weighted) / total, 4) if total else None


def outcome(marks: Marks, settings: DiscoverSettings) -> tuple[Outcome, str]:
    mean = composite(marks, settings)
    if mean is None:
        return "unscored", "None of its scores could be measured."
    low = [
        f"{name.replace('_', ' ')} is {score}"
        for name, score in marks.items()
        if score is not None and score < settings.lowest_score
    ]
    if low:
        return (
            "fail",
            f"Its {' and '.join(low)}, and no score may be under {settings.lowest_score}.",
        )
    if mean < settings.borderline_at:
        return "fail", f"Its composite is under {settings.borderline_at:.2f}."
    if mean < settings.pass_at:
        return "borderline", f"Its composite is under {settings.pass_at:.2f}."
    return "pass", f"Its composite is at least {settings.pass_at:.2f}."


def merit(mean: float | None, marks: Marks) -> tuple[float, int, int]:
    return mean or 0.0, marks.get("connection_validity") or 0, marks.get("specificity") or 0


def rank(state: State) -> HypothesesRanked:

    def of(version: HypothesisVersion) -> tuple[int, tuple[float, int, int]]:
        if scored := version.scored:
            return _ORDER[scored.verdict], merit(scored.composite, scored.scores)
        return _ORDER["unscored"], merit(None, {})

    best = [max(reversed(lineage), key=of) for lineage in board(state)]
    best.sort(key=lambda version: of(version)[1], reverse=True)
    return HypothesesRanked(hypothesis_ids=tuple(version.written.id for version in best))
