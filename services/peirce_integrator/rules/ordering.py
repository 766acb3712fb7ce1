"""Cycles among dependencies, and the order in which to investigate."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import networkx as nx

from peirce_contracts.events.integration import Programme
from peirce_contracts.results.integration import Candidate, Dependency

_STRONGEST_FIRST = {"strong": 0, "moderate": 1, "weak": 2}


class DependencyGraph:
    """The dependency graph. Each cycle is condensed to one step, so an order always exists."""

    def __init__(self, hypotheses: Sequence[Candidate], dependencies: Iterable[Dependency]) -> None:
        self._rank = {h.id: (-(h.composite or 0.0), h.id) for h in hypotheses}
        self._edges = sorted(dependencies, key=_sort_key)
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(self._rank)
        for edge in self._edges:
            graph.add_edge(edge.to_hypothesis_id, edge.from_hypothesis_id)
            if edge.bidirectional:
                graph.add_edge(edge.from_hypothesis_id, edge.to_hypothesis_id)
        self._steps = nx.condensation(graph)
        self._step_of: Mapping[str, int] = self._steps.graph["mapping"]

    def dependencies(self) -> list[Dependency]:
        """The strongest of any that repeat, with those in a cycle made bidirectional."""
        kept: dict[tuple[str, str, str], Dependency] = {}
        for edge in self._edges:
            start, end = edge.from_hypothesis_id, edge.to_hypothesis_id
            cyclic = self._step_of[start] == self._step_of[end]
            marked = edge.model_copy(update={"bidirectional": cyclic})
            kept.setdefault((start, end, edge.dependency_type), marked)
        return list(kept.values())

    def order(self, members: Collection[str]) -> list[str]:
        """What is needed comes first, even through a hypothesis outside `members`; then score."""
        inside: dict[int, list[str]] = {}
        for member in sorted(members, key=self._rank.__getitem__):
            inside.setdefault(self._step_of[member], []).append(member)
        between = _reach(self._steps.succ, inside) & _reach(self._steps.pred, inside)
        steps = nx.lexicographical_topological_sort(
            self._steps.subgraph(between),
            # An outsider has nothing to list, so it is passed as soon as it can be.
            key=lambda step: self._rank[inside[step][0]] if step in inside else (-99.0, ""),
        )
        return [member for step in steps for member in inside.get(step, ())]


def unclustered(hypotheses: Sequence[Candidate], dependencies: Iterable[Dependency]) -> Programme:
    """What still stands when similarity could not be measured."""
    needs = DependencyGraph(hypotheses, dependencies)
    order = needs.order([hypothesis.id for hypothesis in hypotheses])
    return Programme(clusters=(), dependencies=tuple(needs.dependencies()), order=tuple(order))


def _reach(following: Mapping[int, Iterable[int]], starts: Iterable[int]) -> set[int]:
    seen = set(starts)
    frontier = list(seen)
    while frontier:
        fresh = set(following[frontier.pop()]) - seen
        seen |= fresh
        frontier += fresh
    return seen


def _sort_key(edge: Dependency) -> tuple[str, str, str, int, str]:
    ends = (edge.from_hypothesis_id, edge.to_hypothesis_id)
    return (*ends, edge.dependency_type, _STRONGEST_FIRST[edge.strength], edge.explanation)
