"""The scores and ranking of a discover run in format 1. Never change this."""

from collections.abc import Mapping, Sequence

from peirce_contracts.events.discover import HypothesesRanked, HypothesisScored
from peirce_contracts.events.verify import Votes
from peirce_contracts.ideas import Citation, Mark, Outcome
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_contracts.settings.verify import JudgeSettings
from peirce_runtime.state import State
from peirce_views.discover.evidence import ballots, citations
from peirce_views.discover.hypotheses import Trial, board
from peirce_views.format1.votes import votes

Marks = Mapping[str, int | None]
_ORDER = {"pass": 3, "borderline": 2, "unscored": 1, "fail": 0}


def cast(state: State, trial: Trial) -> Votes:
    return votes(ballots(state, trial), state.settings(JudgeSettings).min_confidence)


def score(state: State, trial: Trial) -> HypothesisScored:
    settings, counted = state.settings(DiscoverSettings), cast(state, trial)
    draft, users_own = trial.written.draft, trial.written.origin == "user"
    grounded = grounding(citations(trial, counted), len(draft.unverified_references), users_own)
    scores: dict[str, int | None] = {m.criterion: m.score for m in (*trial.marks, grounded)}
    verdict, reason = outcome(scores if trial.challenged else {}, settings)
    return HypothesisScored(
        hypothesis_id=trial.written.id,
        scores=scores,
        composite=composite(scores if trial.challenged else {}, settings),
        verdict=verdict,
        votes=counted,
        reason=reason,
        grounding=grounded.explanation,
    )


def explained(state: State, trial: Trial, recorded: HypothesisScored) -> HypothesisScored:
    reason = outcome(recorded.scores, state.settings(DiscoverSettings))[1]
    return recorded.model_copy(
        update={"reason": reason, "grounding": score(state, trial).grounding}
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

    def of(trial: Trial) -> tuple[int, tuple[float, int, int]]:
        if scored := trial.scored:
            return _ORDER[scored.verdict], merit(scored.composite, scored.scores)
        return _ORDER["unscored"], merit(None, {})

    best = [max(reversed(versions), key=of) for versions in board(state)]
    best.sort(key=lambda trial: of(trial)[1], reverse=True)
    return HypothesesRanked(hypothesis_ids=tuple(trial.written.id for trial in best))
