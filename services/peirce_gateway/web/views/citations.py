"""A source's name, and a quote highlighted in its passage."""

from urllib.parse import quote as percent_encoded

import htpy as h

from peirce_contracts.documents import Document, Quote
from peirce_contracts.results.runs import RunResult, SourceRow
from peirce_gateway.reports.text import short
from peirce_gateway.web.views.parts import dotted
from peirce_gateway.web.views.scene import Scene

PAGE_CONTEXT = 110
REPORT_CONTEXT = 260


def title_of(scene: Scene[RunResult], source_id: str) -> str:
    row = scene.rows.get(source_id)
    if row and row.status == "erased":
        return "An erased source"
    return (row.title or row.key) if row else source_id


def label_of(scene: Scene[RunResult], source_id: str) -> str:
    """As short as a citation in running text."""
    row = scene.rows.get(source_id)
    if row and row.authors and row.year:
        return f"{short(_surname(row.authors[0]), 23)} {row.year}"
    return short(title_of(scene, source_id), 32)


def _surname(author: str) -> str:
    """Of "Kim, Jo", "Kim JH" or "Jo Kim". A longer name is a group's, and is kept."""
    names = author.partition(",")[0].split() or [author]
    if len(names) > 1 and names[-1].isupper() and len(names[-1]) <= 3:
        return " ".join(names[:-1])
    return " ".join(names) if "," in author or len(names) > 3 else names[-1]


def source_link(scene: Scene[RunResult], source_id: str, text: str | None = None) -> h.Node:
    text = text or title_of(scene, source_id)
    if not scene.live or source_id not in scene.documents:
        return text
    return h.button(".link", data_action="read", data_source=source_id)[text]


def byline(row: SourceRow | Document | None, *extra: h.Node) -> h.Element:
    if row is None:
        return h.p(".byline")[dotted(*extra)]
    authors = row.authors and short(row.authors[0], 60) + (" et al." if row.authors[1:] else "")
    doi = (
        row.doi
        and h.a(
            href=f"https://doi.org/{percent_encoded(row.doi)}", rel="noreferrer", target="_blank"
        )[row.doi]
    )
    year = row.year and str(row.year)
    return h.p(".byline")[dotted(authors or None, row.venue, year, doi, *extra)]


def passage(
    scene: Scene[RunResult], source_id: str, quote: Quote, tone: str = "", *, named: bool = False
) -> h.Element:
    """If `named`, the caption says which source it is from."""
    width = PAGE_CONTEXT if scene.live else REPORT_CONTEXT
    before, after = _around(scene.documents.get(source_id), quote, width)
    opener = (
        scene.live
        and source_id in scene.documents
        and h.button(
            ".link",
            data_action="read",
            data_source=source_id,
            data_start=quote.start,
            data_end=quote.end,
        )["Open in the source"]
    )
    return h.figure(class_=["passage", tone])[
        h.blockquote(dir="auto")[before, h.mark[quote.text], after],
        h.figcaption[
            dotted(
                named and h.cite[label_of(scene, source_id)],
                quote.section and short(quote.section, 50),
                quote.page and f"p. {quote.page}",
                opener,
            )
        ],
    ]


def _around(document: Document | None, quote: Quote, width: int) -> tuple[str, str]:
    """The whole words on each side, from the quote's own paragraph."""
    if document is None or document.text[quote.start : quote.end] != quote.text:
        return "", ""
    homes = [f for f in document.fragments if f.start < quote.end and f.end > quote.start]
    if not homes:
        return "", ""
    before = document.text[homes[0].start : quote.start]
    after = document.text[quote.end : homes[-1].end]
    if len(before) > width:
        before = f"…{before[-width:].split(' ', 1)[-1]}"
    if len(after) > width:
        after = f"{after[:width].rsplit(' ', 1)[0]}…"
    return before, after
