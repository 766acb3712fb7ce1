"""Builds a `Document` from a record's fields and blocks of text."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from peirce_contracts.documents import (
    Document,
    Fragment,
    Notice,
    Role,
    SourceType,
    Standing,
    gravest,
)
from peirce_sources.abstracts import abstract_parts
from peirce_sources.cleaning import clean, without_markup
from peirce_sources.identifiers import (
    find_arxiv_id,
    find_doi,
    find_pmid,
    find_registrations,
    find_year,
)
from peirce_sources.retractions import own_standing
from peirce_sources.roles import is_abstract, is_brief, role_of
from peirce_text.sentences import Span, sentence_spans

FRAGMENT_CHARS = 1500
PAGE_TURN = "\f"

_NO_ABSTRACT = re.compile(r"\W*(?:no abstract(?: is)?(?: available)?|n/?a|none|null|nan)?\W*", re.I)
_REVIEW = re.compile(r"\b(?:review|meta-?analys[ie]s)\b", re.I)
_REVIEW_TITLE = re.compile(
    r"\b(?:(?:systematic|scoping|narrative|umbrella|literature) review|meta-?analys[ie]s)\b"
    r"|: an? (?:\w+ )?(?<!chart )(?<!retrospective )(?<!record )review\b",
    re.I,
)
_REGISTERED = re.compile(r"regist|identifier|clinical ?trials?\.gov|eudract", re.I)


@dataclass(frozen=True)
class Block:
    """A paragraph, or a heading when `level` is 1 or more.

    Without a `role`, a paragraph takes that of the headings above it. In a `table` block each line
    is a row. `PAGE_TURN` in the text of a block with a `page` marks where the next page begins.
    """

    text: str
    level: int = 0
    role: Role | None = None
    page: int | None = None
    section: str | None = None


def build_document(
    key: str,
    *,
    title: str = "",
    abstract: str | Sequence[tuple[str, str]] = "",
    blocks: Iterable[Block] = (),
    doi: str | None = None,
    pmid: str | None = None,
    arxiv_id: str | None = None,
    year: int | str | None = None,
    authors: Iterable[str] = (),
    venue: str | None = None,
    url: str | None = None,
    source_type: SourceType | None = None,
    publication_types: Iterable[str] = (),
    registrations: Iterable[str] = (),
    standing: Standing = "unchecked",
    notices: Iterable[Notice] = (),
    attachments: Iterable[str] = (),
    warnings: Iterable[str] = (),
) -> Document:
    """Fields may be as an exporter wrote them. `abstract` is text, or (label, text) pairs.

    With no `abstract`, the blocks under an "Abstract" heading supply it.
    """
    title = clean(without_markup(title))
    abstract = _abstract_text(abstract)
    blocks = list(blocks)
    layout = _Layout()
    if title:
        layout.add(Block(title, page=1 if any(b.page for b in blocks) else None), "title")
    if abstract:
        layout.add_abstract(Block(abstract))
    layout.add_body(blocks, find_abstract=not abstract)

    text = "\n\n".join(layout.pieces)
    types = tuple(dict.fromkeys(filter(None, map(clean, publication_types))))
    if any(_REVIEW.search(t) and "peer" not in t.lower() for t in types) or _REVIEW_TITLE.search(
        title
    ):
        source_type = source_type or "review"
    fragments = tuple(layout.fragments)
    has_body = any(f.is_evidence and f.role != "title" and not f.in_abstract for f in fragments)
    own = [] if source_type == "review" else _own_registrations(text, fragments, registrations)
    return Document(
        key=clean(key),
        title=title,
        abstract=layout.abstract,
        text=text,
        extent="full" if has_body else "abstract" if layout.abstract else "title",
        fragments=fragments,
        pages=tuple(layout.pages),
        doi=find_doi(doi) or (find_doi(url) if url and "doi" in url else None),
        pmid=find_pmid(pmid) or (find_pmid(url) if url and "pubmed" in url else None),
        arxiv_id=find_arxiv_id(f"arxiv:{arxiv_id or ''} {doi or ''} {url or ''} {venue or ''}"),
        registrations=tuple(own),
        year=find_year(str(year)),
        authors=tuple(filter(None, map(clean, authors))),
        venue=clean(without_markup(venue or "")) or None,
        url=clean(url or "") or None,
        source_type=source_type,
        publication_types=types,
        standing=gravest([standing, own_standing(title, types)]),
        notices=tuple(notices),
        attachments=tuple(filter(None, map(clean, attachments))),
        warnings=tuple(map(clean, warnings)),
    )


def _abstract_text(abstract: str | Sequence[tuple[str, str]]) -> str:
    if isinstance(abstract, str):
        text = clean(without_markup(abstract))
    else:
        parts = [(clean(label).rstrip(":. "), clean(body)) for label, body in abstract]
        text = "\n".join(f"{label}: {body}" if label else body for label, body in parts if body)
    return "" if len(text) < 40 and _NO_ABSTRACT.fullmatch(text) else text


class _Layout:
    """The document's text so far, and what is known about each span of it."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.fragments: list[Fragment] = []
        self.pages: list[tuple[int, int]] = []
        self.abstract = ""
        self._length = 0

    def add_body(self, blocks: Sequence[Block], *, find_abstract: bool) -> None:
        trail: list[tuple[int, str, Role | None]] = []
        for block in blocks:
            if block.level:
                heading = clean(block.text)
                trail = [above for above in trail if above[0] < block.level]
                trail.append((block.level, heading, block.role or role_of(heading)))
                self._write(block)
                continue
            if trail and len(block.text) > 150 and is_brief(trail[-1][1]) and ". " in block.text:
                trail.pop()
            section = block.section or (trail[-1][1] if trail else "") or None
            roles = [role for _, _, role in trail if role]
            if find_abstract and trail and is_abstract(trail[0][1]) and not block.role:
                self.add_abstract(block, roles[-1] if roles else None, section)
                continue
            aside = next((role for role in roles if role in ("references", "boilerplate")), None)
            # The outer heading decides: "Patients" under "Results" reports results.
            role = "conclusion" if "conclusion" in roles else roles[0] if roles else "body"
            self.add(block, block.role or aside or role, section)
            find_abstract = find_abstract and role in ("body", "boilerplate")

    def add(self, block: Block, role: Role, section: str | None = None) -> None:
        text, base = self._write(block)
        self._cut(text, base, (0, len(text)), role, section, in_abstract=False)

    def add_abstract(
        self, block: Block, role: Role | None = None, section: str | None = None
    ) -> None:
        text, base = self._write(block, keep_lines=block.page is None and section is None)
        self.abstract = f"{self.abstract}\n{text}".strip()
        for part in abstract_parts(text):
            own = part.role if part.role != "body" else role or role_of(part.label or "") or "body"
            if section is None and own != part.role:
                own = part.role
            label = part.label or section or "Abstract"
            self._cut(text, base, (part.start, part.end), own, label, in_abstract=True)

    def _write(self, block: Block, *, keep_lines: bool = False) -> tuple[str, int]:
        if block.role == "table":
            text = "\n\n".join(filter(None, map(clean, block.text.split("\n"))))
        elif block.page is not None:
            text = clean(block.text.replace(PAGE_TURN, ""))
        else:
            text = block.text if keep_lines else clean(block.text)
        base = self._length
        if text:
            self.pieces.append(text)
            self._length += len(text) + 2
            if block.page is not None:
                self._mark_pages(block.text.split(PAGE_TURN), block.page, base)
        return text, base

    def _mark_pages(self, parts: list[str], first: int, base: int) -> None:
        for turns in range(len(parts)):
            if not self.pages or self.pages[-1][1] != first + turns:
                self.pages.append((base + len(clean("".join(parts[:turns]))), first + turns))

    def _cut(
        self, text: str, base: int, span: Span, role: Role, section: str | None, in_abstract: bool
    ) -> None:
        turns = [start - base for start, _ in self.pages[-8:] if start > base]
        for start, end in _passages(text, span, turns):
            at = bisect_right(self.pages, (base + start, math.inf))
            self.fragments.append(
                Fragment(
                    start=base + start,
                    end=base + end,
                    role=role,
                    in_abstract=in_abstract,
                    section=section,
                    page=self.pages[at - 1][1] if at else None,
                )
            )


