"""What makes the bus safe to lose: the sweeper, the reconciler and the run projection."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Mapping

from pydantic import ValidationError

from peirce_contracts.envelope import Envelope
from peirce_contracts.errors import PeirceError
from peirce_runtime.config import config
from peirce_runtime.hosting.deployed import Deployment
from peirce_runtime.state import State
from peirce_runtime.stores.mongo.outbox import PAGE, RunRow
from peirce_runtime.stores.sweeping import sweep_content

LONGEST_WAIT = 300.0
logger = logging.getLogger("peirce.housekeeping")
Projection = Callable[[State], Mapping[str, object]]


class Housekeeping:
    """A deployment's chores. A lease picks one service to do each, and a repeat is harmless."""

    def __init__(self, system: Deployment) -> None:
        self._system = system
        self._outbox = system.store.outbox
        self._owner = secrets.token_hex(8)
        self._stall = config().PEIRCE_STALL_SECONDS
        self._tick = min(1.0, self._stall / 4)

    async def keep_house(self) -> None:
        async def chores() -> None:
            if self._system.bus.client.is_connected:
                await self.sweep()
                await self.reconcile()

        await self._repeat("housekeeping", chores, self._tick)

    async def keep_tidy(self) -> None:
        await self._repeat("tidying", lambda: sweep_content(self._system.store), 600)

    async def keep_projecting(self, project: Projection) -> None:
        await self._repeat("projecting", lambda: self.project(project), self._tick)

    async def _repeat(self, name: str, work: Callable[[], Awaitable[object]], pause: float) -> None:
        while True:
            try:
                mine = await self._system.store.acquire(name, self._owner, 5 * pause)
                if mine:
                    await work()
            except Exception as error:
                mine = False
                logger.error("%s failed, and will be tried again", name, exc_info=error)
            await asyncio.sleep(pause if mine else 2 * pause)

    async def sweep(self) -> None:
        """Publish commits whose writer died, or could not reach the stream."""
        unsent = await self._outbox.unsent(time.time() - 3 * self._tick)
        unpublishable = []
        for span, texts in unsent:
            try:
                events = [(Envelope.model_validate_json(text), text) for text in texts]
            except ValidationError:
                logger.error("Event %d was altered", span.first, extra={"run": span.run})
                events = []
            if len(events) == span.last - span.first + 1:
                await self._system.bus.send(span, events)
            else:
                unpublishable.append(span)
        if unpublishable:
            await self._outbox.sent(unpublishable)
        if unsent:
            await self._system.bus.settle()

    async def reconcile(self) -> None:
        """Wake runs that have gone quiet: a running one less and less often, any other once.

        That once is for stages that work after the run has completed.
        """
        now = time.time()
        checked: list[tuple[RunRow, float | None]] = []
        for row in await self._outbox.quiet(now - self._stall):
            await self._system.bus.wake(row.run)
            state = await self._state(row.run)
            pause = min((now - row.changed) / 10, LONGEST_WAIT)
            checked.append((row, now + pause if state and state.status == "running" else None))
        await self._outbox.checked(checked)

    async def project(self, project: Projection) -> None:
        while rows := await self._outbox.stale():
            projected = []
            for start in range(0, len(rows), 32):
                part = rows[start : start + 32]
                projected += await asyncio.gather(*(self._project(row, project) for row in part))
            await self._outbox.project(zip(rows, projected, strict=True))
            if len(rows) < PAGE:
                return

    async def _project(self, row: RunRow, project: Projection) -> Mapping[str, object]:
        state = await self._state(row.run)
        try:
            return project(state) if state and state.job else {}
        except Exception as error:
            logger.error("The run can't be projected", exc_info=error, extra={"run": row.run})
            return {}

    async def _state(self, run: str) -> State | None:
        """None for a log that can't be read: its services report that."""
        try:
            return await self._system.journal.state(run)
        except (PeirceError, ValidationError):
            return None
