"""The report of a run: its job's own part, then what every run has."""

from collections.abc import Callable, Iterator
from typing import Any

from peirce_contracts.results.runs import RunResult
from peirce_gateway.reports import blocks as b
from peirce_gateway.reports import discover, integration, synthesize, verify
from peirce_gateway.reports.changes import history
from peirce_gateway.reports.text import count, tally

REPORTS: dict[str, Callable[[Any], b.Blocks]] = {
    "verify": verify.report,
    "discover": discover.report,
    "integrate": integration.report,
    "synthesize": synthesize.report,
}


def report(result: RunResult) -> Iterator[b.Blocks]:
    if result.status != "completed":
        yield b.Paragraph(b.Span(incomplete(result), "strong", "yellow"))
    if result.job in REPORTS:
        yield REPORTS[result.job](result)
    # In the terminal, warnings go to standard error.
    yield b.detail(b.Section("Warnings", b.items(result.warnings)))
    facts = [b.Fact(label, b.muted(text)) for label, text in provenance(result)]
    yield b.Section(b.detail("Provenance"), facts)


def incomplete(result: RunResult) -> str:
    return f"This run is {result.status}, so its result is incomplete."


def provenance(result: RunResult) -> list[tuple[str, str]]:
    """The closing lines of every report, in any format."""
    usage = result.usage
    engine = result.model if result.engine == "local" else f"{result.engine} ({result.model})"
    if tokens := usage.input_tokens + usage.output_tokens:
        cost = "cost unknown" if usage.usd is None else f"${usage.usd:.4f}"
        engine += f", {count(tokens, 'token')}, {cost}"
    sources = tally(row.status for row in result.sources)
    lines = {"Sources": sources, "Engine": engine, "Run": result.run_id, "Head": result.head}
    return [*history(result), *((label, text) for label, text in lines.items() if text)]
