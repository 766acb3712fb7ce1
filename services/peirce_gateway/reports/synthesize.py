"""A synthesis in the terminal."""

from collections import Counter
from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text

from peirce_contracts.results.synthesize import SynthesizeResult, TensionRow, Thesis
from peirce_gateway.reports.plain import count, line

SHOWN = 10
CAVEAT_CHARACTERS = 600
_COLOURS = {"universal": "green", "resolved": "cyan", "conditional": "yellow", "extension": "blue"}


def report(result: SynthesizeResult, console: Console) -> None:
    console.print(line(result.topic), style="bold")
    console.print(summary(result))
    if not result.theses:
        _rows(console, [(str(n), reason) for reason, n in silences(result)])
        return
    theses = {thesis.id: thesis for thesis in result.theses}
    notes = footnotes(result)
    for principle in result.principles:
        marks = "".join(f"[{notes[source]}]" for source in principle.sources)
        heading = f"{principle.type}, {principle.confidence:.3g}"
        console.print()
        rows: list[tuple[str | Text, str | Text]] = [
            (
                Text(principle.id, "bold"),
                Text.assemble((line(principle.claim), "bold"), " ", marks),
            ),
            ("", Text.assemble((heading, _COLOURS[principle.type]), f". {principle.derivation}")),
        ]
        if principle.conditions:
            rows.append(("", f"Conditions: {line(' | '.join(principle.conditions))}"))
        if caveat := line(principle.caveat):
            more = f"… ({count(len(principle.caveat_theses), 'thesis', 'theses')} in all)"
            cut = caveat[:CAVEAT_CHARACTERS] + more if len(caveat) > CAVEAT_CHARACTERS else caveat
            rows.append(("", f"Caveat: {cut}"))
        _rows(console, rows)
    _heading(console, "Tensions", len(result.tensions))
    for tension in foremost(result)[:SHOWN]:
        _tension(console, tension, theses)
    _rest(console, len(result.tensions))
    _heading(console, "Demoted to caveats", len(result.caveats))
    _rows(console, [("-", line(caveat)) for caveat in result.caveats[:SHOWN]])
    _rest(console, len(result.caveats))
    check = result.validation
    _heading(console, "Uncovered", len(check.uncovered))
    _rows(
        console,
        [
            (line(id_), Text.assemble(line(theses[id_].claim), (f" ({check.reasons[id_]})", "dim")))
            for id_ in check.uncovered[:SHOWN]
        ],
    )
    _rest(console, len(check.uncovered))
    for issue in check.issues:
        console.print(f"{issue.code}: {issue.remediation}", style="yellow")
    _heading(console, "Cited", len(notes))
    _rows(console, [(f"[{n}]", line(citation(result, source))) for source, n in notes.items()][:50])
    _rest(console, len(notes), 50)


def summary(result: SynthesizeResult) -> str:
    if not result.theses:
        done = result.status == "completed"
        return "No theses on this topic were found." if done else "No theses so far."
    check, sources = result.validation, len({thesis.source_id for thesis in result.theses})
    text = (
        f"{count(len(result.principles), 'principle')} from "
        f"{count(len(result.theses), 'thesis', 'theses')} in {count(sources, 'source')}"
    )
    if check.valid:
        return f"{text} (cap {check.cap}). Valid: every thesis is covered."
    if check.issues:
        return f"{text} (cap {check.cap}). Not valid: {len(check.uncovered):,} uncovered."
    return f"{text}."


def silences(result: SynthesizeResult) -> list[tuple[str, int]]:
    reasons = Counter(f"gave no thesis: {line(source.reason)}" for source in result.silent)
    return reasons.most_common(SHOWN)


def footnotes(result: SynthesizeResult) -> dict[str, int]:
    cited = dict.fromkeys(source for one in result.principles for source in one.sources)
    return {source: number for number, source in enumerate(cited, 1)}


def citation(result: SynthesizeResult, source_id: str) -> str:
    row = next(row for row in result.sources if row.id == source_id)
    thesis = next(thesis for thesis in result.theses if thesis.source_id == source_id)
    title = "" if row.title == thesis.source else (row.title or "").rstrip(".")
    parts = (described(thesis), title, row.doi and f"doi:{row.doi}")
    return ". ".join(filter(None, parts))


def described(thesis: Thesis) -> str:
    year = str(thesis.year) if thesis.year and str(thesis.year) not in thesis.source else None
    facts = ", ".join(filter(None, ((thesis.source_type or "").replace("_", " "), year)))
    return f"{thesis.source} ({facts})" if facts else thesis.source


def foremost(result: SynthesizeResult) -> list[TensionRow]:
    """Those behind a principle come first."""
    behind = {name for principle in result.principles for name in principle.tensions}
    return sorted(result.tensions, key=lambda tension: tension.id not in behind)


def outcome(tension: TensionRow) -> str:
    if tension.winner is None:
        return "context dependent: no rule separates the sides"
    return f"{tension.winner} wins on {tension.method}"


def backers(sources: int) -> str:
    return f" and {count(sources - 1, 'other source')}" if sources > 1 else ""


def _tension(console: Console, tension: TensionRow, theses: dict[str, Thesis]) -> None:
    rows: list[tuple[str | Text, str | Text]] = [
        (tension.id, Text(line(f"{tension.topic}: {outcome(tension)}"), "bold"))
    ]
    for side in tension.sides:
        lead = theses[side.lead]
        context = f" ({lead.context})" if lead.context and lead.supplied else ""
        who = f" {described(lead)}{backers(len(side.sources))}"
        rows.append(
            (
                "",
                Text.assemble(line(f"{lead.id} “{lead.claim}”{context}"), (" " + line(who), "dim")),
            )
        )
    for step in tension.steps:
        style = "" if step.outcome == "decided" else "dim"
        rows.append(("", Text(f"  {step.rule}: {line(step.explanation)}", style)))
    _rows(console, rows)


def _heading(console: Console, title: str, number: int) -> None:
    if number:
        console.print(f"\n{title}", style="bold underline")


def _rest(console: Console, number: int, shown: int = SHOWN) -> None:
    if number > shown:
        console.print(f"… and {number - shown:,} more. -o report.md lists all.", style="dim")


def _rows(console: Console, rows: Iterable[tuple[str | Text, str | Text]]) -> None:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(min_width=4, max_width=24, overflow="fold")
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*(Text(cell) if isinstance(cell, str) else cell for cell in row))
    if grid.row_count:
        console.print(grid)
