"""The sentences of a synthesis. They join the sources' own claims, and add none."""

from collections.abc import Collection, Sequence
from typing import Literal

from peirce_contracts.events.synthesize import Composition, Tension
from peirce_contracts.results.synthesize import Thesis
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_contracts.theses import IssueCode, PrincipleType, RuleStep
from peirce_text.conditions import conditions, content

Cause = Literal["trimmed", "demoted", "disputed", "weak"]

_REMEDIES: dict[Cause, str] = {
    "trimmed": "Narrow the topic or split the theses, since only {cap} of the principles fit.",
    "demoted": "Strengthen the evidence for what fell under the confidence floor.",
    "disputed": "Check the tensions, and correct any edge that is no real contradiction.",
    "weak": "Add sources that confirm the theses of low confidence, or take those out.",
}


def claim(kind: PrincipleType, stated: Sequence[Thesis]) -> str:
    if kind != "conditional":
        said = list(dict.fromkeys(thesis.claim for thesis in stated))
        return said[0] if len(said) == 1 else " ".join(map(_closed, said))
    return " But: ".join(map(_in_context, stated))


def conditions_of(kind: PrincipleType, stated: Sequence[Thesis]) -> list[str]:
    """For a conditional principle, one entry for each side that states any."""
    each = [conditions(thesis.claim, thesis.context) for thesis in stated]
    if kind != "conditional":
        return list(dict.fromkeys(condition for own in each for condition in own))
    sides = (t.context or "; ".join(own) for t, own in zip(stated, each, strict=True))
    return list(dict.fromkeys(filter(None, sides)))


def caveat(dissent: Sequence[Thesis], noted: Sequence[Thesis]) -> str | None:
    parts = [
        f"{opening} {_cited(theses)}"
        for opening, theses in (
            ("Disputed by", dissent),
            ("On this topic, but not established:", noted),
        )
        if theses
    ]
    return " ".join(parts) or None


def demotion(
    one: Composition,
    stated: Sequence[Thesis],
    dissent: Sequence[Thesis],
    settings: SynthesizeSettings,
) -> str:
    why = f"Confidence {one.confidence:g} is under {settings.confidence_floor:g}:"
    return " ".join(filter(None, (why, _cited(stated), caveat(dissent, ()))))


def derivation(
    one: Composition,
    sizes: Sequence[tuple[int, int]],
    tensions: Sequence[Tension],
    settings: SynthesizeSettings,
) -> str:
    """`sizes` has, for each claim stated, the sources behind it and those in its cluster."""
    merged = f" It merges {len(one.states)} principles, at their lowest confidence."
    merged = merged if len(one.states) > 1 else ""
    if one.type == "universal":
        shares = " and ".join(f"{own} of {every}" for own, every in sizes)
        return f"{shares} sources agree. The confidence is their mean.{merged}"
    if one.type == "resolved":
        rules = " and ".join(dict.fromkeys(t.method for t in tensions if t.winner in one.theses))
        return f"It wins on {rules}. The confidence is the winner's × {settings.resolved_factor:g}."
    if one.type == "conditional":
        return f"The rules do not separate the sides, so it has the fixed {one.confidence:g}."
    return (
        "No source contradicts it, and too few state it for a consensus. The confidence is the "
        f"thesis's × {settings.extension_factor:g}.{merged}"
    )


def step(one: RuleStep, first: Thesis, second: Thesis, settings: SynthesizeSettings) -> str:
    a, b = one.values
    if a is None or b is None:
        lacking = " and ".join(t.id for t, value in ((first, a), (second, b)) if value is None)
        what = "source type" if one.rule == "authority" else "year"
        return f"skipped: no {what} is known for {lacking}"
    decided = one.outcome == "decided"
    over = "more" if decided else "not more"
    if one.rule == "authority":
        kinds = [f"{t.source_type or 'quality'} {v:g}" for t, v in ((first, a), (second, b))]
        return f"{' against '.join(kinds)}: {over} than {settings.authority_gap:g} apart"
    if one.rule == "recency":
        return f"{a:.0f} against {b:.0f}: {over} than {settings.recency_gap} years apart"
    what = "conditions of its own" if one.rule == "specificity" else "sources"
    return f"{what}, {a:g} against {b:g}" + ("" if decided else ": equal")


def reason(cause: Cause, cap: int, settings: SynthesizeSettings) -> str:
    return {
        "trimmed": f"its principle did not fit under the cap of {cap}",
        "demoted": f"its principle has a confidence under {settings.confidence_floor:g}",
        "disputed": "it is disputed, and no principle settles or names it",
        "weak": f"it has no consensus, and a confidence not over {settings.extension_threshold:g}",
    }[cause]


def remediation(code: IssueCode, causes: Collection[Cause], cap: int) -> str:
    if code == "PARSIMONY_FAILURE":
        return f"Consolidate the principles to {cap} or fewer."
    if code == "CONFIDENCE_FAILURE":
        return "Strengthen the evidence, or demote the principle to a caveat."
    found = [text.format(cap=cap) for cause, text in _REMEDIES.items() if cause in causes]
    return " ".join(found) or "Add principles or broaden those that there are."


def _closed(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def _in_context(thesis: Thesis) -> str:
    if thesis.context and not content(thesis.context) <= content(thesis.claim):
        return f"{thesis.claim.rstrip('.')} ({thesis.context})."
    return _closed(thesis.claim)


def _cited(theses: Sequence[Thesis]) -> str:
    names: dict[str, list[str]] = {}
    for thesis in sorted(theses, key=lambda thesis: thesis.id):
        names.setdefault(_in_context(thesis), []).append(f"{thesis.source} ({thesis.id})")
    return " ".join(f"{', '.join(who)}: “{said}”" for said, who in names.items())
