"""Code chooses the clusters: by average linkage, then by strong dependencies."""

import json
import uuid
from collections import Counter
from collections.abc import Iterable, Sequence

import networkx as nx
import numpy as np

from peirce_contracts.events.integration import Programme
from peirce_contracts.results.integration import Candidate, Cluster, Criterion, Dependency
from peirce_integrator.rules.ordering import DependencyGraph
from peirce_integrator.rules.similarity import Likeness, Matrix, mean_pairwise

_NAMESPACE = uuid.uuid5(uuid.NAMESPACE_OID, "peirce.integration")
# The mean pairwise value from which a part of the similarity is named as a further criterion.
NOTABLE = 0.4


def derived_id(kind: str, members: Iterable[str]) -> str:
    return str(uuid.uuid5(_NAMESPACE, json.dumps([kind, *sorted(members)])))


def programme(
    hypotheses: Sequence[Candidate],
    dependencies: Iterable[Dependency],
    alike: Likeness,
    threshold: float,
) -> Programme:
    """`hypotheses` are sorted by id, which is what makes ties fall the same way every time."""
    needs = DependencyGraph(hypotheses, dependencies)
    edges = needs.dependencies()
    place = {hypothesis.id: index for index, hypothesis in enumerate(hypotheses)}
    strong: nx.Graph[int] = nx.empty_graph(len(hypotheses))
    strong.add_edges_from(
        (place[e.from_hypothesis_id], place[e.to_hypothesis_id])
        for e in edges
        if e.strength == "strong"
    )
    similarity = alike.total()
    labels = average_linkage(similarity, threshold)
    joined = strong.copy()
    firsts: dict[int, int] = {}
    joined.add_edges_from((firsts.setdefault(label, i), i) for i, label in enumerate(labels))

    clusters = []
    for members in (sorted(group) for group in nx.connected_components(joined) if len(group) > 1):
        links = strong.subgraph(members)
        chain = len({labels[member] for member in members}) > 1 or nx.is_connected(links)
        shared = _shared(alike, members)
        criteria = _criteria(shared, chain=chain, linked=links.number_of_edges() > 0)
        order = needs.order([hypotheses[member].id for member in members])
        cohesion = mean_pairwise(similarity, members)
        clusters.append(
            Cluster(
                id=derived_id("cluster", order),
                name=_name([hypotheses[place[member]] for member in order], criteria[0]),
                hypothesis_ids=order,
                primary_criterion=criteria[0],
                secondary_criteria=criteria[1:],
                cohesion_score=cohesion,
                cluster_rationale=_rationale(len(order), chain, cohesion, shared),
            )
        )
    clusters.sort(key=lambda c: (-len(c.hypothesis_ids), -c.cohesion_score, c.id))
    return Programme(
        clusters=tuple(clusters), dependencies=tuple(edges), order=tuple(needs.order(place))
    )


def average_linkage(similarity: Matrix, threshold: float) -> list[int]:
    """A label for each row. Groups merge while their mean similarity is at least `threshold`."""
    from scipy.cluster.hierarchy import fcluster, linkage

    distances = np.maximum(1 - similarity[np.triu_indices(len(similarity), 1)], 0)
    labels = fcluster(linkage(distances, "average"), 1 - threshold + 1e-9, "distance")
    return [int(label) for label in labels]


def _shared(alike: Likeness, members: Sequence[int]) -> dict[Criterion, float]:
    return {
        "shared-mechanism": mean_pairwise(alike.mechanism, members),
        "shared-source-domain": mean_pairwise(alike.source_domain, members),
        "complementary-predictions": mean_pairwise(alike.prediction, members),
        "shared-target-domain": mean_pairwise(alike.target_domain, members),
    }


def _criteria(shared: dict[Criterion, float], *, chain: bool, linked: bool) -> list[Criterion]:
    """The first is the part that adds most to the cohesion, unless the cluster is a chain."""
    weights = {"shared-mechanism": 0.3, "complementary-predictions": 0.2}
    ranked = sorted(shared, key=lambda name: -shared[name] * weights.get(name, 0.15))
    notable = [name for name in ranked if shared[name] >= NOTABLE]
    if chain:
        return ["prerequisite-chain", *notable]
    criteria = list(dict.fromkeys([ranked[0], *notable]))
    return [*criteria, "prerequisite-chain"] if linked else criteria


def _name(members: Sequence[Candidate], criterion: Criterion) -> str:
    if criterion == "prerequisite-chain":
        return f"From {members[0].title} to {members[-1].title}"
    domains = Counter(member.source_domain for member in members if member.source_domain)
    if criterion == "shared-source-domain" and domains:
        return (
            f"{members[0].title}, and {len(members) - 1} more from {domains.most_common(1)[0][0]}"
        )
    return f"{members[0].title}, and {len(members) - 1} more like it"


def _rationale(size: int, chain: bool, cohesion: float, shared: dict[Criterion, float]) -> str:
    cause = "Strong dependencies join" if chain else "Their similarity joins"
    mechanism, source, prediction, target = shared.values()
    return (
        f"{cause} these {size} hypotheses. Mean similarity is {cohesion:.2f}: mechanisms overlap "
        f"{mechanism:.2f} and predictions {prediction:.2f}; {source:.0%} of pairs share a source "
        f"domain and {target:.0%} a target domain."
    )
