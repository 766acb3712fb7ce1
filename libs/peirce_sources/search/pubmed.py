"""PubMed: biomedicine, through NCBI's E-utilities."""

import json
from collections.abc import AsyncGenerator, Callable
from typing import TypeVar

from peirce_contracts.documents import Document
from peirce_sources.readers import pubmed
from peirce_sources.safe_xml import parse_xml, text_of
from peirce_sources.search.engine import Page, Query
from peirce_sources.search.queries import render
from peirce_sources.search.session import Endpoint, Session, contact

T = TypeVar("T")

ENDPOINT = Endpoint("pubmed", "PubMed", (0.35, 0.11), "NCBI_API_KEY")


async def pages(session: Session, wanted: Query) -> AsyncGenerator[Page, None]:
    start = 0
    while True:
        ids, total = await _call(
            session,
            "esearch",
            _ids,
            term=render(wanted.groups, " AND "),
            retmode="json",
            sort="relevance",
            retstart=start,
            retmax=min(wanted.results, 100),
        )
        if not ids:
            yield Page([], total)
            return
        yield Page(
            await _call(session, "efetch", _documents, id=",".join(ids), retmode="xml"), total
        )
        start += len(ids)
        if start >= total:
            return


async def _call(session: Session, tool: str, read: Callable[[bytes], T], **given: str | int) -> T:
    params: dict[str, str | int] = {"db": "pubmed", "tool": "peirce", **contact("email"), **given}
    if ENDPOINT.key:
        params["api_key"] = ENDPOINT.key
    # In a body, the key stays out of every log of addresses.
    return await session.get(f"/{tool}.fcgi", read, params, post=bool(ENDPOINT.key))


def _ids(body: bytes) -> tuple[list[str], int]:
    if body.lstrip().startswith(b"<"):
        root = parse_xml(body.decode(errors="replace"))
        return list(map(text_of, root.iter("Id"))), int(root.find("Count").text)
    result = json.loads(body)["esearchresult"]
    if "ERROR" in result:
        raise ValueError(result["ERROR"])
    return [str(one) for one in result["idlist"]], int(result["count"])


def _documents(body: bytes) -> list[Document]:
    records = list(pubmed.read(body.decode(errors="replace"), "pubmed"))
    if not records:
        raise ValueError("no articles")
    return [record.document for record in records if record.document]
