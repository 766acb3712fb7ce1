"""Every record found, with its status. Runs and `peirce sources` both list their sources so."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from peirce_contracts.documents import Document, Standing
from peirce_contracts.results.runs import SourceRow, SourceStatus
from peirce_sources import limits
from peirce_sources.identifiers import find_doi
from peirce_sources.identity import TELLING_TITLE, Paper, identify, letters, merged
from peirce_sources.retractions import NoticeKind, gravest, notice_kind

Finding = tuple[Standing, str | None]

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
    studies: dict[str, str] = field(default_factory=dict)
    standings: dict[str, Finding] = field(default_factory=dict)


def catalogue(entries: Sequence[Entry], told: Mapping[str, Finding]) -> Catalogue:
    """`entries` are in the order given. `told` is what people and registries say, by source id."""
    entries = list(_within_limit(entries))
    sizes = Counter(entry.origin for entry in entries)
    papers: dict[str, Paper] = {}
    findings: dict[str, list[Finding]] = {key: [finding] for key, finding in told.items()}
    for entry in entries:
        if document := entry.document:
            paper = papers.setdefault(entry.id, Paper(document))
            if entry.path and sizes[entry.origin] == 1 and document.extent == "full":
                paper.paths = [*paper.paths, entry.path]
            # Two records with one id have the same text, but may know different things.
            if paper.document is not document:
                paper.document = merged([paper.document, document])
            if document.standing in ("retracted", "corrected"):
                said = f"its record says that it was {document.standing}"
                findings.setdefault(entry.id, []).append((document.standing, said))
    identity = identify(papers)
    found = Catalogue(studies=identity.studies)
    for copies in identity.copies:
        found.papers[copies[0]] = merged([papers[key].document for key in copies])
        found.copies.update(dict.fromkeys(copies, copies))
    for key, finding in _noticed(found.papers, papers):
        findings.setdefault(key, []).append(finding)
    for key in found.papers:
        own = [finding for copy in found.copies[key] for finding in findings.get(copy, ())]
        standing = gravest(standing for standing, _ in own)
        reasons = (why for kind, why in own if why and kind in (standing, "unchecked"))
        found.standings[key] = standing, next(reasons, None)
    listed: set[str] = set()
    for entry in entries:
        found.rows.append(_row(entry, found, identity.reasons, entry.id in listed))
        listed.add(entry.id)
    return found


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


def _noticed(
    documents: Mapping[str, Document], papers: Mapping[str, Paper]
) -> Iterator[tuple[str, Finding]]:
    """The papers that notices among the sources are about, by identifier or else by title."""
    kinds = {key: kind for key, document in documents.items() if (kind := notice_kind(document))}
    if not kinds:
        return
    index: dict[str | None, list[str]] = {}
    for key, document in documents.items():
        if key not in kinds:
            for name in filter(
                None, (document.doi, document.pmid, papers[key].title[:TELLING_TITLE])
            ):
                index.setdefault(name, []).append(key)
    for key, kind in kinds.items():
        notice, title = documents[key], letters(documents[key].title)
        named = [(n.kind, name) for n in notice.notices for name in (n.doi, n.pmid) if name]
        named += [(kind, doi) for doi in [find_doi(notice.title)] if doi and not named]
        targets = [(what, paper) for what, name in named for paper in index.get(name, ())]
        for start in range(len(title) - TELLING_TITLE + 1):
            for paper in index.get(title[start : start + TELLING_TITLE], ()):
                whole = len(papers[paper].title) > 0.4 * len(title)
                unnamed = not (named and papers[paper].identifiers)
                if unnamed and whole and title.startswith(papers[paper].title, start):
                    targets.append((kind, paper))
        for what, paper in targets:
            yield paper, (_EFFECT[what], f"{notice.key} is {_NOTICE[what]} about it")


def _row(entry: Entry, found: Catalogue, reasons: Mapping[str, str], repeated: bool) -> SourceRow:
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
        same = "the same text" if repeated else reasons[entry.id]
        notes: list[str | None] = [f"merged into {paper.key}: {same}"]
    else:
        kind = notice_kind(paper)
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
