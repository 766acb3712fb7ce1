"""Finds the source that a user means."""

from collections.abc import Collection, Iterable, Mapping

from peirce_contracts.errors import NotFoundError, UsageError
from peirce_contracts.results.runs import SourceRow
from peirce_runtime.state import State
from peirce_sources.identifiers import find_doi, find_pmid
from peirce_views.library import library

SHORTEST_PREFIX = 4
LISTED = 10


class AmbiguousSourceError(UsageError):
    """A name fits several sources. `titles` has the title of each, by its id."""

    def __init__(self, name: str, titles: Mapping[str, str | None]) -> None:
        self.name, self.source_ids = name, sorted(titles)
        listed = [
            f"{one} ({title[:80]})" if (title := titles[one]) else one
            for one in self.source_ids[:LISTED]
        ]
        more = f" and {len(titles) - LISTED} more" if len(titles) > LISTED else ""
        super().__init__(
            f"{name!r} could be any of the sources {', '.join(listed)}{more}. Give the id of one."
        )


def source_named(name: str, rows: Collection[SourceRow], missing: str) -> str:
    """The source whose id, key, DOI or PMID is `name`, or whose id starts so."""
    found = sources_named(name, rows)
    if not found:
        raise NotFoundError(missing)
    if len(found) > 1:
        raise AmbiguousSourceError(name, {row.id: row.title for row in rows if row.id in found})
    return found.pop()


def sources_named(name: str, rows: Collection[SourceRow]) -> set[str]:
    if any(row.id == name for row in rows):
        return {name}
    named = [row for row in rows if row.key == name] or [
        row for row in rows if len(name) >= SHORTEST_PREFIX and row.id.startswith(name)
    ]
    if papers := papers_identified(name, rows):
        return papers | {row.duplicate_of or row.id for row in named}
    return {row.id for row in named}


def papers_identified(name: str, rows: Iterable[SourceRow]) -> set[str]:
    """The fullest copy of each paper that has this DOI or PMID, however it is spelt."""
    doi, pmid = find_doi(name), find_pmid(name)
    return {
        row.duplicate_of or row.id
        for row in rows
        if (doi and row.doi == doi) or (pmid and row.pmid == pmid)
    }


def source_of_run(state: State, name: str) -> SourceRow:
    rows = library(state).rows
    missing = f"Run {state.run} has no source {name!r}. `peirce show {state.run}` lists them."
    found = source_named(name, rows, missing)
    # A source that was given twice has a row for each time.
    return min((row for row in rows if row.id == found), key=lambda row: row.status == "duplicate")
