"""Phase 3 of synthesis: which side of a contradiction stands, and by which rule."""

from collections.abc import Mapping, Sequence

from peirce_contracts.events.synthesize import Tension, Variant
from peirce_contracts.results.synthesize import Thesis
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_contracts.theses import Rule, RuleStep
from peirce_text.conditions import conditions, content
from peirce_text.quantities import paired, plain, quantities


def remaining(variants: Sequence[Variant]) -> list[tuple[Variant, Variant]]:
    """The contradictions that no consensus has settled."""
    by_id = {variant.id: variant for variant in variants}
    agreed = {variant.id for variant in variants if variant.standing == "consensus"}
    dissent = {variant.id for variant in variants if not agreed.isdisjoint(variant.contradicts)}
    return [
        (variant, by_id[other])
        for variant in variants
        for other in variant.contradicts
        if variant.id < other
        and agreed.isdisjoint((variant.id, other))
        and not dissent.issuperset((variant.id, other))
    ]


def resolve(
    one: Variant, other: Variant, theses: Mapping[str, Thesis], settings: SynthesizeSettings
) -> Tension:
    """The same for either order of the sides."""
    sides = sorted((one, other), key=lambda side: side.id)
    first, second = (best([theses[key] for key in side.theses]) for side in sides)
    rules: tuple[tuple[Rule, float | None, float | None, float], ...] = (
        ("authority", first.quality, second.quality, settings.authority_gap),
        ("recency", first.year, second.year, settings.recency_gap),
        ("specificity", specificity(first, second), specificity(second, first), 0),
        ("consensus", sides[0].sources, sides[1].sources, 0),
    )
    steps: list[RuleStep] = []
    winner = None
    for rule, a, b, gap in rules:
        if a is None or b is None:
            steps.append(RuleStep(rule=rule, values=(a, b), outcome="unknown"))
        # In floating point, 0.55 - 0.4 is more than 0.15.
        elif round(abs(a - b), 9) <= gap:
            steps.append(RuleStep(rule=rule, values=(a, b), outcome="too_close"))
        else:
            steps.append(RuleStep(rule=rule, values=(a, b), outcome="decided"))
            winner = first.key if a > b else second.key
            break
    return Tension(
        variants=(sides[0].id, sides[1].id),
        leads=(first.key, second.key),
        method=steps[-1].rule if winner else "context_dependent",
        winner=winner,
        steps=tuple(steps),
    )


def best(side: Sequence[Thesis]) -> Thesis:
    """A side's best thesis: by quality, then by recency, specificity and confidence."""
    return min(
        side,
        key=lambda thesis: (
            1 if thesis.quality is None else -thesis.quality,
            -(thesis.year or 0),
            -len(conditions(thesis.claim, thesis.context)),
            -thesis.confidence,
            thesis.key,
        ),
    )


def specificity(thesis: Thesis, opponent: Thesis) -> int:
    """The conditions that it states and its opponent does not.

    "Flow in a pipe" adds nothing to "pipe flow", and the value in dispute is no condition.
    """
    stated = content(" ".join(conditions(opponent.claim, opponent.context)))
    said, disputed = stated | content(opponent.claim), quantities(plain(opponent.claim))

    def adds(phrase: str) -> bool:
        if phrase not in thesis.claim:
            return not content(phrase) <= stated
        return not (content(phrase) <= said or any(paired(quantities(plain(phrase)), disputed)))

    return sum(map(adds, conditions(thesis.claim, thesis.context)))
