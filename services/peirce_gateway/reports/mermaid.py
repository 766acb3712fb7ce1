"""The dependencies between hypotheses as a Mermaid flowchart."""

from collections.abc import Mapping, Sequence

from peirce_contracts.results.integration import Dependency
from peirce_gateway.reports.text import line, short

# Mermaid refuses a diagram of over 500 edges or 50,000 characters.
MOST_EDGES = 100
MOST_CHARACTERS = 45_000
_ARROWS = {"strong": "==>", "moderate": "-->", "weak": "-.->"}


def flowchart(edges: Sequence[Dependency], titles: Mapping[str, str]) -> tuple[str, int]:
    """The source, and how many of the edges it has: the strongest, as many as fit."""
    drawn = sorted(edges, key=lambda edge: list(_ARROWS).index(edge.strength))[:MOST_EDGES]
    while len(source := _source(drawn, titles)) > MOST_CHARACTERS:
        drawn = drawn[: len(drawn) // 2]
    return source, len(drawn)


def _source(edges: Sequence[Dependency], titles: Mapping[str, str]) -> str:
    """Nodes get names of our own, since a user's id could be a word of Mermaid's syntax."""
    ends = (id_ for edge in edges for id_ in (edge.to_hypothesis_id, edge.from_hypothesis_id))
    nodes = {id_: f"n{number}" for number, id_ in enumerate(dict.fromkeys(ends), 1)}
    lines = ["flowchart BT"]
    for id_, node in nodes.items():
        text = short(line(f"{id_}: {titles.get(id_, id_)}"), 70)
        label = "".join(c if c.isalnum() or c in " ,.:-…" else f"#{ord(c)};" for c in text)
        lines.append(f'    {node}["{label}"]')
    for edge in edges:
        start, end = nodes[edge.from_hypothesis_id], nodes[edge.to_hypothesis_id]
        arrow = "<" * edge.bidirectional + _ARROWS[edge.strength]
        lines.append(f"    {start} {arrow}|{edge.dependency_type}| {end}")
    return "\n".join(lines)
