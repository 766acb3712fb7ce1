"""The one worker loop: fold, ask what is due, make the call, decide, commit."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from peirce_contracts.calls import Reply, Usage
from peirce_contracts.errors import UnavailableError
from peirce_contracts.event import Event
from peirce_contracts.events.audit import SOURCE_STREAM
from peirce_contracts.events.runs import CallRecorded, TaskSettled
from peirce_contracts.settings.base import RunSettings
from peirce_runtime.guests import check_events, is_guest
from peirce_runtime.log.journal import Author, Journal, Stored
from peirce_runtime.requests import Request
from peirce_runtime.service import FINISH, Service, Task
from peirce_runtime.state import State
from peirce_runtime.telemetry import instruments
from peirce_runtime.work import deadlines, faults
from peirce_runtime.work.calls import Calls
from peirce_runtime.work.leases import NotYetError

T = TypeVar("T")
Annotate = Callable[[str, str, Mapping[str, object]], Awaitable[None]]

RETRY_SECONDS = 0.3
LOOK_SECONDS = 2.0
SPREAD = 128
logger = logging.getLogger("peirce.worker")


class _Drive:
    """One service's work on one run."""

    def __init__(self, seq: int) -> None:
        self.signal = asyncio.Event()
        self.seq = seq
        self.read = not seq
        """Whether to read the log, even if it has been folded as far as `seq`."""
        self.busy: dict[Task, asyncio.Task[bool]] = {}
        self.deferred: dict[Task, float] = {}

    def nudge(self, seq: int = 0) -> None:
        self.seq, self.read = max(self.seq, seq), self.read or not seq
        self.signal.set()

    def reap(self) -> None:
        for task in [task for task, work in self.busy.items() if work.done()]:
            if self.busy.pop(task).result():
                self.deferred.pop(task, None)
            else:
                self.deferred[task] = time.monotonic() + RETRY_SECONDS

    def choose(self, due: Iterable[Task], room: int, in_order: bool) -> tuple[list[Task], bool]:
        """Tasks to begin, and whether any is left to wait for.

        Untried ones come first. Once another replica has been met they are drawn at random from
        those ahead, or all replicas would keep reaching for the same lease.
        """
        ahead = room if in_order or not self.deferred else room + SPREAD
        fresh: list[Task] = []
        deferred: list[Task] = []
        for task in due if room > 0 else ():
            if task not in self.busy:
                (deferred if task in self.deferred else fresh).append(task)
            if len(fresh) == ahead:
                break
        if len(fresh) > room:
            return random.sample(fresh, room), False
        now = time.monotonic()
        again = [task for task in deferred if self.deferred[task] <= now][: room - len(fresh)]
        return fresh + again, len(again) < len(deferred)


