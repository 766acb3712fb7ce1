"""Discover in the terminal: the ranked hypotheses, then the programme made of them."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from peirce_contracts.results.discover import DiscoverResult, Hypothesis
from peirce_gateway.reports import discover_words as words
from peirce_gateway.reports.integration import print_integration
from peirce_gateway.reports.plain import line

INDENT = 17
IN_FULL = 10
FURTHER = 7
_STYLES = {"pass": "green", "borderline": "yellow", "fail": "red", "unscored": "blue"}


def report(result: DiscoverResult, console: Console) -> None:
    sources = words.sources_by_id(result)
    console.print(Text(line(result.question), style="bold"))
    console.print(words.headline(result))
    if words.has_leads(result):
        console.print()
        _say(console, Text(words.ABOUT_LEADS, "dim"), Text())
    for hypothesis in result.hypotheses:
        _hypothesis(console, hypothesis, result, sources)
    cited = {c.source_id for hypothesis in result.hypotheses for c in hypothesis.citations}
    if further := [source for source in result.inspirations if source not in cited][:FURTHER]:
        console.print("\nNext most relevant sources", style="bold")
        for source in further:
            title = Text(line(words.source(sources[source])))
            title.truncate(max(20, console.width - 13), overflow="ellipsis")
            _say(console, title, Text(f"   {source[:8]}  ", "cyan"))
    print_integration(result.integration, words.titles(result), console)
    if result.hypotheses:
        hint = f"Every score explained: peirce show {result.run_id} -o report.md"
        console.print(hint, style="dim", soft_wrap=True)


def _hypothesis(
    console: Console, hypothesis: Hypothesis, result: DiscoverResult, sources: words.Sources
) -> None:
    console.print()
    _say(console, Text(line(hypothesis.title), "bold"), Text(f"{hypothesis.rank}. ", "bold"))
    standing = Text(words.standing(hypothesis), f"bold {_STYLES[hypothesis.verdict]}")
    _say(console, standing + Text(f" · {line(words.provenance(hypothesis))}", "dim"), Text("   "))
    if hypothesis.verdict in ("fail", "unscored"):
        _rows(console, [("Because", hypothesis.reason)])
    if hypothesis.rank > IN_FULL:
        return
    _rows(console, words.substance(hypothesis, result, sources))
    _rows(console, words.scrutiny(hypothesis, sources))
    for prior in hypothesis.prior_work[:1]:
        name = words.source(sources[prior.source_id])
        _rows(console, [("Similar work", f"{name} [{prior.source_id[:8]}]")])
    _rows(console, words.history(hypothesis))
    if hypothesis.scores.composite is not None:
        marks = (
            f"{name.removeprefix('connection_')} {words.score(hypothesis.scores, name)}"
            for name in words.CRITERIA
            if getattr(hypothesis.scores, name) is not None
        )
        _rows(console, [("Scores", " · ".join(marks))])


def _rows(console: Console, rows: Iterable[words.Row]) -> None:
    for label, text in rows:
        if text:
            _say(console, Text(line(text)), Text(f"   {label}".ljust(INDENT), "cyan"))


def _say(console: Console, text: Text, label: Text) -> None:
    """Wrapped beside its label."""
    for part in text.wrap(console, max(20, console.width - len(label))):
        part.rstrip()
        console.print(Text.assemble(label, part), soft_wrap=True)
        label = Text(" " * len(label))
