"""Groups the theses of a cluster into variants: those that say the same thing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from peirce_contracts.events.synthesize import Cluster, Comparison
from peirce_contracts.results.synthesize import Thesis
from peirce_text.claims import figures
from peirce_text.quantities import Quantity, paired


@dataclass(eq=False)
class Group:
    """Theses that say one thing. `speaker` says it for all, and `barred` ones may not join."""

    speaker: str
    members: set[str]
    sources: set[str]
    barred: set[str]
    figures: set[tuple[Quantity, ...]]

    def admits(self, other: "Group") -> bool:
        """No chain of likenesses may join two theses that contradict, or two different numbers."""
        if other is self or not self.barred.isdisjoint(other.members):
            return False
        return not any(paired(a, b)[1] for a in self.figures for b in other.figures)


def by_cluster(
    clusters: Sequence[Cluster], comparisons: Iterable[Comparison]
) -> dict[str, list[Comparison]]:
    home = {key: cluster.id for cluster in clusters for key in cluster.theses}
    found: dict[str, list[Comparison]] = {cluster.id: [] for cluster in clusters}
    for one in comparisons:
        if one.first in home and home[one.first] == home.get(one.second):
            found[home[one.first]].append(one)
    return found


def groups(
    keys: Sequence[str], theses: Mapping[str, Thesis], comparisons: Sequence[Comparison]
) -> list[Group]:
    """A cluster's groups, the largest first. The order of the inputs makes no difference."""
    home = {
        key: Group(key, {key}, {theses[key].source_id}, set(), _figures(theses[key]))
        for key in keys
    }
    edges = sorted(comparisons, key=lambda one: (-one.confidence, one.first, one.second))
    for one in edges:
        if one.relation == "contradicts" or (one.relation, one.basis) == ("unrelated", "person"):
            home[one.first].barred.add(one.second)
            home[one.second].barred.add(one.first)
    same = [one for one in edges if one.relation == "same"]
    for one in same:
        if one.basis not in ("finding", "person") and home[one.first].admits(home[one.second]):
            _join(home, home[one.first], home[one.second], theses)
    _gather(home, edges, theses)
    for one in same:
        if one.basis == "person" and home[one.first] is not home[one.second]:
            _join(home, home[one.first], home[one.second], theses)
    distinct = {group.speaker: group for group in home.values()}.values()
    return sorted(distinct, key=lambda g: (-len(g.sources), -len(g.members), g.speaker))


def clearest(thesis: Thesis) -> tuple[float, int, str]:
    """Sorts the most confident first, then the shortest."""
    return -thesis.confidence, len(thesis.claim), thesis.key


def _gather(
    home: dict[str, Group], edges: Sequence[Comparison], theses: Mapping[str, Thesis]
) -> None:
    """Entailment and like findings are not transitive, so each must bear on the speaker itself.

    A claim never absorbs one of more sources, or a vague remark would speak for a sharp consensus.
    """
    backers: dict[Group, list[Group]] = {}
    for one in edges:
        first, second = home[one.first], home[one.second]
        mutual = (one.relation, one.basis) == ("same", "finding")
        backing = [(second, first), (first, second)][: 2 if mutual else one.relation == "entails"]
        for hub, backer in backing:
            if len(backer.sources) <= len(hub.sources):
                backers.setdefault(hub, []).append(backer)

    def reach(hub: Group) -> tuple[int, tuple[float, int, str]]:
        return -len(hub.sources.union(*(b.sources for b in backers[hub]))), clearest(
            theses[hub.speaker]
        )

    placed: set[Group] = set()
    for hub in sorted(backers, key=reach):
        for backer in () if hub in placed else backers[hub]:
            if backer not in placed and hub.admits(backer):
                _absorb(home, hub, backer)
                placed |= {hub, backer}


def _join(home: dict[str, Group], one: Group, other: Group, theses: Mapping[str, Thesis]) -> None:
    small, large = sorted((one, other), key=lambda group: len(group.members))
    large.speaker = min(one.speaker, other.speaker, key=lambda key: clearest(theses[key]))
    _absorb(home, large, small)


def _absorb(home: dict[str, Group], group: Group, other: Group) -> None:
    group.members |= other.members
    group.sources |= other.sources
    group.barred |= other.barred
    group.figures |= other.figures
    home.update(dict.fromkeys(other.members, group))


def _figures(thesis: Thesis) -> set[tuple[Quantity, ...]]:
    found = figures(thesis.claim)
    return {found} if found else set()
