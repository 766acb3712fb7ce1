"""The report of integration: the theories, their dependencies, and the coverage of the question."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from peirce_contracts.results.discover import DiscoverResult
from peirce_contracts.results.integration import (
    Cluster,
    Dependency,
    IntegrateResult,
    QueryCoverage,
    Theory,
)
from peirce_gateway.reports import blocks as b
from peirce_gateway.reports import mermaid
from peirce_gateway.reports.text import count, joined

Integrated = DiscoverResult | IntegrateResult
THEORIES_SHOWN = 10
ITEMS_SHOWN = 15


def report(result: IntegrateResult) -> Iterator[b.Blocks]:
    yield b.detail(b.Title(result.question or "Research programme"))
    given = count(len(result.hypotheses), "hypothesis")
    if found := result.integration:
        theories = count(len(found.integrated_theories), "theory")
        needs = count(len(found.dependencies), "dependency")
        yield b.Paragraph(f"{given}: {joined(', ', theories, needs, coverage_summary(result))}.")
    else:
        yield b.Paragraph(f"{given}, not integrated.")
    yield programme(result)
    rows = (
        (h.id, h.title, h.statement, f"{h.composite:g}" if h.composite else "", h.verdict)
        for h in result.hypotheses
    )
    heads = ("Id", "Title", "Statement", "Composite", "Verdict")
    yield b.detail(b.Section("Hypotheses", b.Table(heads, rows)))


def coverage_summary(result: Integrated) -> str:
    coverage = result.integration.query_coverage if result.integration else None
    if coverage is None:
        return ""
    return f"{coverage.overall_coverage_score:.0%} coverage with {count(len(coverage.gaps), 'gap')}"


class _Names:
    """How the report refers to hypotheses."""

    def __init__(self, result: Integrated, dependencies: Sequence[Dependency]) -> None:
        self.titles = {one.id: one.title for one in result.hypotheses}
        self._ends: dict[tuple[str, bool], dict[str, None]] = defaultdict(dict)
        for edge in dependencies:
            self._ends[edge.from_hypothesis_id, edge.bidirectional][edge.to_hypothesis_id] = None

    def of(self, id_: str) -> str:
        return f"{self.titles.get(id_, id_)} [{id_}]"

    def with_needs(self, id_: str) -> str:
        needs, cycle = ", ".join(self._ends[id_, False]), ", ".join(self._ends[id_, True])
        notes = joined("; ", needs and f"needs {needs}", cycle and f"in a cycle with {cycle}")
        return joined(" ", self.of(id_), notes and f"({notes})")


def programme(result: Integrated) -> Iterator[b.Blocks]:
    """The part that discover's report has too."""
    if (found := result.integration) is None:
        return
    names = _Names(result, found.dependencies)
    theories = {theory.cluster_id: theory for theory in found.integrated_theories}
    entries = [_cluster(one, theories.get(one.id), names) for one in found.clusters]
    grouped = {id_ for cluster in found.clusters for id_ in cluster.hypothesis_ids}
    alone = (names.with_needs(id_) for id_ in found.investigation_order if id_ not in grouped)
    none = not entries and b.Paragraph("No hypotheses were grouped into a theory.")
    body = [b.first(THEORIES_SHOWN, entries), none, _list("On their own:", alone)]
    yield b.Section("Integrated theories", body, banner=True)
    if found.dependencies:
        yield b.detail(b.Section("Dependencies", _dependencies(found.dependencies, names)))
    if found.query_coverage:
        yield b.Section("Query coverage", _coverage(found.query_coverage), banner=True)


def _cluster(cluster: Cluster, theory: Theory | None, names: _Names) -> b.Entry:
    criteria = ", ".join((cluster.primary_criterion, *cluster.secondary_criteria))
    grouped = b.Fact("Grouped by:", f"{criteria}. {cluster.cluster_rationale}")
    steps = map(names.with_needs, cluster.hypothesis_ids)
    order = _list("Investigation order:", steps, numbered=True)
    if theory is None:
        return b.Entry(None, f"Cluster, with no theory: {cluster.name}", [grouped, order])
    value = theory.composite_confidence
    figure = value is not None and f"{value:.2f}. "
    roles = (f"{names.of(part.hypothesis_id)}: {part.role}" for part in theory.component_summaries)
    body = [
        b.Fact("Unifying principle:", theory.unifying_principle),
        b.Fact("Statement:", theory.composite_statement),
        grouped,
        b.Fact("Confidence:", [figure, theory.confidence_rationale]),
        _list("Components:", roles),
        _list("Synergies:", theory.synergies_identified),
        _list("Tensions:", theory.tensions_identified),
        _list("Risks:", theory.integration_risks),
        order,
    ]
    return b.Entry(None, f"Theory: {cluster.name}", body)


def _dependencies(edges: Sequence[Dependency], names: _Names) -> Iterator[b.Blocks]:
    source, drawn = mermaid.flowchart(edges, names.titles)
    cut = f" The graph has the {drawn} strongest, and the table has them all."
    key = "An arrow points to what is needed. Thick is strong, and dotted is weak."
    yield b.Paragraph([key, drawn < len(edges) and cut]), b.Diagram(source)
    rows = (
        (
            names.of(edge.from_hypothesis_id),
            names.of(edge.to_hypothesis_id),
            edge.dependency_type + ", in a cycle" * edge.bidirectional,
            edge.strength,
            edge.explanation,
        )
        for edge in edges
    )
    yield b.Table(("Hypothesis", "Needs", "Type", "Strength", "Why"), rows)


def _coverage(coverage: QueryCoverage) -> Iterator[b.Blocks]:
    wanted = {need.id: f"“{need.description}”" for need in coverage.extracted_requirements}
    gaps = {gap.requirement_id for gap in coverage.gaps}
    found = {
        row.requirement_id: f"{', '.join(row.covered_by_hypothesis_ids) or 'none'} "
        f"({row.coverage_strength}). {row.coverage_explanation}"
        for row in coverage.coverage_map
    }
    yield b.brief(b.Fact("Question:", coverage.original_query))
    yield b.Fact("Overall coverage:", f"{coverage.overall_coverage_score:.0%}")
    covered = (f"{wanted[id_]} → {text}" for id_, text in found.items() if id_ not in gaps)
    yield _list("Covered requirements:", covered)
    entries = []
    for gap in coverage.gaps:
        nearest = b.detail(b.Fact("Nearest:", found.get(gap.requirement_id)))
        advice = [b.Fact("Suggested:", approach) for approach in gap.suggested_approaches]
        body: b.Blocks = [b.Paragraph(gap.gap_description), nearest, advice]
        entries.append(b.Entry(b.brief("-"), wanted[gap.requirement_id], body))
    yield b.Section("Gaps identified:", entries)
    yield _list("Not assessed, and left out of the score:", map(wanted.get, coverage.unassessed))


def _list(title: str, lines: Iterable[str | None], *, numbered: bool = False) -> b.Section:
    return b.Section(title, b.first(ITEMS_SHOWN, b.items(lines, numbered=numbered)))
