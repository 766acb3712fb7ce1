"""Listing, following and steering runs."""

import asyncio
from collections.abc import AsyncIterator

from peirce._core import POLL_SECONDS, Core
from peirce._intake import Sources, expand, take_in
from peirce_contracts.chain import GENESIS
from peirce_contracts.envelope import Envelope
from peirce_contracts.errors import UsageError
from peirce_contracts.events.runs import RunCancelled
from peirce_contracts.jobs import job_named
from peirce_contracts.results.audit import Explanation
from peirce_contracts.results.runs import RunResult, RunSummary
from peirce_runtime.log.folding import pages
from peirce_runtime.work.faults import resumption
from peirce_views.explanation import explanation
from peirce_views.summaries import summaries


async def runs(self: Core, limit: int | None = None) -> list[RunSummary]:
    """List the runs in the log, the newest first."""
    return await summaries(self._system.store, limit)


async def events(
    self: Core, run: str, after: int = 0, follow: bool = False
) -> AsyncIterator[Envelope]:
    """The run's envelopes past seq `after`; with `follow`, until the run stops running."""
    run = (await self._state(run)).run
    seq, head = 0, GENESIS
    while True:
        running = follow and (await self._system.journal.state(run)).status == "running"
        async for page in pages(self._system.store, run, seq, head):
            seq, head = page[-1].seq, page[-1].hash
            for envelope in page:
                if envelope.seq > after:
                    yield envelope
        if not running:
            return
        await self._system.bus.changed(run, POLL_SECONDS)


async def explain(self: Core, run: str, at: int | None = None) -> Explanation:
    """Why the run concluded as it did, down to quotes and file hashes. It causes no work."""
    return explanation(await self._state_at(run, at))


async def resume(self: Core, run: str, wait: bool = True) -> RunResult:
    """Finish a run that was interrupted, failed or was cancelled. Nothing is paid twice."""
    run = (await self._state(run)).run
    if not await self._command(run, resumption):
        await self._system.bus.wake(run)
    return await (self.wait(run) if wait else self.show(run))


async def cancel(self: Core, run: str) -> RunResult:
    """Stop a run that is running. What it has found so far stays."""
    await self._command(run, lambda s: [RunCancelled()] if s.status == "running" else [])
    return await self.show(run)


async def add(self: Core, run: str, sources: Sources, wait: bool = True) -> RunResult:
    """Give a run more sources. Only the work that they affect is done."""
    if not job_named((await self._state(run)).job).takes_sources:
        raise UsageError(f"Run {run} integrates hypotheses, and takes no sources.")
    files = await take_in(self._system.store, await asyncio.to_thread(expand, sources))
    if not files:
        raise UsageError("There are no sources to add.")
    await self._command(run, lambda state: files)
    return await (self.wait(run) if wait else self.show(run))
