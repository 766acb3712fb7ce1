"""Turns the run's files into sources."""

from collections.abc import Iterable, Sequence

from peirce_analyst.rules.linking import joined
from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.runs import RunCompleted, failure
from peirce_contracts.events.sources import (
    FileAdded,
    SourceFailed,
    SourceRead,
    SourcesIdentified,
    Unreadable,
)
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_sources.catalogue import records
from peirce_sources.contents import FileContents
from peirce_sources.identity import identify
from peirce_sources.requests import ReadFile
from peirce_views.decisions import links
from peirce_views.library import entries, identified, library


def files(state: State) -> Iterable[tuple[str, int]]:
    return ((str(fact.seq), fact.seq) for fact in state.all(FileAdded))


def read_file(state: State, task: Task) -> Request | None:
    file = state.at(task.since, FileAdded)
    if file.digest is None or file.content is None:
        return None
    return ReadFile(file_digest=file.digest, name=file.content.name)


def record_sources(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    file = state.at(task.since, FileAdded).content
    error = reply.failure.message if reply.failure else file.error if file else "it was erased"
    if error:
        return [_failed(task, 0, file.name if file else "", error)]
    return [
        SourceRead(
            source_id=record.document.id, origin=task.since, index=index, content=record.document
        )
        if record.document
        else _failed(task, index, record.key, record.error or "it holds no text")
        for index, record in enumerate(reply.read(FileContents).records)
    ]


def _failed(task: Task, index: int, key: str, reason: str) -> SourceFailed:
    return SourceFailed(origin=task.since, index=index, content=Unreadable(key=key, reason=reason))


def identify_sources(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    """Records which sources are one paper or one study, if that is new."""
    documents, paths = records(entries(state))
    if not documents:
        return require_a_source(state, task, reply)
    found = _with_links(state, identify(documents, paths), documents)
    return [] if found == identified(state) else [found]


def _with_links(state: State, found: SourcesIdentified, ids: Iterable[str]) -> SourcesIdentified:
    copies: dict[str, Sequence[str]] = {key: [key] for key in ids}
    copies |= {key: paper for paper in found.copies for key in paper}
    linked = (link.source_ids for link in links(state, copies))
    return found.model_copy(update={"studies": joined(found.studies, linked)})


def require_a_source(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    rows = library(state).rows
    if not rows or state.all(RunCompleted) or any(row.status != "failed" for row in rows):
        return []
    causes = "; ".join(f"{row.key}: {row.reason}" for row in rows[:5])
    return [failure("no_usable_source", f"No source could be read. {causes}")]


READ = Stage(name="read", due=files, request=read_file, decide=record_sources)
LIBRARY = Stage(
    name="library",
    decide=identify_sources,
    rule=3,
    earlier_rules={1: require_a_source},
)