class Worker:
    """Does one service's work. `annotate` keeps a guest's projection, where runs have rows."""

    def __init__(
        self, service: Service, journal: Journal, calls: Calls, annotate: Annotate | None = None
    ) -> None:
        self.service = service
        self._annotate = annotate
        self._journal = journal
        self._calls = calls
        self._drives: dict[str, _Drive] = {}

    def nudge(self, run: str, seq: int = 0) -> bool:
        """Tell the loop that drives this run to look again. False if there is none.

        `seq` is the event that is the news, if it is known.
        """
        if run in self._drives:
            self._drives[run].nudge(seq)
        return run in self._drives

    def drain(self) -> None:
        """Begin nothing more: each `drive` returns when its calls in flight are committed."""
        self._calls.draining = True

    async def drive(self, run: str, seq: int = 0) -> str | None:
        """Work until the service owes the run nothing. Errors of the store are the caller's.

        Returns the failure's code if the service's own code raised.
        """
        if self.nudge(run, seq):
            return None
        drive = self._drives[run] = _Drive(seq)
        try:
            await self._loop(run, drive)
        except Exception as error:
            # A guest's code also runs where nothing guards it, as in the methods of its events.
            if not isinstance(error, faults.ServiceFaultError) and (
                isinstance(error, UnavailableError)
                or not is_guest(self.service.name, await self._journal.state(run))
            ):
                raise
            logger.error("%s failed on run %s", self.service.name, run, exc_info=error)
            instruments.count_error(faults.FAULT)
            await self._fail(run, faults.FAULT, faults.described(self.service.name, error))
            return faults.FAULT
        finally:
            del self._drives[run]
            if drive.busy:
                for work in drive.busy.values():
                    work.cancel()
                await asyncio.gather(*drive.busy.values(), return_exceptions=True)
        return None

    async def _loop(self, run: str, drive: _Drive) -> None:
        while True:
            drive.signal.clear()
            drive.reap()
            read, drive.read = drive.read, False
            state = await self._journal.state(run, None if read else drive.seq)
            instruments.current_run.set(state)
            if faults.stopped(self.service.name, state):
                if drive.signal.is_set():
                    continue
                return
            if (left := deadlines.seconds_left(state)) <= 0:
                key, author = f"run#overdue@{state.revision}", Author(self.service.name)
                await self._journal.commit(run, key, deadlines.if_overdue, author)
                continue
            settings = state.settings(RunSettings)
            room = 0 if self._calls.draining else settings.concurrency - len(drive.busy)
            # A budget goes to the tasks that their stage lists first.
            tasks, waiting = self._guarded(
                "due", drive.choose, self.service.due(state), room, settings.budget is not None
            )
            for task in tasks:
                drive.busy[task] = asyncio.create_task(self._settle(state, task))
                drive.busy[task].add_done_callback(lambda _: drive.signal.set())
            if not (drive.busy or waiting or drive.signal.is_set()):
                await self._project(state)
            if not (drive.busy or waiting or drive.signal.is_set()):
                return
            pause = min(RETRY_SECONDS if waiting else LOOK_SECONDS, left)
            timer = asyncio.get_running_loop().call_later(pause, drive.nudge)
            try:
                await drive.signal.wait()
            finally:
                timer.cancel()

    async def _settle(self, state: State, task: Task) -> bool:
        """Do one task. False if it has to wait for a call that is in flight elsewhere."""
        service, run = self.service, state.run
        if not self._guarded(task.kind, service.owes, state, task):
            return True
        author = Author(service.name, since=task.since, rule=service.stage(task).rule)
        began = time.monotonic()
        with instruments.task_span(state, service.name, task.kind):
            if unknown := faults.unknown_setting(service.name, state, task.kind):
                await self._fail(run, "unknown_setting", unknown)
                return True
            request = self._guarded(task.kind, service.request, state, task)
            reply, record = Reply(), list[Stored]()
            if request is not None:
                try:
                    reply, stored = await self._calls.answer(state, task, request, author)
                except NotYetError:
                    return False
                record = [stored]
            # The stream of notices can't fail, so there the stage is given the failure.
            if reply.failure and reply.failure.fatal and run != SOURCE_STREAM:
                text = reply.failure.message
                if is_guest(service.name, state):
                    text = f"The {service.name} service failed in {task.kind}: {text.rstrip('.')}."
                await self._fail(run, reply.failure.code, text, record)
                return True

            def decide(state: State) -> Sequence[Event | Stored]:
                return self._guarded(task.kind, self._decide, state, task, request, reply, record)

            before = state.seq
            if not await self._journal.commit(run, task.key, decide, author):
                await self._account_for(run, task, record, author)
                return True
            instruments.record_task(service.name, task.kind, began)
            if service.observe:
                state = await self._journal.state(run, before + 1)
                own = [fact for fact in state.facts[before:] if fact.envelope.taskkey == task.key]
                self._guarded("observe", service.observe, state, own)
        return True

    def _decide(
        self, state: State, task: Task, request: Request | None, reply: Reply, record: list[Stored]
    ) -> Sequence[Event | Stored]:
        """The task's events, or none if an input that came during the call has overtaken it."""
        if not self.service.owes(state, task) or self.service.request(state, task) != request:
            return []
        events = list(self.service.decide(state, task, reply))
        if task.kind != FINISH and is_guest(self.service.name, state):
            check_events(events)
        return [*record, *events] or [TaskSettled()]

    async def _project(self, state: State) -> None:
        name, project = self.service.name, self.service.project
        if project and self._annotate and is_guest(name, state) and state.job:
            await self._annotate(state.run, name, self._guarded("project", project, state))

    async def _account_for(
        self, run: str, task: Task, record: list[Stored], author: Author
    ) -> None:
        """Record a call whose task was overtaken, since it has still been paid for."""
        for stored in record:
            call = stored.event
            if isinstance(call, CallRecorded) and call.usage != Usage(model=call.usage.model):

                def decide(state: State) -> Sequence[Stored]:
                    return [] if state.settled(task.key) else record

                key = f"{task.key}#overtaken:{call.request[:16]}"
                await self._journal.commit(run, key, decide, author)

    async def _fail(self, run: str, code: str, message: str, record: Sequence[Stored] = ()) -> None:
        await faults.record(self._journal, run, self.service.name, code, message, record)

    def _guarded(self, what: str, function: Callable[..., T], *arguments: object) -> T:
        try:
            return function(*arguments)
        except (Exception, SystemExit) as error:
            message = faults.described(self.service.name, error, what)
            raise faults.ServiceFaultError(message) from error
