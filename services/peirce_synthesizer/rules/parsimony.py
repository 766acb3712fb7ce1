"""Keeps a synthesis smaller than its theses, and mends its coverage where that is honest."""

from collections import Counter
from collections.abc import Collection, Sequence

from peirce_contracts.events.synthesize import Composition, PrinciplesComposed
from peirce_synthesizer.rules.composition import Groundwork
from peirce_views.synthesize.variants import clearest

MOST_STATEMENTS = 3
"""A merged principle makes no more. Any longer, it would be a list that only evades the cap."""
MOST_NOTES = 5
"""The variants that remediation may add to one caveat, for the same reason."""
_RANK = {"universal": 0, "resolved": 1, "conditional": 2, "extension": 3}


def select(candidates: Sequence[Composition], found: Groundwork) -> PrinciplesComposed:
    """Demotes, consolidates, then trims from the end of the order in which they are numbered."""

    floor, cap = found.settings.confidence_floor, found.settings.cap(len(found.theses))
    ranked = _ranked(candidates, found)
    sound = [one for one in ranked if one.confidence >= floor]
    merged = _ranked(consolidated(sound, cap, found), found)
    return PrinciplesComposed(
        round=1,
        cap=cap,
        principles=tuple(merged[:cap]),
        demoted=tuple(one for one in ranked if one.confidence < floor),
        trimmed=tuple(sorted({key for one in merged[cap:] for key in one.theses})),
    )


def consolidated(ranked: Sequence[Composition], cap: int, found: Groundwork) -> list[Composition]:
    """Only while over the cap: drops what a better principle entails, and merges within a topic."""
    kept: list[Composition] = []
    entailed: set[str] = set()
    with_room: dict[tuple[str, int], int] = {}
    excess = len(ranked) - cap
    for one in ranked:
        kind = one.type, one.topic
        # The local engine names no topic, and its clusters are too loose to merge within.
        merges = one.type in ("universal", "extension") and found.theses[one.states[0]].topic
        if excess > 0 and entailed.issuperset(one.theses):
            excess -= 1
        elif excess > 0 and merges and kind in with_room:
            place = with_room[kind]
            kept[place] = _merged(kept[place], one)
            excess -= 1
            if len(kept[place].states) >= MOST_STATEMENTS:
                del with_room[kind]
        else:
            with_room |= {kind: len(kept)} if merges else {}
            kept.append(one)
            entailed.update(one.entailed)
    return kept


def remediate(
    composed: PrinciplesComposed, uncovered: Collection[str], found: Groundwork
) -> PrinciplesComposed:
    """Names uncovered theses in the caveat of a principle on their topic. It promotes none.

    A caveat qualifies a principle. So it takes a thesis that is disputed or too weak to stand,
    and not a sound one that the cap crowded out: that stays uncovered, for all to see.
    """
    principles = list(composed.principles)
    missing, crowded_out = set(uncovered), set(composed.trimmed)
    notes: Counter[int] = Counter()
    for variant in found.variants:
        keys = [key for key in variant.theses if key in missing]
        if not keys or (keys[0] in crowded_out and not variant.contradicts):
            continue
        named = found.theses[keys[0]].topic is not None
        opponents = set(found.members(variant.contradicts))
        homes = [
            (opponents.isdisjoint(one.covers), place)
            for place, one in enumerate(principles)
            if one.topic == found.topic[keys[0]] and notes[place] < MOST_NOTES
        ]
        if homes and (named or not min(homes)[0]):
            place = min(homes)[1]
            noted = (*principles[place].noted, *keys)
            principles[place] = principles[place].model_copy(update={"noted": noted})
            notes[place] += 1
    return composed.model_copy(update={"round": 2, "principles": tuple(principles)})


def _ranked(principles: Sequence[Composition], found: Groundwork) -> list[Composition]:
    """By type, confidence and sources. Among equals the sources take turns, the briefest first."""

    def strength(one: Composition) -> tuple[int, float, int]:
        return _RANK[one.type], -one.confidence, -found.sources(one.theses)

    turns: Counter[str] = Counter()
    placed: list[tuple[tuple[tuple[int, float, int], int, int], Composition]] = []
    for one in sorted(principles, key=lambda p: (strength(p), clearest(found.theses[p.states[0]]))):
        source = found.theses[one.states[0]].source_id
        placed.append(((strength(one), turns[source], len(placed)), one))
        turns[source] += 1
    return [one for _, one in sorted(placed, key=lambda pair: pair[0])]


def _merged(one: Composition, other: Composition) -> Composition:
    return Composition(
        type=one.type,
        confidence=min(one.confidence, other.confidence),
        topic=one.topic,
        states=one.states + other.states,
        theses=tuple(sorted(one.theses + other.theses)),
        dissent=tuple(sorted({*one.dissent, *other.dissent})),
        entailed=tuple(sorted({*one.entailed, *other.entailed})),
    )
