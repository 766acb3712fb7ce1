"""The run's sources: every record found, and those that count as evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from peirce_contracts.documents import Document
from peirce_contracts.events.audit import SourceErased, SourceRetracted
from peirce_contracts.events.sources import FileAdded, SourceFailed, SourceRead
from peirce_contracts.results.runs import SourceRow
from peirce_runtime.state import State, derived


@dataclass(frozen=True, slots=True)
class Source:
    """`seq` is the event that read it. Sources that report one piece of work share a `study`."""

    id: str
    document: Document
    seq: int
    study: str


@dataclass(frozen=True)
class Library:
    """`rows` are in the order given. `usable` leaves out duplicates, retractions and erasures.

    `known` has every source whose text is still there, usable or not.
    """

    rows: Sequence[SourceRow]
    usable: Mapping[str, Source]
    known: Mapping[str, Source]


@derived(SourceRead, SourceFailed, SourceRetracted, SourceErased)
def library(state: State) -> Library:
    rows: dict[tuple[int, int], SourceRow] = {}
    usable: dict[str, Source] = {}
    known: dict[str, Source] = {}
    for fact in sorted(state.all(SourceRead), key=lambda f: (f.event.origin, f.event.index)):
        read, document = fact.event, fact.event.content
        place = read.origin, read.index
        if document is None or read.source_id in state.latest(SourceErased):
            rows[place] = SourceRow(id=read.source_id, key=read.source_id, status="erased")
            continue
        source = Source(read.source_id, document, fact.seq, document.doi or read.source_id)
        row = SourceRow(
            id=source.id,
            key=document.key,
            path=_path(state, read.origin),
            title=document.title,
            abstract=document.abstract,
            doi=document.doi,
            year=document.year,
            text=document.extent,
            status="read",
        )
        if source.id in known:
            row = row.model_copy(update={"status": "duplicate", "reason": "the same text"})
        elif source.id in state.latest(SourceRetracted):
            row = row.model_copy(update={"status": "retracted", "reason": "retracted"})
        else:
            usable[source.id] = source
        known.setdefault(source.id, source)
        rows[place] = row
    for failed in (fact.event for fact in state.all(SourceFailed)):
        rows[failed.origin, failed.index] = SourceRow(
            id=f"failed-{failed.origin}-{failed.index}",
            key=failed.content.key if failed.content else "",
            path=_path(state, failed.origin),
            status="failed",
            reason=failed.content.reason if failed.content else None,
        )
    return Library([rows[place] for place in sorted(rows)], usable, known)


def _path(state: State, origin: int) -> str | None:
    event = state.facts[origin - 1].event
    return event.content.path if isinstance(event, FileAdded) and event.content else None


def copies(state: State, source_id: str) -> set[str]:
    """The sources that were merged with this one as the same paper."""
    known = library(state).known
    doi = known[source_id].document.doi
    return {source.id for source in known.values() if doi and source.document.doi == doi}
