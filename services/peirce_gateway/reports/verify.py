"""The verdict in the terminal: the answer, then the evidence."""

from collections.abc import Mapping

from rich.console import Console
from rich.text import Text

from peirce_contracts.documents import Quote
from peirce_contracts.results.runs import SourceRow
from peirce_contracts.results.verify import Evidence, VerifyResult
from peirce_gateway.reports import verify_words as words
from peirce_gateway.reports.plain import count, line

INDENT = 12
ROWS = 10
CONTRADICTIONS = 3
_STYLES = {"supported": "green", "refuted": "red", "contested": "yellow", "insufficient": "blue"}
_HEADINGS = {"For": "bold green", "Against": "bold red"}


def report(result: VerifyResult, console: Console) -> None:
    verdict, sources = result.verdict, words.sources_by_id(result)
    console.print(
        Text.assemble(
            (verdict.label.upper(), f"bold {_STYLES[verdict.label]}"),
            "  ",
            (line(result.hypothesis), "bold"),
        )
    )
    console.print(f"{words.tally(result)} {verdict.flip.text}")
    console.print(words.flow(result))
    for section in words.sections(result):
        heading = f"\n{section.title} ({len(section.rows):,})"
        console.print(heading, style=_HEADINGS.get(section.title, "bold"))
        _rows(section.rows, sources, console)
    _contradictions(result, sources, console)
    console.print(f"\n{words.CAVEAT}", style="dim")
    if any(row.finding for row in result.evidence):
        hint = f"peirce correct {result.run_id} ID --stance STANCE --reason TEXT"
        console.print(f"To override a judgement: {hint}", style="dim", soft_wrap=True)


def _rows(rows: list[Evidence], sources: Mapping[str, SourceRow], console: Console) -> None:
    """What a person has overridden is always shown."""
    shown = [row for place, row in enumerate(rows) if place < ROWS or row.correction]
    for row in shown:
        _titled(console, sources[row.source_id], wrap=row.counted)
        if row.reason:
            leaning = row.stance in ("supports", "refutes")
            _say(console, Text(line(f"{row.stance}, but {row.reason}" if leaning else row.reason)))
        if row.correction:
            _say(console, Text(line(words.override(row.correction)), "magenta"))
        if row.stance in ("supports", "refutes"):
            _grounds(row, console)
    if len(rows) > len(shown):
        more = f"and {len(rows) - len(shown):,} more; -o evidence.csv lists every source."
        _say(console, Text(more, "dim"))


def _grounds(row: Evidence, console: Console) -> None:
    if facts := words.facts(row):
        _say(console, Text(" · ".join(facts), "dim"))
    quotes = row.quotes[: 2 if row.counted else 1]
    for quote in quotes:
        _say(console, _quote(quote))
    if row.counted and (effect := words.shown_effect(row, quotes)):
        _say(console, Text("Effect: ") + _quote(effect))


def _contradictions(
    result: VerifyResult, sources: Mapping[str, SourceRow], console: Console
) -> None:
    claims = {claim.id: claim for claim in result.claims}
    if result.contradictions:
        console.print(f"\nClaims that conflict ({len(result.contradictions):,})", style="bold")
    for found in result.contradictions[:CONTRADICTIONS]:
        for claim in (claims[name] for name in found.claim_ids):
            _titled(console, sources[claim.source_id], wrap=False)
            _say(console, _quote(claim.quote))
        edges = f"confidence {found.confidence:.2f} · edge {', '.join(found.edge_ids)}"
        _say(console, Text(edges, "dim"))
    if (more := len(result.contradictions) - CONTRADICTIONS) > 0:
        _say(console, Text(f"and {count(more, 'more pair')}; -o report.md lists them.", "dim"))
    corrected = [(edge.id, edge.correction) for edge in result.edges if edge.correction]
    if corrected:
        console.print(f"\nCorrected edges ({len(corrected):,})", style="bold")
    for name, correction in corrected:
        _say(console, Text(line(f"{words.override(correction)} (edge {name})"), "magenta"), "edge")


def _quote(quote: Quote) -> Text:
    place = line(words.place(quote))
    return Text.assemble(
        (f"“{line(quote.text)}”", "italic"), (f" ({place})" if place else "", "dim")
    )


def _titled(console: Console, source: SourceRow, *, wrap: bool) -> None:
    title = Text(line(words.name(source)))
    if not wrap:
        title.truncate(console.width - INDENT, overflow="ellipsis")
    _say(console, title, source.id[: INDENT - 4])


def _say(console: Console, text: Text, label: str = "") -> None:
    for part in text.wrap(console, max(20, console.width - INDENT)):
        part.rstrip()
        console.print(Text.assemble((f"  {label}".ljust(INDENT), "cyan"), part), soft_wrap=True)
        label = ""
