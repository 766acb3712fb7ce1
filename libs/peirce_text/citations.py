"""Citations: a quote with its source, checked against the text of that source.

Stored runs are read with `cite` and `one_for_each_source`, so their answers must never change.
"""

from collections.abc import Iterable, Sequence

from peirce_contracts.documents import Document, Quote
from peirce_contracts.ideas import Citation
from peirce_text.quotes import locate


def check(documents: Sequence[Document], name: str, text: str) -> Citation | None:
    """None unless `name` is S1, S2 or the like for one of `documents`, which holds the text."""
    named = {f"S{number}": one for number, one in enumerate(documents, 1)}
    document = named.get(name.strip(" []").upper())
    quote = locate(document, text) if document else None
    return cite(document.id, quote) if document and quote else None


def cite(source_id: str, quote: Quote, also: Sequence[Quote] = ()) -> Citation:
    place = quote.model_dump(exclude={"text"})
    return Citation(source_id=source_id, quote=quote.text, also=tuple(also), **place)


def one_for_each_source(citations: Iterable[Citation]) -> tuple[Citation, ...]:
    """Quoting one paper three times is one citation. Its other passages are kept in `also`."""
    quotes: dict[str, list[Quote]] = {}
    for citation in citations:
        kept = quotes.setdefault(citation.source_id, [])
        first = Quote.model_validate({**citation.model_dump(), "text": citation.quote})
        for quote in (first, *citation.also):
            if not any(quote.start < other.end and other.start < quote.end for other in kept):
                kept.append(quote)
    return tuple(cite(source, kept[0], kept[1:]) for source, kept in quotes.items())
