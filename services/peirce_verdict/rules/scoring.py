"""The rules that turn marks into a composite, a verdict and a rank."""

from collections.abc import Mapping, Sequence

from peirce_contracts.ideas import Citation, Mark, Outcome
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_views.discover.hypotheses import HypothesisVersion

Marks = Mapping[str, int | None]
_ORDER = {"pass": 3, "borderline": 2, "unscored": 1, "fail": 0}


def grounding(citations: Sequence[Citation], remembered: int, *, users_own: bool = False) -> Mark:
    """A user is not asked for citations, so having none is not held against their hypothesis."""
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
    """The weighted mean of the scores that could be measured."""
    weighted: list[tuple[float, int]] = [
        (getattr(settings, f"weight_{name}"), score)
        for name, score in sorted(marks.items())
        if score is not None
    ]
    total = sum(weight for weight, _ in weighted)
    return round(sum(weight * score for weight, score in weighted) / total, 4) if total else None


def outcome(marks: Marks, settings: DiscoverSettings) -> tuple[Outcome, str]:
    """The verdict, and the reason for it."""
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
    """Higher ranks first: the composite, then connection validity, then specificity."""
    return mean or 0.0, marks.get("connection_validity") or 0, marks.get("specificity") or 0


def ranked(lineages: Sequence[Sequence[HypothesisVersion]]) -> tuple[str, ...]:
    """The id of each hypothesis's best version, best first. Ties keep the planned order.

    A rewrite that does worse doesn't replace what it was made from.
    """

    def of(version: HypothesisVersion) -> tuple[int, tuple[float, int, int]]:
        if scored := version.scored:
            return _ORDER[scored.verdict], merit(scored.composite, scored.scores)
        return _ORDER["unscored"], merit(None, {})

    best = [max(reversed(lineage), key=of) for lineage in lineages]
    return tuple(t.written.id for t in sorted(best, key=lambda t: of(t)[1], reverse=True))
