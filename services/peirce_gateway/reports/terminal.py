"""A result in the terminal: the job's own report, then what every run has."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from rich.console import Console

from peirce_contracts.results.runs import RunResult
from peirce_gateway.reports import discover, integration, synthesize, verify
from peirce_gateway.reports.changes import history
from peirce_gateway.reports.plain import count, line

REPORTS: dict[str, Callable[[Any, Console], None]] = {
    "verify": verify.report,
    "discover": discover.report,
    "integrate": integration.report,
    "synthesize": synthesize.report,
}


def report(result: RunResult, console: Console) -> None:
    if result.status != "completed":
        console.print(f"This run is {result.status}, so its result is incomplete.", style="yellow")
    if result.job in REPORTS:
        REPORTS[result.job](result, console)
    console.print()
    for label, text in provenance(result):
        console.print(f"{label:<8} {line(text)}", style="dim", soft_wrap=True)


def provenance(result: RunResult) -> list[tuple[str, str]]:
    """The closing lines of every report, in any format."""
    usage = result.usage
    engine = result.model if result.engine == "local" else f"{result.engine} ({result.model})"
    if tokens := usage.input_tokens + usage.output_tokens:
        cost = "cost unknown" if usage.usd is None else f"${usage.usd:.4f}"
        engine += f", {count(tokens, 'token')}, {cost}"
    statuses = Counter(row.status for row in result.sources)
    sources = ", ".join(f"{number:,} {status}" for status, number in statuses.items())
    lines = [
        ("Sources", sources),
        ("Engine", engine),
        ("Run", result.run_id),
        ("Head", result.head),
    ]
    return [*history(result), *((label, text) for label, text in lines if text)]
