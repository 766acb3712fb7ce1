"""The evidence of a verify run as a networkx graph."""

import re
from typing import TYPE_CHECKING, Any

from peirce_contracts.results.verify import Correction, VerifyResult

if TYPE_CHECKING:
    import networkx as nx

HYPOTHESIS = "hypothesis"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_OF_SOURCE = {"stance", "finding", "confidence", "counted", "outcome", "reason", "study", "design"}


def evidence_graph(result: VerifyResult) -> "nx.MultiDiGraph[str]":
    """Nodes have a `kind`: hypothesis, source, fragment or claim. Edges have a `relation`.

    A source `contains` its fragments and has a stance on the hypothesis. A fragment is the
    `origin` of its own claims, and supports, refutes or is neutral to those of other studies.
    """
    import networkx as nx

    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(run_id=result.run_id, head=result.head)

    def node(name: str, kind: str, label: str, values: dict[str, Any]) -> None:
        graph.add_node(name, **_plain({**values, "kind": kind, "label": label}))

    def edge(start: str, end: str, key: str, relation: str, values: dict[str, Any]) -> None:
        graph.add_edge(start, end, key, **_plain({**values, "relation": relation}))

    verdict = result.verdict
    votes = verdict.model_dump(include={"supports", "refutes", "sparse"})
    node(HYPOTHESIS, "hypothesis", result.hypothesis, {"verdict": verdict.label, **votes})
    records = {r.id: r for r in sorted(result.sources, key=lambda r: r.status != "duplicate")}
    for row in result.evidence:
        record = records[row.source_id]
        values = record.model_dump(include={"doi", "year"}) | row.model_dump(include=_OF_SOURCE)
        node(row.source_id, "source", record.title or record.key, values)
        if row.finding or row.correction:
            vote = row.model_dump(include={"confidence", "counted"}) | _who(row.correction)
            edge(row.source_id, HYPOTHESIS, f"stance-{row.source_id}", row.stance, vote)
    for fragment in result.fragments:
        node(fragment.id, "fragment", fragment.text, fragment.model_dump(exclude={"id", "text"}))
        edge(fragment.source_id, fragment.id, f"contains-{fragment.id}", "contains", {})
    for claim in result.claims:
        values = claim.model_dump(include={"source_id", "supports", "refutes", "support_ratio"})
        node(claim.id, "claim", claim.text, {**values, "quote": claim.quote.text})
    for link in result.edges:
        values = link.model_dump(include={"confidence", "counted"}) | _who(link.correction)
        edge(link.fragment_id, link.claim_id, link.id, link.relation, values)
    return graph


def _who(correction: Correction | None) -> dict[str, str | None]:
    return {"corrected_by": correction.actor, "was": correction.was} if correction else {}


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    """GraphML has no null, and XML no control characters."""
    return {
        name: _NOT_IN_XML.sub("\ufffd", value) if isinstance(value, str) else value
        for name, value in values.items()
        if value is not None
    }
