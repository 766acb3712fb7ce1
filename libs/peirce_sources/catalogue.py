"""Every record found, with its status. Runs and `peirce sources` both list their sources so."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from peirce_contracts.documents import Document, NoticeKind, Standing, gravest, merged
from peirce_contracts.events.sources import SourcesIdentified
from peirce_contracts.results.runs import SourceRow, SourceStatus
from peirce_sources import limits

StandingReport = tuple[Standing, str | None]
"""A paper's standing, and the reason for it."""

_EFFECT: dict[NoticeKind, Standing] = {
    "retraction": "retracted",
    "correction": "corrected",
    "concern": "unchecked",
}
_NOTICE = {
    "retraction": "a retraction notice",
    "correction": "a correction notice",
    "concern": "an expression of concern",
}


@dataclass(frozen=True, slots=True)
class Entry:
    """One record. `origin` numbers its file or search. With no document or error, it was erased."""

    origin: int
    id: str
    key: str
    path: str | None = None
    document: Document | None = None
    error: str | None = None


@dataclass(frozen=True)
class Catalogue:
    """`papers` has one document for each paper, by the id of its fullest copy."""

    rows: list[SourceRow] = field(default_factory=list)
    papers: dict[str, Document] = field(default_factory=dict)
    copies: dict[str, Sequence[str]] = field(default_factory=dict)
    standings: dict[str, StandingReport] = field(default_factory=dict)


def records(entries: Sequence[Entry]) -> tuple[dict[str, Document], dict[str, list[str]]]:
    """Each source's document, and the paths of the files that hold nothing but its full text."""
    sizes = Counter(entry.origin for entry in entries)
    documents: dict[str, Document] = {}
    paths: dict[str, list[str]] = {}
    for entry in _within_limit(entries):
        if document := entry.document:
            if entry.path and sizes[entry.origin] == 1 and document.extent == "full":
                paths.setdefault(entry.id, []).append(entry.path)
            # Two records with one id have the same text, but may know different things.
            earlier = documents.get(entry.id)
            documents[entry.id] = merged([earlier, document]) if earlier else document
    return documents, paths


def catalogue(
    entries: Sequence[Entry], identified: SourcesIdentified, told: Mapping[str, StandingReport]
) -> Catalogue:
    """`entries` are in the order given. `told` is what people and registries say, by source id.

    `identified` may name sources that have been erased since. Those are passed over.
    """
    documents, entries = records(entries)[0], list(_within_limit(entries))
    groups = ([key for key in ids if key in documents] for ids in identified.copies)
    copies = {key: ids for ids in groups for key in ids}
    found = Catalogue()
    for key in documents:
        ids = found.copies[key] = copies.get(key, [key])
        if key == ids[0]:
            found.papers[key] = merged([documents[copy] for copy in ids])
    said = _said(entries, identified, told, found.papers)
    for key in found.papers:
        own = [report for copy in found.copies[key] for report in said.get(copy, ())]
        standing = gravest(standing for standing, _ in own)
        reasons = (why for kind, why in own if why and kind in (standing, "unchecked"))
        found.standings[key] = standing, next(reasons, None)
    listed: set[str] = set()
    for entry in entries:
        found.rows.append(_row(entry, found, identified, entry.id in listed))
        listed.add(entry.id)
    return found


def _said(
    entries: Sequence[Entry],
    identified: SourcesIdentified,
    told: Mapping[str, StandingReport],
    papers: Mapping[str, Document],
) -> dict[str, list[StandingReport]]:
    """All that is said of each source: by people and registries, its own record, and notices."""
    said = {key: [report] for key, report in told.items()}
    for entry in entries:
        if entry.document and (standing := entry.document.standing) in ("retracted", "corrected"):
            why = f"its record says that it was {standing}"
            said.setdefault(entry.id, []).append((standing, why))
    for one in identified.noticed:
        if notice := papers.get(one.notice_id):
            why = f"{notice.key} is {_NOTICE[one.kind]} about it"
            said.setdefault(one.source_id, []).append((_EFFECT[one.kind], why))
    return said


def _within_limit(entries: Sequence[Entry]) -> Iterator[Entry]:
    """A file that would take the run past the limit is refused whole."""
    total = 0
    for origin, group in groupby(entries, key=lambda entry: entry.origin):
        own = list(group)
        if refusal := limits.too_many(total + len(own)):
            path = own[0].path
            yield Entry(origin, f"failed-{origin}-0", path or own[0].key, path, error=refusal)
        else:
            total += len(own)
            yield from own


def _row(
    entry: Entry, found: Catalogue, identified: SourcesIdentified, repeated: bool
) -> SourceRow:
    if entry.document is None:
        unread: SourceStatus = "failed" if entry.error else "erased"
        return SourceRow(
            id=entry.id, key=entry.key, path=entry.path, status=unread, reason=entry.error
        )
    kept = found.copies[entry.id][0]
    paper = found.papers[kept]
    standing, why = found.standings[kept]
    status: SourceStatus = "retracted" if standing == "retracted" else "read"
    shown = paper
    if repeated or kept != entry.id:
        status, shown = "duplicate", entry.document
        same = "the same text" if repeated else identified.reasons[entry.id]
        notes: list[str | None] = [f"merged into {paper.key}: {same}"]
    else:
        kind = identified.notices.get(kept)
        notes = [why, _NOTICE[kind] if kind else None, *paper.warnings]
    return SourceRow(
        id=entry.id,
        key=entry.key,
        path=entry.path,
        title=shown.title or _opening(shown.text),
        abstract=shown.abstract,
        doi=shown.doi,
        year=shown.year,
        text=shown.extent,
        status=status,
        reason="; ".join(filter(None, notes)) or None,
        authors=list(shown.authors),
        venue=shown.venue,
        standing=standing,
        pmid=shown.pmid,
        arxiv_id=shown.arxiv_id,
        url=shown.url,
        duplicate_of=kept if status == "duplicate" else None,
    )


def _opening(text: str) -> str:
    """Stands in for the title of a source that has none."""
    first = text[:200].partition("\n")[0]
    return first if len(first) <= 120 else f"{first[:120].rpartition(' ')[0] or first[:120]}…"
