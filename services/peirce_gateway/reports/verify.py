"""The report of verify: the answer, then the evidence. The web page shares its wording."""

from collections.abc import Iterator

from peirce_contracts.documents import Quote
from peirce_contracts.results.runs import SourceRow
from peirce_contracts.results.verify import Correction, Evidence, Inclusion, Link, VerifyResult
from peirce_gateway.reports import blocks as b
from peirce_gateway.reports.sources import Sources, credit, name_of, sources_by_id
from peirce_gateway.reports.text import count, joined

CAVEAT = "This is a count of studies, not a meta-analysis: it weighs neither size nor quality."
STUDIES_SHOWN = 10
CONFLICTS_SHOWN = 3
_COLOURS = {"supported": "green", "refuted": "red", "contested": "yellow", "insufficient": "blue"}
_SIDES = {"For": "green", "Against": "red"}
_COMPARATORS = {
    "named": "against the named comparator",
    "placebo": "against placebo",
    "usual_care": "against usual care",
    "no_treatment": "against no treatment",
    "active": "against another treatment",
}
_FLOW = {
    "counted": "counted",
    "no_vote": "without a vote",
    "screened_out": "screened out",
    "duplicate": "duplicate",
    "failed": "failed",
    "pending": "not counted yet",
}


def report(result: VerifyResult) -> Iterator[b.Blocks]:
    label, sources = result.verdict.label, sources_by_id(result)
    yield b.Title(result.hypothesis, b.Span(label.capitalize(), "strong", _COLOURS[label]))
    yield b.Paragraph(f"{votes(result)} {result.verdict.flip.text}")
    yield b.Paragraph([flow(result), b.detail(" ", CAVEAT)])
    for title, rows in groups(result).items():
        heading = b.Span(f"{title} ({len(rows):,})", colour=_SIDES.get(title, ""))
        yield b.Section(heading, _studies(rows, sources))
    yield from _links(result, sources)
    yield from _claims(result, sources)
    command = f"peirce correct {result.run_id} ID --stance STANCE --reason TEXT"
    judged = any(row.finding for row in result.evidence)
    hint = judged and b.Hint(f"To override a judgement: {command}")
    yield b.Section(None, [b.brief(b.Paragraph(b.muted(CAVEAT))), hint])


def _studies(rows: list[Evidence], sources: Sources) -> Iterator[b.Blocks]:
    """What a person has overridden is always shown."""
    shown = [place < STUDIES_SHOWN or bool(row.correction) for place, row in enumerate(rows)]
    for row, is_shown in zip(rows, shown, strict=True):
        source = sources[row.source_id]
        entry = b.Entry(b.brief(source.id[:8]), name_of(source), _study(row, source))
        yield b.detail(entry, unless=is_shown)
    if hidden := shown.count(False):
        yield b.Hint(f"… and {hidden:,} more; -o evidence.csv lists every source.")


def _study(row: Evidence, source: SourceRow) -> Iterator[b.Blocks]:
    leaning = row.stance in ("supports", "refutes")
    known = " · ".join(facts(row))
    described = joined(" · ", known, source.doi and f"doi:{source.doi}")
    yield b.detail(b.Paragraph([b.Span(source.id, "code"), described and f" · {described}"]))
    if row.reason:
        before = [b.detail(f"No vote ({row.stance}): "), b.brief(leaning and f"{row.stance}, but ")]
        yield b.Paragraph([before, row.reason])
    if row.correction:
        yield b.Paragraph(b.Span(override(row.correction), colour="magenta"))
    if row.inclusion and row.inclusion.included:
        yield b.Paragraph(b.Span(decided("Included", row.inclusion), colour="magenta"))
    if row.explanation:
        yield b.detail(b.Paragraph(f"The model's explanation: {row.explanation}"))
    if leaning:
        yield b.brief(b.Paragraph(b.muted(known)))
    shown = row.quotes[: 2 if row.counted else 1] if leaning else []
    yield map(_quotation, shown), b.detail(map(_quotation, row.quotes[len(shown) :]))
    if effect := unquoted_effect(row, shown):
        words = b.Fact("Effect:", [f"“{effect.text}” ", b.muted(_place(effect))])
        yield b.detail(words, unless=row.counted)


def _links(result: VerifyResult, sources: Sources) -> Iterator[b.Blocks]:
    entries = [
        b.Entry(
            f"{number}.",
            b.Span(decided("Linked", link), colour="magenta"),
            [
                b.Paragraph([b.Span(one[:8], "code"), " ", name_of(sources[one])])
                for one in link.source_ids
            ],
        )
        for number, link in enumerate(result.links, 1)
    ]
    yield b.Section(f"Linked as one study ({len(entries):,})", entries)


