"""A table of theses, and a manifest of sources, as the user wrote them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from peirce_contracts.documents import Document, Fragment, Quote, SourceType
from peirce_contracts.theses import ClaimType, Description, Manifest, Statement
from peirce_sources.contents import UnreadableError
from peirce_sources.records import Columns, Entry, entries_of, read_entries

Given = bytes | Sequence[Any]

MAX_THESES = 20_000
MAX_CLAIM_CHARACTERS = 2_000

_OF_SOURCE: Columns = {
    "source_type": ("type of source", "source kind"),
    "year": ("publication year", "published", "date"),
    "quality": ("source quality",),
}
_THESIS: Columns = {
    "id": ("thesis id",),
    "source": ("source name", "source id", "reference"),
    "topic": (),
    "claim_type": ("type of claim", "aspect"),
    "claim": ("thesis", "statement"),
    "confidence": (),
    "context": ("conditions",),
    "page": (),
    **_OF_SOURCE,
}
_MANIFEST: Columns = {
    **_OF_SOURCE,
    "source": ("file", "file name", "path", "key", "doi", "id", "source id"),
    "source_type": ("type", *_OF_SOURCE["source_type"]),
}
_SOURCE_TYPES: dict[SourceType, Sequence[str]] = {
    "examiner_report": ("examiners report", "examiner reports"),
    "textbook": ("textbooks",),
    "review": ("reviews",),
    "primary": ("primary research",),
    "web": ("website", "web page"),
}
_CLAIM_TYPES: dict[ClaimType, Sequence[str]] = {
    "definitional": ("definition",),
    "mechanistic": ("mechanism",),
    "quantitative": (),
    "applied": (),
}


@dataclass(frozen=True)
class TableSource:
    """A source known only by its rows. Its document is its name and its claims."""

    document: Document
    theses: tuple[Statement, ...]


def read_theses(given: Given) -> list[TableSource]:
    """The same for any order of the rows, but for the ids made for rows that have none."""
    entries = _entries(given, _THESIS, ("source", "topic", "claim_type", "claim", "confidence"))
    if not 0 < len(entries) <= MAX_THESES:
        raise UnreadableError(f"it has {len(entries):,} theses, and needs 1 to {MAX_THESES:,}")
    sources: dict[str, list[tuple[str, Statement]]] = {}
    for entry, label in zip(entries, _labels(entries), strict=True):
        name = entry.text("source")
        sources.setdefault(name.casefold(), []).append((name, _statement(entry, label)))
    return [_source(sources[name]) for name in sorted(sources)]


def read_manifest(given: Given) -> Manifest:
    found: dict[str, Description] = {}
    for entry in _entries(given, _MANIFEST, ("source",)):
        name = entry.text("source")
        if not entry.cells.keys() & _OF_SOURCE.keys():
            raise entry.fault("source_type", "it is missing, and so are year and quality")
        described = Description(source=name, **_of_source(entry))
        if found.setdefault(name.casefold(), described) != described:
            raise entry.fault("source", f"{name[:60]!r} is described twice")
    return Manifest(entries=tuple(found.values()))


def _entries(given: Given, columns: Columns, required: Sequence[str]) -> list[Entry]:
    if isinstance(given, bytes):
        return read_entries(given, columns, required)
    return entries_of(given, columns)


def _labels(entries: Sequence[Entry]) -> list[str]:
    taken: dict[str, Entry] = {}
    for entry in entries:
        label = entry.cells.get("id")
        if label and taken.setdefault(label, entry) is not entry:
            raise entry.fault("id", f"{label[:60]!r} is also the id of {taken[label].place}")
    labels = []
    for number, entry in enumerate(entries, 1):
        made = f"T{number:02}"
        while made in taken:
            made += "'"
        labels.append(entry.cells.get("id") or made)
    return labels


def _statement(entry: Entry, label: str) -> Statement:
    claim = entry.text("claim")
    if len(claim) > MAX_CLAIM_CHARACTERS:
        raise entry.fault("claim", f"it is longer than {MAX_CLAIM_CHARACTERS:,} characters")
    page = re.search(r"\d{1,6}", entry.cells.get("page", ""))
    return Statement(
        label=label,
        claim=claim,
        topic=entry.text("topic"),
        claim_type=entry.choice("claim_type", entry.text("claim_type"), _CLAIM_TYPES),
        confidence=entry.share("confidence", entry.text("confidence")),
        context=entry.optional("context"),
        quote=Quote(text=claim, start=0, end=len(claim), page=int(page[0]) if page else None),
        **_of_source(entry),
    )


def _of_source(entry: Entry) -> dict[str, Any]:
    kind, quality = entry.optional("source_type"), entry.optional("quality")
    return {
        "source_type": kind and entry.choice("source_type", kind, _SOURCE_TYPES),
        "year": entry.year("year"),
        "quality": None if quality is None else entry.share("quality", quality),
    }


def _source(rows: Sequence[tuple[str, Statement]]) -> TableSource:
    """A type, year or quality that is given once holds for the source's other rows too."""
    name = min(name for name, _ in rows)
    statements = sorted(
        (statement for _, statement in rows),
        key=lambda s: (s.claim, s.model_dump_json(exclude={"label"}), s.label),
    )
    stated = {field: {getattr(s, field) for s in statements} - {None} for field in _OF_SOURCE}
    shared = {field: values.pop() for field, values in stated.items() if len(values) == 1}
    text, placed = name, []
    for statement in statements:
        text += f"\n\n{statement.claim}"
        span = {"start": len(text) - len(statement.claim), "end": len(text)}
        quote = statement.quote.model_copy(update=span)
        placed.append(statement.model_copy(update={**shared, "quote": quote}))
    document = Document(
        key=name,
        text=text,
        extent="full",
        fragments=tuple(
            Fragment(start=s.quote.start, end=s.quote.end, page=s.quote.page) for s in placed
        ),
        year=shared.get("year"),
        source_type=shared.get("source_type"),
    )
    return TableSource(document, tuple(placed))
