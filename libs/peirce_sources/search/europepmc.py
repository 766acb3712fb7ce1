"""Europe PMC: the life sciences, with preprints and open-access full text."""

import re
from collections.abc import AsyncGenerator
from functools import partial
from typing import Any

from peirce_contracts.documents import Document, Notice, NoticeKind, Standing, gravest, merged
from peirce_sources.building import build_document
from peirce_sources.identifiers import find_pmid
from peirce_sources.readers.jats import article_document
from peirce_sources.safe_xml import parse_xml
from peirce_sources.search.engine import Page, Query
from peirce_sources.search.queries import render
from peirce_sources.search.session import Endpoint, SearchError, Session, json_with

ENDPOINT = Endpoint("europepmc", "Europe PMC", (0.1, 0.1))
_STANDING_FROM: dict[str, Standing] = {"retraction in": "retracted", "erratum in": "corrected"}
_NOTICE_OF: dict[str, NoticeKind] = {"retraction of": "retraction", "erratum for": "correction"}


async def pages(session: Session, wanted: Query) -> AsyncGenerator[Page, None]:
    cursor: str | None = "*"
    full_texts = wanted.full_texts
    while cursor:
        params: dict[str, str | int] = {
            "query": render(wanted.groups, " AND "),
            "format": "json",
            "resultType": "core",
            "pageSize": min(wanted.results, 100),
            "cursorMark": cursor,
        }
        reply = await session.get("/search", json_with("resultList", "result"), params)
        documents = []
        for hit in reply["resultList"]["result"][: wanted.results]:
            document = _document(hit)
            is_open = hit.get("isOpenAccess") == "Y" and re.fullmatch(
                r"PMC\d+", hit.get("pmcid", "")
            )
            if is_open and full_texts:
                full_texts -= 1
                document = await _with_full_text(session, document, hit["pmcid"])
            documents.append(document)
        yield Page(documents, reply.get("hitCount"))
        cursor = reply.get("nextCursorMark")


async def _with_full_text(session: Session, record: Document, pmcid: str) -> Document:
    try:
        path = f"/{pmcid}/fullTextXML"
        paper = await session.get(path, partial(_article, record.key), optional=True)
    except SearchError as error:
        warning = f"only the abstract was read, since for the full text {error}"
        return record.model_copy(update={"warnings": (warning,)})
    if paper.extent != "full" or (paper.doi and record.doi and paper.doi != record.doi):
        return record
    # The id is left to follow from the content, now that the record has added its identifiers.
    fields = dict(merged([paper, record])) | {"read_as": None}
    return Document(**fields | {"standing": gravest([paper.standing, record.standing])})


def _article(key: str, body: bytes) -> Document:
    article, *_ = parse_xml(body.decode(errors="replace")).iter("article")
    return article_document(article, key)


def _document(hit: dict[str, Any]) -> Document:
    links = (hit.get("commentCorrectionList") or {}).get("commentCorrection") or ()
    kinds = [(link.get("type", "").lower(), link) for link in links]
    journal = (hit.get("journalInfo") or {}).get("journal") or {}
    return build_document(
        hit["id"],
        title=hit.get("title") or "",
        abstract=hit.get("abstractText") or "",
        doi=hit.get("doi"),
        pmid=hit.get("pmid"),
        year=hit.get("pubYear"),
        authors=(hit.get("authorString") or "").rstrip(".").split(","),
        venue=journal.get("title") or hit.get("journalTitle"),
        url=f"https://europepmc.org/article/{hit.get('source', 'MED')}/{hit['id']}",
        publication_types=(hit.get("pubTypeList") or {}).get("pubType")
        or hit.get("pubType", "").split(";"),
        standing=gravest(_STANDING_FROM.get(kind, "unchecked") for kind, _ in kinds),
        notices=[
            Notice(kind=_NOTICE_OF[kind], pmid=find_pmid(link.get("id")))
            for kind, link in kinds
            if kind in _NOTICE_OF and link.get("source") == "MED"
        ],
    )