def _claims(result: VerifyResult, sources: Sources) -> Iterator[b.Blocks]:
    rows = [(c.text, sources[c.source_id].key, c.supports, c.refutes) for c in result.claims]
    heads = ("Claim", "Source", "Other studies for", "Against")
    yield b.detail(b.Section("Claims", b.Table(heads, rows)))
    claims = {claim.id: claim for claim in result.claims}
    conflicts = []
    for number, found in enumerate(result.contradictions, 1):
        pair = (claims[id_] for id_ in found.claim_ids)
        quotes = [_quotation(claim.quote, sources[claim.source_id]) for claim in pair]
        link = f"Confidence {found.confidence:.2f}, edge {', '.join(found.edge_ids)}"
        conflicts.append(b.Entry(f"{number}.", link, quotes))
    title = f"Claims that conflict ({len(result.contradictions):,})"
    yield b.Section(title, b.first(CONFLICTS_SHOWN, conflicts))
    corrected = [
        b.Item([b.Span(edge.id, "code"), ": ", b.Span(override(edge.correction), colour="magenta")])
        for edge in result.edges
        if edge.correction
    ]
    yield b.Section(f"Corrected edges ({len(corrected):,})", corrected)


def _quotation(quote: Quote, source: SourceRow | None = None) -> b.Quotation:
    return b.Quotation(quote.text, joined(" ", _place(quote), source and credit(source)))


def _place(quote: Quote) -> str:
    place = joined(", ", quote.section, quote.page and f"p. {quote.page}")
    return place and f"({place})"


def groups(result: VerifyResult) -> dict[str, list[Evidence]]:
    """The studies under each heading. Those screened out and duplicates are only in the flow."""
    titles = ("For", "Against", "Not counted yet", "Reviews, not counted", "No vote", "Failed")
    found: dict[str, list[Evidence]] = {title: [] for title in (*titles, "Excluded by a person")}
    for row in result.evidence:
        if row.counted:
            found["For" if row.stance == "supports" else "Against"].append(row)
        elif row.reason_code == "excluded" and row.inclusion and not row.inclusion.included:
            found["Excluded by a person"].append(row)
        elif row.outcome == "no_vote":
            found["Reviews, not counted" if row.reason_code == "review" else "No vote"].append(row)
        elif row.outcome == "pending" and row.stance != "unjudged":
            found["Not counted yet"].append(row)
        elif row.outcome == "failed":
            found["Failed"].append(row)
    return {title: rows for title, rows in found.items() if rows}


def votes(result: VerifyResult) -> str:
    verdict = result.verdict
    if not verdict.supports + verdict.refutes:
        return "No study has a vote."
    sparse = " That is sparse evidence." if verdict.sparse else ""
    return f"{count(verdict.supports, 'study')} for, {verdict.refutes:,} against.{sparse}"


def flow(result: VerifyResult) -> str:
    numbers = result.flow.model_dump()
    parts = [f"{numbers[field]:,} {words}" for field, words in _FLOW.items() if numbers[field]]
    return count(result.flow.found, "source") + (f": {', '.join(parts)}." if parts else ".")


def facts(row: Evidence) -> list[str]:
    """The design, the comparator and the judgement, as far as they are known."""
    design = row.design if row.design != "other" else None
    judged = row.finding and f"{row.finding.replace('_', ' ')}, confidence {row.confidence:.2f}"
    parts = (design, _COMPARATORS.get(row.comparator or ""), judged and f"finding: {judged}")
    return [part for part in parts if part]


def unquoted_effect(row: Evidence, quotes: list[Quote]) -> Quote | None:
    """The effect, unless one of these quotes holds it already."""
    effect = row.effect
    if effect is None or any(q.start <= effect.start and effect.end <= q.end for q in quotes):
        return None
    return effect


def override(correction: Correction) -> str:
    what = f"Corrected from {correction.was} to {correction.stance}"
    if correction.quote:
        same = correction.was == correction.stance
        what = "Quote replaced" if same else f"{what}, with a new quote,"
    return decided(what, correction)


def decided(what: str, decision: Correction | Inclusion | Link) -> str:
    reason = f": {decision.reason}" if decision.reason else "."
    return f"{what} by {decision.actor or 'someone'} on {decision.time[:10]}{reason}"
