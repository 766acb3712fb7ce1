"""The verdict and all of its evidence, as Markdown."""

from collections.abc import Iterator, Mapping

from peirce_contracts.documents import Quote
from peirce_contracts.results.runs import SourceRow
from peirce_contracts.results.verify import Evidence, VerifyResult
from peirce_gateway.reports import verify_words as words
from peirce_gateway.reports.plain import markdown
from peirce_gateway.reports.terminal import provenance


def document(result: VerifyResult) -> str:
    return "\n\n".join(_blocks(result)) + "\n"


def _blocks(result: VerifyResult) -> Iterator[str]:
    verdict, sources = result.verdict, words.sources_by_id(result)
    yield f"# {markdown(result.hypothesis)}"
    if result.status != "completed":
        yield f"**This run is {result.status}, so its result is incomplete.**"
    yield f"**{verdict.label.capitalize()}.** {words.tally(result)} {verdict.flip.text}"
    yield f"{words.flow(result)} {words.CAVEAT}"
    for section in words.sections(result):
        yield f"## {section.title} ({len(section.rows):,})"
        for row in section.rows:
            yield from _evidence(row, sources[row.source_id])
    yield from _graph(result, sources)
    if result.warnings:
        yield "## Warnings"
        yield "\n".join(f"- {markdown(warning)}" for warning in result.warnings)
    yield "## Provenance"
    yield "\n".join(f"- {label}: {markdown(text)}" for label, text in provenance(result))


def _evidence(row: Evidence, source: SourceRow) -> Iterator[str]:
    yield f"### {markdown(words.name(source))}"
    facts = [*words.facts(row), *([f"doi:{source.doi}"] if source.doi else [])]
    yield " · ".join([f"`{row.source_id}`", *map(markdown, facts)])
    if row.reason:
        yield f"No vote ({row.stance}): {markdown(row.reason)}"
    if row.correction:
        yield markdown(words.override(row.correction))
    if row.explanation:
        yield f"The model's explanation: {markdown(row.explanation)}"
    yield from map(_quote, row.quotes)
    if effect := words.shown_effect(row, row.quotes):
        yield "The effect, as quoted:"
        yield _quote(effect)


def _graph(result: VerifyResult, sources: Mapping[str, SourceRow]) -> Iterator[str]:
    claims = {claim.id: claim for claim in result.claims}
    if claims:
        yield "## Claims"
        yield "\n".join(
            [
                "| Claim | Source | Other studies for | Against |",
                "|---|---|--:|--:|",
                *(
                    f"| {markdown(c.text)} | {markdown(sources[c.source_id].key)} "
                    f"| {c.supports} | {c.refutes} |"
                    for c in claims.values()
                ),
            ]
        )
    if result.contradictions:
        yield "## Claims that conflict"
    for found in result.contradictions:
        edges = ", ".join(f"`{name}`" for name in found.edge_ids)
        yield f"Confidence {found.confidence:.2f}, edge {edges}:"
        for claim in (claims[name] for name in found.claim_ids):
            yield f"{_quote(claim.quote)} — {markdown(words.name(sources[claim.source_id]))}"
    if corrected := [(edge.id, edge.correction) for edge in result.edges if edge.correction]:
        yield "## Corrected edges"
        yield "\n".join(f"- `{name}`: {markdown(words.override(one))}" for name, one in corrected)


def _quote(quote: Quote) -> str:
    place = words.place(quote)
    return f"> {markdown(quote.text)}" + (f" ({markdown(place)})" if place else "")
