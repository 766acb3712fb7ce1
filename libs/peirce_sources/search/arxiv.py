"""arXiv: preprints in physics, mathematics, computing and their neighbours."""

from collections.abc import AsyncGenerator
from functools import partial

from peirce_contracts.documents import Document
from peirce_sources.building import build_document
from peirce_sources.safe_xml import Element, parse_xml, text_of
from peirce_sources.search.engine import Page, Query
from peirce_sources.search.queries import render
from peirce_sources.search.session import Endpoint, Session

ENDPOINT = Endpoint("arxiv", "arXiv", (3, 3))


async def pages(session: Session, wanted: Query) -> AsyncGenerator[Page, None]:
    start = 0
    while True:
        params: dict[str, str | int] = {
            "search_query": render(wanted.groups, " AND ", lambda term: f"all:{term}"),
            "sortBy": "relevance",
            "start": start,
            "max_results": min(wanted.results, 100),
        }
        page = await session.get("/query", partial(_page, start), params)
        yield page
        start += len(page.documents)
        if start >= (page.total or 0):
            return


def _page(start: int, body: bytes) -> Page:
    feed = parse_xml(body.decode(errors="replace"))
    entries, total = feed.findall("entry"), int(feed.find("totalResults").text)
    # It sends an error as an entry, and now and then an empty page in the midst of results.
    if any("/api/errors" in text_of(e.find("id")) for e in entries) or (
        start < total and not entries
    ):
        raise ValueError("no results")
    return Page([_document(entry) for entry in entries], total)


def _document(entry: Element) -> Document:
    address, comment = text_of(entry.find("id")), text_of(entry.find("comment")).lower()
    withdrawn = "has been withdrawn" in comment or comment.startswith("withdrawn")
    return build_document(
        f"arXiv:{address.rpartition('/abs/')[2]}",
        title=text_of(entry.find("title")),
        abstract=text_of(entry.find("summary")),
        doi=text_of(entry.find("doi")),
        year=text_of(entry.find("published")),
        authors=map(text_of, entry.findall("author/name")),
        venue=text_of(entry.find("journal_ref")) or "arXiv",
        url=address,
        publication_types=["preprint"],
        standing="retracted" if withdrawn else "unchecked",
    )
