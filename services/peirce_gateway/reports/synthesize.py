"""The report of synthesize: the principles, then the tensions that were settled to reach them."""

from collections import Counter
from collections.abc import Iterator, Mapping

from peirce_contracts.results.runs import SourceRow
from peirce_contracts.results.synthesize import Principle, SynthesizeResult, TensionRow, Thesis
from peirce_gateway.reports import blocks as b
from peirce_gateway.reports.sources import Sources, name_of, sources_by_id
from peirce_gateway.reports.text import count, joined

SHOWN = 10
FOOTNOTES_SHOWN = 50
CAVEAT_CHARACTERS = 600
_COLOURS = {"universal": "green", "resolved": "cyan", "conditional": "yellow", "extension": "blue"}

Theses = Mapping[str, Thesis]


def report(result: SynthesizeResult) -> Iterator[b.Blocks]:
    theses, sources = {thesis.id: thesis for thesis in result.theses}, sources_by_id(result)
    cited = dict.fromkeys(id_ for one in result.principles for id_ in one.sources)
    notes = {id_: number for number, id_ in enumerate(cited, 1)}
    yield b.Title(result.topic)
    yield b.Paragraph(_summary(result))
    principles = [_principle(one, theses, notes) for one in result.principles]
    yield b.Section(b.detail("Principles"), principles)
    behind = {id_ for one in result.principles for id_ in one.tensions}
    tensions = sorted(result.tensions, key=lambda tension: tension.id not in behind)
    yield b.Section("Tensions", b.first(SHOWN, (_tension(one, theses) for one in tensions)))
    yield from _left_out(result, theses, sources)
    firsts = {thesis.source_id: thesis for thesis in reversed(result.theses)}
    footnotes = [b.Footnote(n, _citation(firsts[id_], sources[id_])) for id_, n in notes.items()]
    yield b.Section(b.brief("Cited"), b.first(FOOTNOTES_SHOWN, footnotes))


def _left_out(result: SynthesizeResult, theses: Theses, sources: Sources) -> Iterator[b.Blocks]:
    """The theses and the sources that no principle rests on."""
    check = result.validation
    yield b.Section("Demoted to caveats", b.first(SHOWN, b.items(result.caveats)))
    uncovered = ([_thesis(theses[id_]), f". Reason: {why}."] for id_, why in check.reasons.items())
    yield b.Section("Uncovered", b.first(SHOWN, b.items(uncovered)))
    issues = [b.Span(f"{one.code}: {one.remediation}", colour="yellow") for one in check.issues]
    yield b.Section(None, map(b.Paragraph, issues))
    silent = (f"{name_of(sources[one.source_id])}: {one.reason}" for one in result.silent)
    yield b.detail(b.Section("Sources that gave no thesis", b.items(silent)))
    if not theses:
        for reason, number in Counter(one.reason for one in result.silent).most_common(SHOWN):
            yield b.brief(b.Fact(str(number), f"gave no thesis: {reason}"))


def _summary(result: SynthesizeResult) -> str:
    if not result.theses:
        done = result.status == "completed"
        return "No theses on this topic were found." if done else "No theses so far."
    check = result.validation
    text = f"{count(len(result.principles), 'principle')} from {material(result)}"
    if check.valid:
        return f"{text} (cap {check.cap}). Valid: every thesis is covered."
    if check.issues:
        return f"{text} (cap {check.cap}). Not valid: {len(check.uncovered):,} uncovered."
    return f"{text}."


def material(result: SynthesizeResult) -> str:
    """Such as "9 theses in 5 sources"."""
    sources = {thesis.source_id for thesis in result.theses}
    return f"{count(len(result.theses), 'thesis')} in {count(len(sources), 'source')}"


def _principle(one: Principle, theses: Theses, notes: Mapping[str, int]) -> b.Entry:
    marks = [b.Span(str(notes[id_]), "note") for id_ in one.sources]
    kind = b.Span(f"{one.type}, confidence {one.confidence:.3g}", colour=_COLOURS[one.type])
    see = bool(one.tensions) and f" See {', '.join(one.tensions)}."
    caveat: b.Words = one.caveat
    if one.caveat and len(one.caveat) > CAVEAT_CHARACTERS:
        more = f"… ({count(len(one.caveat_theses), 'thesis')} in all)"
        caveat = [b.detail(one.caveat), b.brief(one.caveat[:CAVEAT_CHARACTERS], more)]
    body = [
        b.Paragraph([b.Span(one.claim, "strong"), b.brief(" "), marks]),
        b.Paragraph([one.derivation, see]),
        b.Fact("Conditions:", " / ".join(one.conditions)),
        b.Fact("Caveat:", caveat),
        b.detail(b.Section("Theses", b.items(_thesis(theses[id_]) for id_ in one.theses))),
    ]
    return b.Entry(one.id, kind, body)


def _tension(one: TensionRow, theses: Theses) -> b.Entry:
    outcome = "context dependent: no rule separates the sides"
    if one.winner is not None:
        outcome = f"{one.winner} wins on {one.method}"
    body: list[b.Blocks] = []
    for side in one.sides:
        others = len(side.sources) - 1
        backers = others > 0 and b.muted(f" and {count(others, 'other source')}")
        conditions = bool(side.conditions) and f". Conditions: {'; '.join(side.conditions)}"
        body.append(b.Item([_thesis(theses[side.lead]), backers, b.detail(conditions)]))
    body.append(b.detail(b.Paragraph("The rules, in order:")))
    for step in one.steps:
        decides = step.outcome == "decided"
        words = f"{step.explanation} (decides)" if decides else b.muted(step.explanation)
        body.append(b.Fact(f"{step.rule}:", words))
    body.append(b.detail(bool(one.edges) and b.Paragraph(f"Edges: {', '.join(one.edges)}")))
    return b.Entry(one.id, f"{one.topic}: {outcome}", body)


def _thesis(thesis: Thesis) -> b.Words:
    quote = thesis.quote
    return [
        f"{thesis.id} “{thesis.claim}”",
        thesis.supplied and thesis.context and f" ({thesis.context})",
        b.detail(quote.text != thesis.claim and f", from “{quote.text}”"),
        b.muted(f" — {joined(', ', _source(thesis), quote.page and f'p. {quote.page}')}"),
    ]


def _citation(thesis: Thesis, row: SourceRow) -> str:
    title = "" if row.title == thesis.source else (row.title or "").rstrip(".")
    return joined(". ", _source(thesis), title, row.doi and f"doi:{row.doi}")


def _source(thesis: Thesis) -> str:
    """Its name, with its type and any year that the name doesn't hold."""
    year = str(thesis.year) not in thesis.source and thesis.year
    facts = joined(", ", (thesis.source_type or "").replace("_", " "), year)
    return f"{thesis.source} ({facts})" if facts else thesis.source
