"""A person says that several reports are one study."""

from collections.abc import Sequence

from peirce._core import Core, required
from peirce._naming import source_of_run
from peirce_contracts.errors import UsageError
from peirce_contracts.event import Event
from peirce_contracts.events.runs import Note
from peirce_contracts.events.sources import SourcesLinked
from peirce_contracts.results.runs import RunResult
from peirce_runtime.state import State
from peirce_views.decisions import links, unlinked
from peirce_views.library import library


async def link(
    self: Core,
    run: str,
    source_ids: Sequence[str],
    *,
    reason: str | None = None,
    undo: bool = False,
    wait: bool = True,
) -> RunResult:
    """Count these reports as one study, which votes once, or `undo` that.

    A source is named as in `correct`. Undoing with one source takes it out of all its links.
    """
    names = [source_ids] if isinstance(source_ids, str) else list(source_ids)
    if len(names) < (1 if undo else 2):
        raise UsageError("Name at least two sources that report one study.")
    note = None if reason is None else Note(text=required("reason", reason))

    def decide(state: State) -> Sequence[Event]:
        if state.job != "verify":
            raise UsageError(f"Run {state.run} is a {state.job} run. Only verify takes links.")
        papers = sorted({_paper(state, name) for name in names})
        if len(papers) == 1 < len(names):
            raise UsageError(f"{' and '.join(names)} are one paper, {papers[0]}.")
        now = links(state, library(state).copies)
        if undo and unlinked(now, papers) == now:
            made = "; ".join(" with ".join(one.source_ids) for one in now) or "none"
            raise UsageError(f"No link of {', '.join(papers)} can be undone. The links: {made}.")
        if not undo and any(set(papers) <= set(one.source_ids) for one in now):
            return []
        return [SourcesLinked(source_ids=tuple(papers), linked=not undo, content=note)]

    await self._command(run, decide)
    return await (self.wait(run) if wait else self.show(run))


def _paper(state: State, name: str) -> str:
    row = source_of_run(state, name)
    if row.id not in library(state).known:
        raise UsageError(f"Source {row.id} reports no study ({row.status}).")
    return row.duplicate_of or row.id
