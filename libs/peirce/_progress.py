"""A closer look than a result gives: a run's progress, and its sources' text."""

from peirce._core import Core
from peirce_contracts.documents import Document
from peirce_contracts.errors import PeirceError
from peirce_contracts.events.audit import SOURCE_STREAM
from peirce_contracts.results.progress import RunProgress
from peirce_runtime.work.progress import stages_at_work
from peirce_views.library import library


async def progress(self: Core, run: str) -> RunProgress:
    """The run's status, and how far the stages at work have got."""
    state = await self._state(run)
    brief = state.brief
    return RunProgress(
        run_id=state.run,
        job=state.job,
        about=brief.hypothesis or brief.question or brief.topic or "",
        status=state.status,
        seq=state.seq,
        working=stages_at_work(state) if state.status == "running" else [],
    )


async def documents(self: Core, run: str) -> dict[str, Document]:
    """The text of each source by id, into which quotes' offsets point. Erased ones are gone."""
    known = library(await self._state(run)).known
    return {source_id: source.document for source_id, source in known.items()}


async def ping(self: Core) -> None:
    """Raises unless the log can be read and, when deployed, the bus can be reached."""
    await self._system.store.read(SOURCE_STREAM, 0, 1)
    ready = getattr(self._system.bus, "ready", None)
    if ready and not await ready():
        raise PeirceError("NATS can't be reached.")
