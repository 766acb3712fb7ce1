"""Finds the source that a row of a table of decisions is about."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from peirce._naming import AmbiguousSourceError, source_named
from peirce_contracts.errors import NotFoundError
from peirce_contracts.results.runs import SourceRow
from peirce_sources.cleaning import without_markup
from peirce_sources.decisions import skeleton
from peirce_sources.identifiers import find_doi, find_pmid

_AS_A_NUMBER = re.compile(r"[\d.,]+e[-+]\d+|[\d,. ]{15,}|0|#num!|inf", re.I)
"""What a spreadsheet makes of an id that holds only digits, or digits and one e."""


def _text(cell: str) -> str:
    return skeleton(without_markup(cell))


_SPELLINGS: Mapping[str, Callable[[str], str | None]] = {
    "doi": find_doi,
    "pmid": find_pmid,
    "title": _text,
    "abstract": _text,
    "key": lambda cell: find_pmid(cell) or cell,
}


class Matcher:
    """A run's records, indexed by everything that a row may call them."""

    def __init__(self, rows: Sequence[SourceRow]) -> None:
        self._rows = rows
        self._by_id = {row.id: row for row in sorted(rows, key=lambda r: r.status != "duplicate")}
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)
        for row in rows:
            for column, spelt in _SPELLINGS.items():
                if name := spelt(getattr(row, column) or ""):
                    self._index[column, name].add(row.duplicate_of or row.id)

    def source(self, names: Mapping[str, str]) -> SourceRow:
        """`source_id` decides, unless a spreadsheet has spoilt it."""
        given = names.get("source_id")
        if given in self._by_id:
            return self._by_id[given]
        if given and not (_AS_A_NUMBER.fullmatch(given) and len(names) > 1):
            missing = f"The run has no source {given!r}."
            return self._by_id[source_named(given, self._rows, missing)]
        found = self._papers(names)
        name = next((names[column] for column in _SPELLINGS if column in names), "")[:80]
        if not found:
            raise NotFoundError(
                f"The run has no source {name!r}." if name else "It names no source."
            )
        if len(found) > 1:
            raise AmbiguousSourceError(name, {one: self._by_id[one].title for one in found})
        return self._by_id[found.pop()]

    def _papers(self, names: Mapping[str, str]) -> set[str]:
        """The first cell that fits finds the papers, and the later ones choose among them.

        Screening tools number records in their own way, so a key never outweighs a title.
        """
        found: set[str] = set()
        for column, spelt in _SPELLINGS.items():
            fitting = self._index.get((column, spelt(names.get(column, "")) or ""), set())
            if found:
                found = found & fitting or found
            elif column != "key" or "title" not in names:
                found = set(fitting)
            else:
                found = {one for one in fitting if self._by_id[one].status == "failed"}
        return found
