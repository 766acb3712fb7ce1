"""Integration as Markdown, with a Mermaid graph of the dependencies."""

from collections.abc import Mapping, Sequence

from peirce_contracts.results.integration import (
    Cluster,
    Dependency,
    IntegrateResult,
    Integration,
    QueryCoverage,
    Theory,
)
from peirce_gateway.reports import integration as words
from peirce_gateway.reports.integration import Titles
from peirce_gateway.reports.plain import line, markdown

# Mermaid refuses a diagram of over 500 edges or 50,000 characters.
MOST_EDGES = 100
MOST_CHARACTERS = 45_000


def document(result: IntegrateResult) -> str:
    from peirce_gateway.reports.terminal import provenance

    lines = [f"# {markdown(result.question) or 'Research programme'}", ""]
    if result.status != "completed":
        lines += [f"**This run is {result.status}, so its result is incomplete.**", ""]
    lines += [words.headline(result), ""]
    lines += integration_markdown(result.integration, {h.id: h.title for h in result.hypotheses})
    lines += ["## Hypotheses", ""]
    lines += _table(
        ("Id", "Title", "Statement", "Composite", "Verdict"),
        [
            (h.id, h.title, h.statement, f"{h.composite:g}" if h.composite else "", h.verdict)
            for h in result.hypotheses
        ],
    )
    lines += ["## About this run", ""]
    lines += _list("", [f"{label}: {text}" for label, text in provenance(result)])
    return "\n".join(lines + _list("Warnings", result.warnings))


def integration_markdown(integration: Integration | None, titles: Titles) -> list[str]:
    if integration is None:
        return []
    lines = ["## Integrated theories", ""]
    theories = {theory.cluster_id: theory for theory in integration.integrated_theories}
    needs = words.needs_of(integration.dependencies)
    for cluster in integration.clusters:
        lines += _theory(cluster, theories.get(cluster.id), titles, needs)
    if not integration.clusters:
        lines += ["No hypotheses were grouped into a theory.", ""]
    if alone := [words.step(name, titles, needs) for name in words.standing_alone(integration)]:
        lines += ["### On their own", "", *_list("", alone)]
    if integration.dependencies:
        lines += _dependencies(integration.dependencies, titles)
    if integration.query_coverage:
        lines += _coverage(integration.query_coverage)
    return lines


def mermaid(dependencies: Sequence[Dependency], titles: Titles) -> list[str]:
    """Nodes get names of our own, since a user's id could be a word of Mermaid's syntax."""
    ends = (name for e in dependencies for name in (e.to_hypothesis_id, e.from_hypothesis_id))
    nodes = {name: f"n{number}" for number, name in enumerate(dict.fromkeys(ends), 1)}
    lines = ["flowchart BT"]
    lines += [
        f'    {n}["{_label(f"{name}: {titles.get(name, name)}")}"]' for name, n in nodes.items()
    ]
    for edge in dependencies:
        arrow = {"strong": "==>", "moderate": "-->", "weak": "-.->"}[edge.strength]
        start, end = nodes[edge.from_hypothesis_id], nodes[edge.to_hypothesis_id]
        lines.append(f"    {start} {'<' * edge.bidirectional}{arrow}|{edge.dependency_type}| {end}")
    return lines


def _label(text: str) -> str:
    text = line(text)
    text = text if len(text) <= 70 else f"{text[:69]}…"
    return "".join(c if c.isalnum() or c in " ,.:-…" else f"#{ord(c)};" for c in text)


def _theory(
    cluster: Cluster, theory: Theory | None, titles: Titles, needs: Mapping[str, list[Dependency]]
) -> list[str]:
    lines = [f"### {markdown(cluster.name)}", ""]
    grouped = _fact("Grouped by", f"{words.grouping(cluster)}. {cluster.cluster_rationale}")
    if theory is None:
        lines += ["No theory could be composed for this cluster.", "", *grouped]
    else:
        lines += _fact("Unifying principle", theory.unifying_principle)
        lines += _fact("Statement", theory.composite_statement)
        lines += [*grouped, *_fact("Confidence", words.confidence(theory))]
        roles = [(words.label(p.hypothesis_id, titles), p.role) for p in theory.component_summaries]
        lines += _table(("Component", "Role"), roles)
        lines += _list("Synergies", theory.synergies_identified)
        lines += _list("Tensions", theory.tensions_identified)
        lines += _list("Risks", theory.integration_risks)
    order = [words.step(name, titles, needs) for name in cluster.hypothesis_ids]
    return lines + _list("Investigation order", order, numbered=True)


def _dependencies(dependencies: Sequence[Dependency], titles: Titles) -> list[str]:
    drawn = sorted(dependencies, key=lambda e: ("strong", "moderate", "weak").index(e.strength))
    drawn = drawn[:MOST_EDGES]
    while len("\n".join(mermaid(drawn, titles))) > MOST_CHARACTERS:
        drawn = drawn[: len(drawn) // 2]
    key = "An arrow points to what is needed. Thick is strong, and dotted is weak."
    if len(drawn) < len(dependencies):
        key += f" The graph has the {len(drawn)} strongest, and the table has them all."
    rows = [
        (
            words.label(edge.from_hypothesis_id, titles),
            words.label(edge.to_hypothesis_id, titles),
            edge.dependency_type + ", in a cycle" * edge.bidirectional,
            edge.strength,
            edge.explanation,
        )
        for edge in dependencies
    ]
    graph = ["```mermaid", *mermaid(drawn, titles), "```", ""]
    table = _table(("Hypothesis", "Needs", "Type", "Strength", "Why"), rows)
    return ["## Dependencies", "", key, "", *graph, *table]


def _coverage(coverage: QueryCoverage) -> list[str]:
    wanted = {r.id: r.description for r in coverage.extracted_requirements}
    rows: list[Sequence[str]] = [
        (
            wanted[row.requirement_id],
            row.coverage_strength,
            ", ".join(row.covered_by_hypothesis_ids),
            row.coverage_explanation,
        )
        for row in coverage.coverage_map
    ]
    rows += [
        (wanted[name], "not assessed", "", "Left out of the score.") for name in coverage.unassessed
    ]
    lines = ["## Query coverage", ""]
    lines += _fact("Overall coverage", f"{coverage.overall_coverage_score:.0%}")
    lines += _table(("Requirement", "Coverage", "Hypotheses", "Why"), rows)
    for gap in coverage.gaps:
        lines += [f"### Gap: {markdown(wanted[gap.requirement_id])}", ""]
        lines += [markdown(gap.gap_description), ""]
        lines += _list("Suggested approaches", gap.suggested_approaches)
    return lines


def _fact(title: str, text: str) -> list[str]:
    return [f"**{title}:** {markdown(text)}", ""] if text else []


def _list(title: str, items: Sequence[str], *, numbered: bool = False) -> list[str]:
    listed = [f"{f'{n}.' if numbered else '-'} {markdown(text)}" for n, text in enumerate(items, 1)]
    return [*([f"**{title}**", ""] if title else []), *listed, ""] if items else []


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    body = (f"| {' | '.join(map(markdown, row))} |" for row in rows)
    return [f"| {' | '.join(heads)} |", "|" + "---|" * len(heads), *body, ""]
