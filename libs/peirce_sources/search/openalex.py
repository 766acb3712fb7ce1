"""OpenAlex: works of every field."""

from collections.abc import AsyncGenerator, Sequence
from typing import Any

from peirce_contracts.documents import Document, Standing
from peirce_sources.building import build_document
from peirce_sources.identifiers import find_doi
from peirce_sources.search.engine import Page, Query
from peirce_sources.search.queries import render
from peirce_sources.search.session import Endpoint, Session, json_with

# The limits that it sets for queries with more than five Boolean operators, as ours can have.
ENDPOINT = Endpoint("openalex", "OpenAlex", (1, 0.2), "OPENALEX_API_KEY")
_FIELDS = (
    "id,doi,ids,title,type,publication_year,authorships,primary_location,is_retracted,"
    "abstract_inverted_index"
)


async def pages(session: Session, wanted: Query) -> AsyncGenerator[Page, None]:
    cursor: str | None = "*"
    while cursor:
        reply = await _works(
            session,
            search=render(wanted.groups, " AND "),
            per_page=min(wanted.results, 100),
            select=_FIELDS,
            cursor=cursor,
        )
        meta = reply.get("meta") or {}
        yield Page([_document(work) for work in reply["results"] if work], meta.get("count"))
        cursor = meta.get("next_cursor")


async def standings(session: Session, dois: Sequence[str]) -> dict[str, Standing]:
    # A comma or a bar in a DOI would be read as the filter's own syntax.
    listed = "|".join(doi for doi in dois if not {",", "|"} & set(doi))
    if not listed:
        return {}
    reply = await _works(session, filter=f"doi:{listed}", per_page=100, select="doi,is_retracted")
    works = sorted(reply["results"], key=lambda work: bool(work.get("is_retracted")))
    return {
        doi: "retracted" if work.get("is_retracted") else "clear"
        for work in works
        if (doi := find_doi(work.get("doi")))
    }


async def _works(session: Session, **params: str | int) -> dict[str, Any]:
    headers = {"Authorization": f"Bearer {ENDPOINT.key}"} if ENDPOINT.key else {}
    return await session.get("/works", json_with("results"), params, headers=headers)


def _document(work: dict[str, Any]) -> Document:
    index = work.get("abstract_inverted_index") or {}
    words = sorted((place, word) for word, places in index.items() for place in places)
    location = work.get("primary_location") or {}
    authors = (item.get("author") or {} for item in work.get("authorships") or ())
    return build_document(
        work["id"].rpartition("/")[2],
        title=work.get("title") or "",
        abstract=" ".join(word for _, word in words),
        doi=work.get("doi"),
        pmid=(work.get("ids") or {}).get("pmid"),
        year=work.get("publication_year"),
        authors=[author.get("display_name") or "" for author in authors],
        venue=(location.get("source") or {}).get("display_name"),
        url=location.get("landing_page_url") or work["id"],
        publication_types=[work.get("type") or ""],
        standing="retracted" if work.get("is_retracted") else "unchecked",
    )
