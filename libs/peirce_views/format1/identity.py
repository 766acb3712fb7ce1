"""Which records were one paper or one study in format 1. Never change this."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar
from urllib.parse import unquote

from peirce_contracts.documents import Document, NoticeKind, merged
from peirce_contracts.events.sources import Noticed, SourcesIdentified
from peirce_views.format1.notices import doi_in, notice_in_title, notice_kind

TITLE_OVERLAP = 0.6
# Shorter titles, such as "Editorial", name many papers.
TELLING_TITLE = 25
# A journal supplement may give one DOI to thousands of abstracts. Don't compare them all.
_MOST_COMPARED = 50
_EXTENTS = ("title", "abstract", "full")
_FILLERS = frozenset({"a", "an", "and", "the", "of", "in", "on", "for", "with", "to", "by"})

K = TypeVar("K")


def letters(text: str) -> str:
    """Lower case, with no accents, spaces or punctuation."""
    return "".join(_words(text))


def _words(text: str) -> list[str]:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"[^\W_]+", plain)


@dataclass(eq=False)
class Paper:
    """A document, with the paths of the files that hold nothing but it."""

    document: Document
    paths: Sequence[str] = ()

    @cached_property
    def title(self) -> str:
        return letters(self.document.title)

    @cached_property
    def identifiers(self) -> list[tuple[str, str]]:
        d = self.document
        named = (("DOI", d.doi), ("PMID", d.pmid), ("arXiv id", d.arxiv_id))
        return [(name, value) for name, value in named if value]


class _Groups:
    """Union-find, with each group's identifiers and the reason why each member joined."""

    def __init__(self, papers: Mapping[str, Paper]) -> None:
        self._parent = {key: key for key in papers}
        self.identifiers = {key: dict(paper.identifiers) for key, paper in papers.items()}
        self.reasons: dict[str, str] = {}

    def root(self, key: str) -> str:
        while self._parent[key] != key:
            self._parent[key] = self._parent[self._parent[key]]
            key = self._parent[key]
        return key

    def join(self, one: str, other: str, reason: str = "") -> None:
        first, second = self.root(one), self.root(other)
        if first != second:
            self._parent[second] = first
            self.identifiers[first] = self.identifiers[second] | self.identifiers[first]
            self.reasons.setdefault(one, reason)
            self.reasons.setdefault(other, reason)

    def conflict(self, one: str, other: str) -> bool:
        first, second = (self.identifiers[self.root(key)] for key in (one, other))
        return any(first[name] != second[name] for name in first.keys() & second.keys())

    def members(self) -> list[list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for key in self._parent:
            found[self.root(key)].append(key)
        return list(found.values())


def identify(
    documents: Mapping[str, Document], paths: Mapping[str, Sequence[str]]
) -> SourcesIdentified:
    """`documents` are by source id, in the order given, which breaks ties."""
    papers = {key: Paper(document, paths.get(key, ())) for key, document in documents.items()}
    groups = _Groups(papers)
    by_identifier = _index((key, one) for key, p in papers.items() for one in p.identifiers)
    for (name, _), keys in by_identifier.items():
        kept: list[str] = []
        for key in keys:
            same = next((k for k in kept if titles_agree(papers[k], papers[key])), None)
            if same:
                groups.join(same, key, f"the same {name}")
            elif len(kept) < _MOST_COMPARED:
                kept.append(key)
    attached = list(_attachments(papers))
    for record, files in attached:
        agreeing = [file for file in files if titles_agree(papers[record], papers[file])]
        for file in agreeing or (files if len(files) == 1 else []):
            if not groups.conflict(record, file):
                groups.join(record, file, "a record and its attached file")
    _join_by_title(papers, groups)
    copies = [_fullest_first(members, papers) for members in groups.members()]
    reasons = dict(groups.reasons)

    trials = _index((k, trial) for k, p in papers.items() for trial in p.document.registrations)
    for keys in [*by_identifier.values(), *trials.values()]:
        for key in keys[1:]:
            groups.join(keys[0], key)
    for record, files in attached:
        for file in files:
            if not groups.conflict(record, file):
                groups.join(record, file)  # A supplement reports its paper's study.
    studies = [sorted(members) for members in groups.members()]
    distinct = {ids[0]: merged([documents[key] for key in ids]) for ids in copies}
    notices = {key: kind for key, one in distinct.items() if (kind := notice_kind(one))}
    return SourcesIdentified(
        copies=tuple(tuple(ids) for ids in copies if len(ids) > 1),
        reasons=reasons,
        studies={key: ids[0] for ids in studies for key in ids[1:]},
        notices=notices,
        noticed=tuple(_noticed(distinct, notices, papers)),
    )


def titles_agree(one: Paper, other: Paper) -> bool:
    """Whether the titles allow two documents to be one paper. A mistyped DOI must not merge two."""
    # A notice repeats its paper's title, and may print its paper's DOI.
    if len({notice_in_title(p.document.title) for p in (one, other) if p.title}) > 1:
        return False
    if not one.title or not other.title or one.title == other.title:
        return True
    first, second = (set(_words(p.document.title)) - _FILLERS for p in (one, other))
    shorter, longer = sorted((first, second), key=len)
    shared = len(first & second)
    if shorter and (shared >= TITLE_OVERLAP * len(longer) or shared >= 0.9 * len(shorter)):
        return True
    # The title of a PDF is a guess, so its first page is searched for the other's title.
    return any(
        pdf.document.pages and record.title in letters(pdf.document.text[:5000])
        for pdf, record in ((one, other), (other, one))
    )


def _index(pairs: Iterable[tuple[str, K]]) -> dict[K, list[str]]:
    found: dict[K, list[str]] = defaultdict(list)
    for key, value in pairs:
        found[value].append(key)
    return found


def _attachments(papers: Mapping[str, Paper]) -> Iterator[tuple[str, list[str]]]:
    """Exports hold paths from another machine, so only a path's end can match.

    A bare name must be unique on both sides: Zotero calls many files "Full Text.pdf".
    """
    ends = {key: [_end(path) for path in p.document.attachments] for key, p in papers.items()}
    named = _index((key, end[-n:]) for key, own in ends.items() for end in own for n in (1, 2))
    files = _index(
        (key, _end(path)[-n:]) for key, p in papers.items() for path in p.paths for n in (1, 2)
    )
    for key, own in ends.items():
        found: list[str] = []
        for end in own:
            for tail in (end, end[-1:]):
                matches = set(files.get(tail, ())) - {key}
                titles = {papers[other].title for other in named[tail]}
                if len(matches) == 1 and len(titles) == 1:
                    found += matches
                    break
        if found:
            yield key, list(dict.fromkeys(found))


def _end(path: str) -> tuple[str, ...]:
    parts = re.split(r"[/\\]+", unicodedata.normalize("NFC", unquote(path)).casefold())
    return tuple(parts[-2:])


def _join_by_title(papers: Mapping[str, Paper], groups: _Groups) -> None:
    """Where an identifier is missing, the whole title and something more must match."""
    titled = _index((key, p.title) for key, p in papers.items() if len(p.title) >= TELLING_TITLE)
    for keys in titled.values():
        keys = keys[:_MOST_COMPARED]
        for key in keys:
            others = [
                other
                for other in keys
                if groups.root(other) != groups.root(key)
                and not groups.conflict(key, other)
                and _corroborated(papers[key].document, papers[other].document)
            ]
            # With two DOIs to choose from, it could be either paper.
            if others and not any(groups.conflict(others[0], other) for other in others):
                groups.join(others[0], key, "the same title, and no identifier that differs")


def _corroborated(one: Document, other: Document) -> bool:
    if one.abstract and letters(one.abstract)[:300] == letters(other.abstract)[:300]:
        return True
    if one.year and other.year and one.year != other.year:
        return False
    if bool(one.pages) != bool(other.pages):
        return True
    names = [{w for w in _words(d.authors[0]) if len(w) > 1} for d in (one, other) if d.authors]
    return bool(one.year and other.year and len(names) == 2 and names[0] & names[1])


def _fullest_first(members: list[str], papers: Mapping[str, Paper]) -> list[str]:
    """A later copy takes over only if it is clearly fuller, so that adding one changes little."""
    if len(members) == 1:
        return members
    documents = {key: papers[key].document for key in members}
    best = max((d.extent for d in documents.values()), key=_EXTENTS.index)
    lengths = {
        key: len(d.abstract if best != "full" else d.text)
        for key, d in documents.items()
        if d.extent == best
    }
    enough = 0.8 * max(lengths.values())
    first = next(key for key, length in lengths.items() if length >= enough)
    return [first, *(key for key in members if key != first)]


def _noticed(
    documents: Mapping[str, Document], kinds: Mapping[str, NoticeKind], papers: Mapping[str, Paper]
) -> Iterator[Noticed]:
    """The papers that notices among the sources are about, by identifier or else by title."""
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
        named += [(kind, doi) for doi in [doi_in(notice.title)] if doi and not named]
        targets = [(what, paper) for what, name in named for paper in index.get(name, ())]
        for start in range(len(title) - TELLING_TITLE + 1):
            for paper in index.get(title[start : start + TELLING_TITLE], ()):
                whole = len(papers[paper].title) > 0.4 * len(title)
                unnamed = not (named and papers[paper].identifiers)
                if unnamed and whole and title.startswith(papers[paper].title, start):
                    targets.append((kind, paper))
        for what, paper in targets:
            yield Noticed(source_id=paper, notice_id=key, kind=what)
