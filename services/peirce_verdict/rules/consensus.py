"""Phase 2 of synthesis: how far a cluster's distinct sources agree on each variant."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from peirce_contracts.events.synthesize import Cluster, Comparison, Variant
from peirce_contracts.results.synthesize import Thesis
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_contracts.theses import VariantStanding
from peirce_views.synthesize.variants import groups


def variants_of(
    cluster: Cluster,
    theses: Mapping[str, Thesis],
    comparisons: Sequence[Comparison],
    settings: SynthesizeSettings,
) -> list[Variant]:
    found = groups(cluster.theses, theses, comparisons)
    home = {key: group.speaker for group in found for key in group.members}
    opponents: dict[str, set[str]] = {group.speaker: set() for group in found}
    for one in comparisons:
        if one.relation == "contradicts" and home[one.first] != home[one.second]:
            opponents[home[one.first]].add(home[one.second])
            opponents[home[one.second]].add(home[one.first])
    agreement = {group.speaker: len(group.sources) / cluster.sources for group in found}
    return [
        Variant(
            id=group.speaker,
            cluster=cluster.id,
            theses=tuple(sorted(group.members)),
            sources=len(group.sources),
            agreement=round(agreement[group.speaker], 4),
            confidence=mean_confidence(theses[key] for key in group.members),
            standing=standing(
                agreement[group.speaker],
                [agreement[other] for other in opponents[group.speaker]],
                cluster.sparse,
                settings,
            ),
            contradicts=tuple(sorted(opponents[group.speaker])),
        )
        for group in found
    ]


def standing(
    agreement: float, opponents: Sequence[float], sparse: bool, settings: SynthesizeSettings
) -> VariantStanding:
    """Where the sources say both a thing and its opposite, neither is their consensus."""
    if not sparse and agreement >= settings.consensus > max(opponents, default=-1):
        return "consensus"
    if not opponents:
        return "uncontradicted"
    return "contested" if agreement >= settings.contested else "minority"


def mean_confidence(supporters: Iterable[Thesis]) -> float:
    """Each source weighs the same, however often it repeats itself."""
    by_source: dict[str, list[float]] = {}
    for thesis in supporters:
        by_source.setdefault(thesis.source_id, []).append(thesis.confidence)
    return round(fmean(map(fmean, by_source.values())), 6)
