"""Phase 4 of synthesis: from variants and resolved tensions to candidate principles."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from peirce_contracts.events.synthesize import Cluster, Comparison, Composition, Tension, Variant
from peirce_contracts.results.synthesize import Thesis
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_contracts.theses import PrincipleType
from peirce_views.synthesize.variants import clearest

MOST_SIDES = 4
"""A conditional principle states this many. Its caveat names any others."""


@dataclass(frozen=True)
class Groundwork:
    """What clustering, consensus and resolution found, from which principles are composed."""

    theses: Mapping[str, Thesis]
    clusters: Sequence[Cluster]
    comparisons: Sequence[Comparison]
    variants: Sequence[Variant]
    tensions: Sequence[Tension]
    settings: SynthesizeSettings

    @cached_property
    def variant(self) -> dict[str, Variant]:
        """For the key of any thesis, the variant that it belongs to."""
        return {key: variant for variant in self.variants for key in variant.theses}

    @cached_property
    def topic(self) -> dict[str, int]:
        return {key: cluster.topic for cluster in self.clusters for key in cluster.theses}

    @cached_property
    def implied(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for one in self.comparisons:
            if one.relation == "entails":
                found.setdefault(one.first, []).append(one.second)
        return found

    def members(self, variants: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted({key for id_ in variants for key in self.variant[id_].theses}))

    def sources(self, keys: Iterable[str]) -> int:
        return len({self.theses[key].source_id for key in keys})


def candidates(found: Groundwork) -> list[Composition]:
    """Every principle that the variants and tensions give, before the floor and the cap."""
    settings = found.settings
    made = []
    for variant in found.variants:
        if variant.standing == "consensus":
            made.append(_principle(found, "universal", variant.confidence, [variant.id]))
        elif variant.standing == "uncontradicted":
            surest = min((found.theses[key] for key in variant.theses), key=clearest)
            if surest.confidence > settings.extension_threshold:
                speaks = found.theses[variant.id].confidence > settings.extension_threshold
                said = found.theses[variant.id] if speaks else surest
                confidence = said.confidence * settings.extension_factor
                made.append(_principle(found, "extension", confidence, [said.key]))
    return [*made, *_from_tensions(found)]


def _from_tensions(found: Groundwork) -> Iterator[Composition]:
    """A variant gives one principle however many its tensions, and none if it lost one."""
    settings = found.settings
    lead = {v: key for t in found.tensions for v, key in zip(t.variants, t.leads, strict=True)}
    lost = _defeated(found)
    standing = sorted(lead.keys() - lost, key=lambda id_: (-found.variant[id_].sources, id_))
    winners = {found.variant[t.winner].id for t in found.tensions if t.winner}
    used: set[str] = set()
    for id_ in standing:
        if id_ in used:
            continue
        rivals = sorted(
            set(found.variant[id_].contradicts) - lost,
            key=lambda other: (-found.variant[other].sources, other),
        )
        sides = [id_]
        for rival in rivals:
            opposes_all = set(sides) <= set(found.variant[rival].contradicts)
            if opposes_all and len(sides) < MOST_SIDES and (rival not in used or len(sides) == 1):
                sides.append(rival)
        used.update([id_, *rivals], *(found.variant[side].contradicts for side in sides))
        if id_ in winners and not rivals:
            confidence = found.theses[lead[id_]].confidence * settings.resolved_factor
            yield _principle(found, "resolved", confidence, [lead[id_]])
        else:
            leads = [lead[side] for side in sides]
            yield _principle(found, "conditional", settings.conditional_confidence, leads)


def _defeated(found: Groundwork) -> set[str]:
    """Rules that skip unknowns can run in a circle, and then no side of it is defeated."""
    import networkx as nx

    beats: nx.DiGraph[str] = nx.DiGraph()
    for tension in found.tensions:
        if tension.winner:
            won = found.variant[tension.winner].id
            beats.add_edge(won, next(side for side in tension.variants if side != won))
    circles = nx.condensation(beats)
    beaten = (circles.nodes[node]["members"] for node in circles if circles.in_degree(node))
    overruled = (v.contradicts for v in found.variants if v.standing == "consensus")
    return set[str]().union(*beaten, *overruled)


def _principle(
    found: Groundwork, kind: PrincipleType, confidence: float, states: Sequence[str]
) -> Composition:
    states = sorted(states, key=lambda key: (-found.variant[key].sources, found.theses[key].claim))
    own = found.members(states)
    opposed = found.members(other for key in states for other in found.variant[key].contradicts)
    implied = {other for key in states for other in found.implied.get(key, ())}
    return Composition(
        type=kind,
        confidence=round(confidence, 6),
        topic=found.topic[states[0]],
        states=tuple(states),
        theses=own,
        dissent=tuple(sorted(set(opposed) - set(own))),
        entailed=tuple(sorted(implied.difference(own, opposed))),
    )
