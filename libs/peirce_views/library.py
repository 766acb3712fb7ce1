"""The run's sources: every record found, and those that count as evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from peirce_contracts.documents import Document, NoticeKind
from peirce_contracts.events.audit import SourceErased, SourceRetracted
from peirce_contracts.events.search import SearchPlanned, StandingsChecked
from peirce_contracts.events.sources import FileAdded, SourceFailed, SourceRead, SourcesIdentified
from peirce_contracts.results.runs import SourceRow
from peirce_contracts.settings.base import RunSettings
from peirce_runtime.state import State, derived
from peirce_sources.catalogue import Entry, StandingReport, catalogue, records
from peirce_views.format1 import identity as format1

EXCLUDED = "left out by the setting `exclude`"
NAMED_FLAWS = 5


@dataclass(frozen=True, slots=True)
class Source:
    """`seq` is the event that read it. Sources that report one piece of work share a `study`.

    `notice` is set for a retraction or correction of another paper.
    """

    id: str
    document: Document
    seq: int
    study: str
    notice: NoticeKind | None = None


@dataclass(frozen=True)
class Library:
    """`rows` has every record found, in the order given.

    `known` has every source whose text is still there. `distinct` keeps the fullest copy of each
    paper, and depends on no retraction or setting. `usable` is `distinct` less the retracted and
    the excluded.
    """

    rows: Sequence[SourceRow]
    usable: Mapping[str, Source]
    known: Mapping[str, Source]
    distinct: Mapping[str, Source]
    copies: Mapping[str, Sequence[str]]


@derived(
    SourcesIdentified, SourceRead, SourceFailed, SourceRetracted, SourceErased, StandingsChecked
)
def library(state: State) -> Library:
    given = entries(state)
    same = identified(state) or format1.identify(*records(given))
    found = catalogue(given, same, _told(state))
    known: dict[str, Source] = {}
    for fact in sorted(state.all(SourceRead), key=lambda f: (f.event.origin, f.event.index)):
        key, document = fact.event.source_id, fact.event.content
        if document and key in found.copies and key not in known:
            paper, study = found.papers.get(key, document), same.studies.get(key, key)
            known[key] = Source(key, paper, fact.seq, study, same.notices.get(key))
    distinct = {key: source for key, source in known.items() if key in found.papers}
    excluded = {found.copies[key][0] for key in _exclusions(state) if key in found.copies}
    usable = {
        key: source
        for key, source in distinct.items()
        if key not in excluded and found.standings[key][0] != "retracted"
    }
    rows = [
        row.model_copy(update={"reason": EXCLUDED})
        if row.id in excluded and row.status == "read"
        else row
        for row in found.rows
    ]
    return Library(rows, usable, known, distinct, found.copies)


def identified(state: State) -> SourcesIdentified | None:
    """What the analyst decided, unless sources have been read since or the log is of format 1."""
    decided, read = state.last(SourcesIdentified), state.last(SourceRead)
    return decided.event if decided and read and decided.seq > read.seq else None


def copies(state: State, source_id: str) -> set[str]:
    """The source and those merged with it as the same paper."""
    return set(library(state).copies.get(source_id, [source_id]))


def library_warnings(state: State) -> list[str]:
    sources = library(state)
    flawed = [source.document for source in sources.usable.values() if source.document.warnings]
    texts = [f"{d.key}: {'; '.join(d.warnings)}." for d in flawed[:NAMED_FLAWS]]
    if flawed[NAMED_FLAWS:]:
        texts.append(f"{len(flawed) - NAMED_FLAWS} more sources have a warning; see the sources.")
    unknown = [key for key in _exclusions(state) if key not in sources.known]
    if unknown and state.status == "completed":
        texts.append(f"`exclude` names no source of this run: {', '.join(unknown)}.")
    return texts


def _exclusions(state: State) -> list[str]:
    return list(filter(None, state.settings(RunSettings).exclude.split(",")))


def entries(state: State) -> list[Entry]:
    """Every record that was read, failed or has been erased, in the order given."""
    found: dict[tuple[int, int], Entry] = {}
    erased = state.latest(SourceErased)
    for read in (fact.event for fact in state.all(SourceRead)):
        key, document = read.source_id, read.content
        found[read.origin, read.index] = (
            Entry(read.origin, key, key)
            if document is None or key in erased
            else Entry(read.origin, key, document.key, _path(state, read.origin), document)
        )
    for failed in (fact.event for fact in state.all(SourceFailed)):
        found[failed.origin, failed.index] = Entry(
            failed.origin,
            f"failed-{failed.origin}-{failed.index}",
            failed.content.key if failed.content else "",
            _path(state, failed.origin),
            error=failed.content.reason if failed.content else "it could not be read",
        )
    return [found[place] for place in sorted(found)]


def _told(state: State) -> dict[str, StandingReport]:
    told: dict[str, StandingReport] = {}
    for check in state.all(StandingsChecked):
        for key, standing in check.event.standings.items():
            changed = standing in ("retracted", "corrected")
            told[key] = (
                standing,
                f"Crossref or OpenAlex lists it as {standing}" if changed else None,
            )
    for key, fact in state.latest(SourceRetracted).items():
        told[key] = "retracted", fact.event.content.text if fact.event.content else "retracted"
    return told


def _path(state: State, origin: int) -> str | None:
    event = state.facts[origin - 1].event
    if isinstance(event, SearchPlanned):
        return f"search:{event.engine}"
    return event.content.path if isinstance(event, FileAdded) and event.content else None
