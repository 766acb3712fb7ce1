"""A source as it is stored: its record, its text, and the passages of that text."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal, get_args

from peirce_contracts.model import Model

Extent = Literal["full", "abstract", "title"]
SourceType = Literal["examiner_report", "textbook", "review", "primary", "web"]
Role = Literal[
    "title",
    "background",
    "methods",
    "results",
    "discussion",
    "conclusion",
    "table",
    "body",
    "references",
    "boilerplate",
]
Standing = Literal["unchecked", "clear", "corrected", "retracted"]
NoticeKind = Literal["retraction", "correction", "concern"]


class Fragment(Model):
    """A passage, about a paragraph long, as offsets into `Document.text`.

    `body` is the role of text under no telling heading. `boilerplate` covers affiliations,
    funding notes, running heads and the like.
    """

    start: int
    end: int
    role: Role = "body"
    in_abstract: bool = False
    section: str | None = None
    page: int | None = None

    @property
    def is_evidence(self) -> bool:
        return self.role not in ("references", "boilerplate")


class Quote(Model):
    """A verbatim span: `text == document.text[start:end]`."""

    text: str
    start: int
    end: int
    page: int | None = None
    section: str | None = None


class Notice(Model):
    """What a retraction or correction notice says about another paper."""

    kind: NoticeKind
    doi: str | None = None
    pmid: str | None = None


class Document(Model):
    """One paper or bibliographic record. `text` holds the title, abstract and body in order."""

    key: str
    title: str = ""
    abstract: str = ""
    text: str
    extent: Extent
    fragments: tuple[Fragment, ...]
    pages: tuple[tuple[int, int], ...] = ()
    """Each offset at which the page changes, with the new page. A sentence may span two."""
    doi: str | None = None
    pmid: str | None = None
    arxiv_id: str | None = None
    registrations: tuple[str, ...] = ()
    year: int | None = None
    authors: tuple[str, ...] = ()
    venue: str | None = None
    url: str | None = None
    source_type: SourceType | None = None
    publication_types: tuple[str, ...] = ()
    standing: Standing = "unchecked"
    notices: tuple[Notice, ...] = ()
    attachments: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    read_as: str | None = None
    """The id that it had before its duplicates lent it their identifiers."""

    @cached_property
    def id(self) -> str:
        """A plain hash of the content, so the same paper has the same id in every run."""
        parts = (self.text, self.doi or "", self.pmid or "", self.arxiv_id or "")
        return self.read_as or hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]

    def passage(self, fragment: Fragment) -> str:
        return self.text[fragment.start : fragment.end]

    def quote(self, start: int, end: int) -> Quote:
        home = next((f for f in self.fragments if f.end > start), None)
        page = next((page for offset, page in reversed(self.pages) if offset <= start), None)
        return Quote(
            text=self.text[start:end],
            start=start,
            end=end,
            page=page or (home.page if home else None),
            section=home.section if home else None,
        )


def gravest(standings: Iterable[Standing]) -> Standing:
    return max(standings, key=get_args(Standing).index, default="unchecked")


def merged(copies: Sequence[Document]) -> Document:
    """One document from several copies: the first's text and id, and what any of them knows."""
    first = copies[0]
    if len(copies) == 1:
        return first
    # A database's record knows the title and authors better than a PDF's layout does.
    trusted = sorted(copies, key=lambda document: bool(document.pages))
    fields = ("title", "doi", "pmid", "arxiv_id", "year", "authors", "venue", "url", "source_type")
    known = {name: next(filter(None, (getattr(d, name) for d in trusted)), None) for name in fields}
    for name in ("publication_types", "registrations", "notices"):
        known[name] = tuple(dict.fromkeys(item for d in copies for item in getattr(d, name)))
    return first.model_copy(update={k: v for k, v in known.items() if v} | {"read_as": first.id})
