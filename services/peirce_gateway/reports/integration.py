"""Integration in the terminal: the theories, then the coverage of the question."""

from collections.abc import Iterator, Mapping, Sequence

from rich.console import Console
from rich.text import Text

from peirce_contracts.results.integration import (
    Cluster,
    Dependency,
    IntegrateResult,
    Integration,
    QueryCoverage,
    Theory,
)
from peirce_gateway.reports.plain import count, line

Titles = Mapping[str, str]

MOST_THEORIES = 10
MOST_ITEMS = 15


def report(result: IntegrateResult, console: Console) -> None:
    console.print(Text(headline(result), style="bold"))
    print_integration(result.integration, {h.id: h.title for h in result.hypotheses}, console)


def headline(result: IntegrateResult) -> str:
    given, found = count(len(result.hypotheses), "hypothesis", "hypotheses"), result.integration
    if found is None:
        return f"{given}, not integrated."
    theories = count(len(found.integrated_theories), "theory", "theories")
    text = f"{given}: {theories}, {count(len(found.dependencies), 'dependency', 'dependencies')}"
    if coverage := found.query_coverage:
        text += f", {coverage.overall_coverage_score:.0%} coverage"
        text += f" with {count(len(coverage.gaps), 'gap')}"
    return f"{text}."


def print_integration(integration: Integration | None, titles: Titles, console: Console) -> None:
    if integration is None:
        return
    console.print()
    _heading(console, "INTEGRATED THEORIES")
    theories = {theory.cluster_id: theory for theory in integration.integrated_theories}
    needs = needs_of(integration.dependencies)
    for cluster in integration.clusters[:MOST_THEORIES]:
        _theory(console, cluster, theories.get(cluster.id), titles, needs)
    if (hidden := len(integration.clusters) - MOST_THEORIES) > 0:
        console.print(f"… and {hidden:,} more. Write them all with -o FILE.md.\n")
    if not integration.clusters:
        console.print("No hypotheses were grouped into a theory.\n")
    if alone := standing_alone(integration):
        _list(console, "On their own", [step(name, titles, needs) for name in alone])
    if integration.query_coverage:
        _heading(console, "QUERY COVERAGE")
        _coverage(console, integration.query_coverage)


def needs_of(dependencies: Sequence[Dependency]) -> dict[str, list[Dependency]]:
    needs: dict[str, list[Dependency]] = {}
    for edge in dependencies:
        needs.setdefault(edge.from_hypothesis_id, []).append(edge)
    return needs


def standing_alone(integration: Integration) -> list[str]:
    grouped = {name for cluster in integration.clusters for name in cluster.hypothesis_ids}
    return [name for name in integration.investigation_order if name not in grouped]


def label(name: str, titles: Titles) -> str:
    return f"{titles.get(name, name)} [{name}]"


def step(name: str, titles: Titles, needs: Mapping[str, Sequence[Dependency]]) -> str:
    """A hypothesis, with what it has to wait for."""
    notes = []
    for words, cyclic in (("needs", False), ("in a cycle with", True)):
        ends = (e.to_hypothesis_id for e in needs.get(name, ()) if e.bidirectional == cyclic)
        if listed := ", ".join(dict.fromkeys(ends)):
            notes.append(f"{words} {listed}")
    return label(name, titles) + (f" ({'; '.join(notes)})" if notes else "")


def grouping(cluster: Cluster) -> str:
    return ", ".join((cluster.primary_criterion, *cluster.secondary_criteria))


def confidence(theory: Theory) -> str:
    value = theory.composite_confidence
    return ("" if value is None else f"{value:.2f}. ") + theory.confidence_rationale


def _theory(
    console: Console,
    cluster: Cluster,
    theory: Theory | None,
    titles: Titles,
    needs: Mapping[str, Sequence[Dependency]],
) -> None:
    kind = "Theory" if theory else "Cluster, with no theory"
    console.print(Text(f"{kind}: {line(cluster.name)}", style="bold cyan"))
    facts = [("Grouped by:", f"{grouping(cluster)}. {cluster.cluster_rationale}")]
    if theory:
        facts = [
            ("Unifying principle:", theory.unifying_principle),
            ("Statement:", theory.composite_statement),
            *facts,
            ("Confidence:", confidence(theory)),
        ]
    _rows(console, facts, style="bold")
    if theory:
        parts = theory.component_summaries
        _list(console, "Components", [f"{label(p.hypothesis_id, titles)}: {p.role}" for p in parts])
        _list(console, "Synergies", theory.synergies_identified)
        _list(console, "Tensions", theory.tensions_identified)
        _list(console, "Risks", theory.integration_risks)
    order = [step(name, titles, needs) for name in cluster.hypothesis_ids]
    _list(console, "Investigation order", order, numbered=True)


def _coverage(console: Console, coverage: QueryCoverage) -> None:
    wanted = {r.id: f"“{r.description}”" for r in coverage.extracted_requirements}
    score = f"{coverage.overall_coverage_score:.0%}"
    facts = [("Question:", coverage.original_query), ("Overall coverage:", score)]
    _rows(console, facts, style="bold")
    gaps = {gap.requirement_id for gap in coverage.gaps}
    covered = [
        f"{wanted[row.requirement_id]} → {', '.join(row.covered_by_hypothesis_ids)} "
        f"({row.coverage_strength}). {row.coverage_explanation}"
        for row in coverage.coverage_map
        if row.requirement_id not in gaps
    ]
    _list(console, "Covered requirements", covered)

    def gap_rows() -> Iterator[tuple[str, str]]:
        for gap in coverage.gaps:
            yield "  -", f"{wanted[gap.requirement_id]}: {gap.gap_description}"
            yield from (("", f"Suggested: {approach}") for approach in gap.suggested_approaches)

    if coverage.gaps:
        console.print(Text("Gaps identified:", style="bold"))
        _rows(console, list(gap_rows()))
    _list(
        console, "Not assessed, and left out of the score", [wanted[r] for r in coverage.unassessed]
    )


def _heading(console: Console, text: str) -> None:
    console.print(Text(f"{'=' * 40}\n  {text}\n{'=' * 40}\n", style="bold"))


def _list(console: Console, title: str, items: Sequence[str], *, numbered: bool = False) -> None:
    if not items:
        return
    console.print(Text(f"{title}:", style="bold"))
    rows = [
        (f"  {n}." if numbered else "  -", text) for n, text in enumerate(items[:MOST_ITEMS], 1)
    ]
    if len(items) > MOST_ITEMS:
        rows.append(("", f"… and {len(items) - MOST_ITEMS:,} more"))
    _rows(console, rows)


def _rows(console: Console, rows: Sequence[tuple[str, str]], style: str = "") -> None:
    indent = max(len(head) for head, _ in rows) + 1
    for head, text in rows:
        wrapped = Text(line(text)).wrap(console, max(20, console.width - indent)) if text else ()
        for number, part in enumerate(wrapped):
            margin = ("" if number else head).ljust(indent)
            console.print(Text.assemble((margin, style), part.plain.rstrip()), soft_wrap=True)
    console.print()
