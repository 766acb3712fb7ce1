"""Semantic Scholar: every field, ranked by relevance."""

from collections.abc import AsyncGenerator
from typing import Any

from peirce_contracts.documents import Document
from peirce_sources.building import build_document
from peirce_sources.search.engine import Page, Query
from peirce_sources.search.session import Endpoint, Session, json_with

ENDPOINT = Endpoint("semanticscholar", "Semantic Scholar", (1.1, 1.1), "SEMANTIC_SCHOLAR_API_KEY")
_FIELDS = "title,abstract,year,authors,venue,externalIds,publicationTypes,url"
_REACHABLE = 1000


async def pages(session: Session, wanted: Query) -> AsyncGenerator[Page, None]:
    # It knows no operators or phrases, and matches nothing to a word with a hyphen.
    query = " ".join(group[0] for group in wanted.groups).replace("-", " ")
    headers = {"x-api-key": ENDPOINT.key} if ENDPOINT.key else {}
    offset: int | None = 0
    while offset is not None and offset < _REACHABLE:
        limit = min(wanted.results, 100, _REACHABLE - offset)
        params: dict[str, str | int] = {"query": query, "fields": _FIELDS, "offset": offset}
        reply = await session.get(
            "/paper/search", json_with("total"), params | {"limit": limit}, headers=headers
        )
        yield Page([_document(paper) for paper in reply.get("data") or () if paper], reply["total"])
        offset = reply.get("next")


def _document(paper: dict[str, Any]) -> Document:
    ids = paper.get("externalIds") or {}
    # Its "Review" is not a curated type, and a wrong one would cost a trial its vote.
    types = [kind for kind in paper.get("publicationTypes") or () if kind != "Review"]
    return build_document(
        paper["paperId"],
        title=paper.get("title") or "",
        abstract=paper.get("abstract") or "",
        doi=ids.get("DOI"),
        pmid=ids.get("PubMed"),
        arxiv_id=ids.get("ArXiv"),
        year=paper.get("year"),
        authors=[author.get("name") or "" for author in paper.get("authors") or ()],
        venue=paper.get("venue"),
        url=paper.get("url"),
        publication_types=types,
    )
