"""A synthesis as a Markdown document, and its theses as a table."""

import csv
import io
from collections.abc import Iterator, Mapping

from peirce_contracts.results.synthesize import Principle, SynthesizeResult, TensionRow, Thesis
from peirce_gateway.reports import synthesize as words
from peirce_gateway.reports.plain import cell, markdown
from peirce_gateway.reports.terminal import provenance


def document(result: SynthesizeResult) -> str:
    return "\n\n".join(_blocks(result)) + "\n"


def thesis_table(result: SynthesizeResult) -> str:
    """It can be edited, and given back with `--theses`."""
    columns = ["id", "source", "source_type", "year", "topic", "claim_type", "claim", "confidence"]
    topics = {id_: cluster.topic for cluster in result.clusters for id_ in cluster.theses}
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow([*columns, "context", "page", "quote", "principles"])
    for thesis in result.theses:
        fields = dict(thesis) | {"topic": topics.get(thesis.id) or thesis.topic or result.topic}
        covering = " ".join(one.id for one in result.principles if thesis.id in one.covers)
        quote = thesis.quote
        values = [*(fields[name] for name in columns), thesis.context, quote.page, quote.text]
        writer.writerow([cell(None if v is None else str(v)) for v in (*values, covering)])
    return out.getvalue()


def _blocks(result: SynthesizeResult) -> Iterator[str]:
    theses, notes = {thesis.id: thesis for thesis in result.theses}, words.footnotes(result)
    yield f"# {markdown(result.topic)}"
    if result.status != "completed":
        yield f"**This run is {result.status}, so its result is incomplete.**"
    yield words.summary(result)
    if result.principles:
        yield "## Principles"
    for principle in result.principles:
        yield from _principle(principle, theses, notes)
    if result.tensions:
        yield "## Tensions"
    for tension in result.tensions:
        yield from _tension(tension, theses)
    yield from _listed("Demoted to caveats", [markdown(caveat) for caveat in result.caveats])
    check = result.validation
    yield from _listed(
        "Uncovered",
        [f"{_quoted(theses[id_])} Uncovered: {why}." for id_, why in check.reasons.items()],
    )
    yield from (f"`{issue.code}`: {issue.remediation}" for issue in check.issues)
    keys = {row.id: row.title or row.key for row in result.sources}
    silent = [markdown(f"{keys[one.source_id]}: {one.reason}") for one in result.silent]
    yield from _listed("Sources that gave no thesis", silent)
    yield from _listed("Warnings", [markdown(warning) for warning in result.warnings])
    yield from _listed("Provenance", [f"{k}: {markdown(text)}" for k, text in provenance(result)])
    for source, number in notes.items():
        yield f"[^{number}]: {markdown(words.citation(result, source))}"


def _principle(
    principle: Principle, theses: Mapping[str, Thesis], notes: Mapping[str, int]
) -> Iterator[str]:
    yield f"### {principle.id}: {principle.type}, confidence {principle.confidence:.3g}"
    marks = "".join(f"[^{notes[source]}]" for source in principle.sources)
    yield f"**{markdown(principle.claim)}**{marks}"
    see = f" See {', '.join(principle.tensions)}." if principle.tensions else ""
    yield principle.derivation + see
    if principle.conditions:
        yield f"Conditions: {' / '.join(map(markdown, principle.conditions))}"
    if principle.caveat:
        yield f"Caveat: {markdown(principle.caveat)}"
    yield "\n".join(f"- {_quoted(theses[id_])}" for id_ in principle.theses)


def _tension(tension: TensionRow, theses: Mapping[str, Thesis]) -> Iterator[str]:
    yield f"### {tension.id}: {markdown(words.outcome(tension))}"
    yield "\n".join(
        f"- {_quoted(theses[side.lead], words.backers(len(side.sources)))}"
        + (f" Conditions: {markdown('; '.join(side.conditions))}." if side.conditions else "")
        for side in tension.sides
    )
    rows = (
        f"| {step.rule} | {markdown(step.explanation)} | "
        f"{'**yes**' if step.outcome == 'decided' else 'no'} |"
        for step in tension.steps
    )
    yield "\n".join(("| Rule | Comparison | Settles it |", "|---|---|---|", *rows))
    if tension.edges:
        yield f"Edges: {', '.join(f'`{edge}`' for edge in tension.edges)}"


def _quoted(thesis: Thesis, others: str = "") -> str:
    page = f", p. {thesis.quote.page}" if thesis.quote.page else ""
    return markdown(f"{thesis.id}, {words.described(thesis)}{page}{others}: “{thesis.quote.text}”")


def _listed(title: str, items: list[str]) -> Iterator[str]:
    if items:
        yield f"## {title}"
        yield "\n".join(f"- {item}" for item in items)