def _passages(text: str, span: Span, turns: list[int]) -> Iterator[Span]:
    """Whole sentences, in passages of even length. Each new page starts a passage."""
    piece = text[span[0] : span[1]]
    start = span[1] - len(piece.lstrip())
    end = start + len(piece.strip())
    if end - start > FRAGMENT_CHARS or turns:
        target = (end - start) / max(1, math.ceil((end - start) / FRAGMENT_CHARS))
        last = start
        for left, right in sentence_spans(text, start, end):
            full = last - start >= target or right - start > FRAGMENT_CHARS
            if last > start and (full or any(start < turn <= left for turn in turns)):
                yield start, last
                start = left
            last = right
    if end > start:
        yield start, end


def _own_registrations(text: str, fragments: Sequence[Fragment], given: Iterable[str]) -> list[str]:
    """Numbers cited in an introduction or discussion are other people's trials."""
    found = find_registrations(" ".join(given))
    if not found and find_registrations(text):
        for fragment in fragments:
            passage = text[fragment.start : fragment.end]
            if fragment.role in ("background", "discussion", "references", "table"):
                continue
            if fragment.in_abstract or fragment.role == "title":
                found += find_registrations(passage)
            elif not found and _REGISTERED.search(f"{fragment.section} {passage}"):
                found = find_registrations(passage)
    found = list(dict.fromkeys(found))
    # A paper that lists many trials pools or surveys them, and is none of them.
    return found if len(found) <= 3 else []
