"""Which records are copies of one paper."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import unquote

from peirce_contracts.documents import Document
from peirce_sources.identity.groups import MOST_COMPARED, Groups, index
from peirce_sources.identity.papers import TELLING_TITLE, Paper, letters, plain_words, titles_agree

Attached = Sequence[tuple[str, Sequence[str]]]
"""Each record that names files among the sources, with those files."""

_EXTENTS = ("title", "abstract", "full")


def find_copies(papers: Mapping[str, Paper], attached: Attached) -> Groups:
    groups = Groups({key: paper.identifiers for key, paper in papers.items()})
    named = index((key, one) for key, p in papers.items() for one in p.identifiers.items())
    for (name, _), keys in named.items():
        for one, other in _agreeing(keys, papers) if len(keys) > 1 else ():
            groups.join(one, other, f"the same {name}")
    for record, files in attached:
        agreeing = [file for file in files if titles_agree(papers[record], papers[file])]
        for file in agreeing or (files if len(files) == 1 else []):
            if not groups.conflict(record, file):
                groups.join(record, file, "a record and its attached file")
    _join_by_title(papers, groups)
    return groups


def _agreeing(keys: list[str], papers: Mapping[str, Paper]) -> Iterator[tuple[str, str]]:
    """The copies among records with one identifier. A record that fits two papers joins neither."""

    def vaguest_last(key: str) -> tuple[bool, ...]:
        document = papers[key].document
        return not document.title, bool(document.pages), not document.abstract

    kept: list[str] = []
    titled: dict[str, list[str]] = {}
    for key in sorted(keys, key=vaguest_last):
        namesakes = titled.setdefault(papers[key].title, [])
        for candidates in (namesakes, kept):
            same = [k for k in candidates[:MOST_COMPARED] if titles_agree(papers[k], papers[key])]
            if same:
                break
        if len(same) == 1:
            yield same[0], key
        else:
            namesakes.append(key)
            kept.append(key)


def attachments(papers: Mapping[str, Paper]) -> Iterator[tuple[str, list[str]]]:
    """Exports hold paths from another machine, so only a path's end can match.

    A bare name must be unique on both sides: Zotero calls many files "Full Text.pdf".
    """
    ends = {key: [_end(path) for path in p.document.attachments] for key, p in papers.items()}
    named = index((key, end[-n:]) for key, own in ends.items() for end in own for n in (1, 2))
    files = index(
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


def _join_by_title(papers: Mapping[str, Paper], groups: Groups) -> None:
    """Where an identifier is missing, the whole title and something more must match."""
    titled = index((key, p.title) for key, p in papers.items() if len(p.title) >= TELLING_TITLE)
    for keys in titled.values():
        keys = keys[:MOST_COMPARED]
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
    names = [
        {w for w in plain_words(d.authors[0]) if len(w) > 1} for d in (one, other) if d.authors
    ]
    return bool(one.year and other.year and len(names) == 2 and names[0] & names[1])


def fullest_first(members: list[str], papers: Mapping[str, Paper]) -> list[str]:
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
