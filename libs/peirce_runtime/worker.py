"""The one worker loop: fold, ask what is due, make the call, decide, commit."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from itertools import islice
from typing import TypeVar

from peirce_contracts.calls import Reply, Usage
from peirce_contracts.errors import PeirceError
from peirce_contracts.event import Event
from peirce_contracts.events.runs import CallRecorded, RunForked, TaskSettled, failure
from peirce_contracts.settings.base import RunSettings
from peirce_runtime import telemetry
from peirce_runtime.calls import Calls
from peirce_runtime.journal import Author, Journal, Stored
from peirce_runtime.leases import NotYetError
from peirce_runtime.requests import Request
from peirce_runtime.service import Service, Task
from peirce_runtime.state import State

T = TypeVar("T")

RETRY_SECONDS = 0.3
logger = logging.getLogger("peirce.worker")


class ServiceFaultError(Exception):
    """A service's own code raised. Trying again would give the same, so the run fails."""


class Worker:
    def __init__(self, service: Service, journal: Journal, calls: Calls) -> None:
        self.service = service
        self._journal = journal
        self._calls = calls
        self._news: dict[str, asyncio.Event] = {}

    def nudge(self, run: str) -> bool:
        """Tell the loop that drives this run to look again. False if there is none."""
        if run in self._news:
            self._news[run].set()
        return run in self._news

    async def drive(self, run: str) -> None:
        """Work until the service owes the run nothing. Errors of the store are the caller's."""
        if self.nudge(run):
            return
        news = self._news[run] = asyncio.Event()
        busy: dict[Task, asyncio.Task[bool]] = {}
        try:
            await self._loop(run, news, busy)
        except ServiceFaultError as fault:
            logger.error("%s failed on run %s", self.service.name, run, exc_info=fault.__cause__)
            await self._fail(run, "service_fault", str(fault), ())
        finally:
            del self._news[run]
            for work in busy.values():
                work.cancel()
            await asyncio.gather(*busy.values(), return_exceptions=True)

    async def _loop(
        self, run: str, news: asyncio.Event, busy: dict[Task, asyncio.Task[bool]]
    ) -> None:
        waiting: dict[Task, float] = {}
        while True:
            news.clear()
            for task in [task for task, work in busy.items() if work.done()]:
                if not busy.pop(task).result():
                    waiting[task] = time.monotonic() + RETRY_SECONDS
            state = await self._journal.state(run)
            if state.status in ("failed", "cancelled") and not news.is_set():
                return
            now = time.monotonic()
            waiting = {task: until for task, until in waiting.items() if until > now}
            room = state.settings(RunSettings).concurrency - len(busy)
            fresh = (t for t in self.service.due(state) if t not in busy and t not in waiting)
            for task in self._guarded("due", list, islice(fresh, room)):
                busy[task] = asyncio.create_task(self._settle(state, task))
                busy[task].add_done_callback(lambda _: news.set())
            if not (busy or waiting or news.is_set()):
                return
            timer = asyncio.get_running_loop().call_later(RETRY_SECONDS if waiting else 2, news.set)
            try:
                await news.wait()
            finally:
                timer.cancel()

    async def _settle(self, state: State, task: Task) -> bool:
        """False if the task has to wait for a call in flight elsewhere."""
        service, run = self.service, state.run
        if not self._guarded(task.kind, service.owes, state, task):
            return True
        author = Author(service.name, since=task.since, rule=service.stage(task).rule)
        with telemetry.task_span(state, service.name, task.kind):
            request = self._guarded(task.kind, service.request, state, task)
            reply, record = Reply(), list[Stored]()
            if request is not None:
                try:
                    reply, stored = await self._calls.answer(
                        run, task, request, author, forked=bool(state.all(RunForked))
                    )
                except NotYetError:
                    return False
                record = [stored]
            if reply.failure and reply.failure.fatal:
                await self._fail(run, reply.failure.code, reply.failure.message, record)
                return True

            def decide(state: State) -> Sequence[Event | Stored]:
                return self._guarded(task.kind, self._decide, state, task, request, reply, record)

            before = state.seq
            if not await self._journal.commit(run, task.key, decide, author):
                await self._account_for(run, task, record, author)
            elif service.observe:
                state = await self._journal.state(run)
                own = [fact for fact in state.facts[before:] if fact.envelope.taskkey == task.key]
                service.observe(state, own)
        return True

    def _decide(
        self, state: State, task: Task, request: Request | None, reply: Reply, record: list[Stored]
    ) -> Sequence[Event | Stored]:
        """Nothing if an input that came during the call has overtaken the task."""
        if not self.service.owes(state, task) or self.service.request(state, task) != request:
            return []
        return [*record, *self.service.decide(state, task, reply)] or [TaskSettled()]

    async def _account_for(
        self, run: str, task: Task, record: list[Stored], author: Author
    ) -> None:
        """A call that was overtaken has still been paid for."""
        for stored in record:
            call = stored.event
            if isinstance(call, CallRecorded) and call.usage != Usage(model=call.usage.model):

                def decide(state: State) -> Sequence[Stored]:
                    return [] if state.settled(task.key) else record

                key = f"{task.key}#overtaken:{call.request[:16]}"
                await self._journal.commit(run, key, decide, author)

    async def _fail(self, run: str, code: str, message: str, record: Sequence[Stored]) -> None:
        """The task stays unsettled, so `resume` tries it again."""

        def decide(state: State) -> Sequence[Event | Stored]:
            return [*record, failure(code, message)] if state.status == "running" else []

        key = f"run#failed@{(await self._journal.state(run)).revision}"
        await self._journal.commit(run, key, decide, Author(self.service.name))

    def _guarded(self, what: str, function: Callable[..., T], *arguments: object) -> T:
        try:
            return function(*arguments)
        except Exception as error:
            # The message of an arbitrary error may hold a source's text, which erasure would miss.
            cause = str(error) if isinstance(error, PeirceError) else type(error).__name__
            raise ServiceFaultError(
                f"The {self.service.name} service failed in {what}: {cause}. This is a fault in "
                "the service; PEIRCE_LOG=debug shows the traceback."
            ) from error
