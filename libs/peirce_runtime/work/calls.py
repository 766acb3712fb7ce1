"""Answers a request from its recording if there is one; otherwise makes the call and records it."""

import asyncio
import logging
import os
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager

from pydantic_core import to_json

from peirce_contracts.calls import Reply, Usage
from peirce_contracts.chain import content_digest
from peirce_contracts.errors import IntegrityError, PeirceError
from peirce_contracts.events.runs import CallRecorded, RunForked
from peirce_runtime.config import config
from peirce_runtime.guests import default_tags
from peirce_runtime.log.journal import Author, Journal, Stored
from peirce_runtime.requests import Context, Request
from peirce_runtime.service import Task
from peirce_runtime.state import State
from peirce_runtime.stores.files import StoreContext
from peirce_runtime.stores.protocol import Content
from peirce_runtime.telemetry import instruments
from peirce_runtime.work import budget
from peirce_runtime.work.leases import NotYetError, lease

Perform = Callable[[Request, Context], Awaitable[Reply]]
logger = logging.getLogger("peirce.calls")


async def perform_for_real(request: Request, context: Context) -> Reply:
    return await request.perform(context)


def inherited_name(digest: str, run: str) -> str:
    """What a fork's copy of its parent's recording is found by."""
    return f"{digest}:{run}"


class Calls:
    """Makes a process's calls, under limits that hold across its runs and services."""

    def __init__(self, journal: Journal, perform: Perform = perform_for_real) -> None:
        self._journal = journal
        self._store = journal.store
        self._perform = perform
        self.draining = False
        """Once set, no further call is begun."""
        self._lease_seconds = config().PEIRCE_LEASE_SECONDS
        self._lanes = {
            "remote": asyncio.Semaphore(max(1, int(config().PEIRCE_CONCURRENCY))),
            "local": asyncio.Semaphore(1),
            "reader": asyncio.Semaphore(os.cpu_count() or 1),
        }

    async def answer(
        self, state: State, task: Task, request: Request, author: Author
    ) -> tuple[Reply, Stored]:
        """The reply and the event that records it. Raises NotYetError while another has it."""
        run, digest, forked = state.run, request.digest(), state.all(RunForked)
        guests_tags = default_tags(author.service, state)
        context = StoreContext(self._journal, guests_tags)
        # Any reply is kept for its own task, should the commit be lost. Only good ones are shared.
        own = f"{digest}:{run}:{task.key}"
        found = await self._store.recording(inherited_name(digest, run)) if forked else None
        found = found or (await self._store.recording(digest) if request.reusable else None)
        if found is None:
            async with (
                self._turn(run, task, request),
                lease(self._store, digest, self._lease_seconds),
            ):
                found = await self._store.recording(digest) if request.reusable else None
                found = found or await self._store.recording(own)
                if found is None:
                    reply = await budget.reserve(
                        self._journal, run, task, request.ceiling(), author
                    ) or await self._call(task, request, context, bool(guests_tags))
                    name = _recording_name(request, reply, digest, own)
                    tags = tuple(dict.fromkeys((*request.sources, *reply.sources)))
                    content = _recording(run, task, reply, name, tags or guests_tags)
                    for file in context.opened if reply.sources else ():
                        await self._store.tag(file, reply.sources)
                    refused = await self._store.put([content])
                    event = _event(task, request, digest, reply, reused=False)
                    return _read(content), Stored(event, None if refused else content.id)
        reply = _read(found)
        billed = task.key in (await self._journal.state(run)).latest(CallRecorded)
        reused = billed or (found.run, found.key) != (run, task.key)
        return reply, Stored(_event(task, request, digest, reply, reused=reused), found.id)

    @asynccontextmanager
    async def _turn(self, run: str, task: Task, request: Request) -> AsyncIterator[None]:
        queued = self._lanes[request.lane].locked()
        async with self._lanes[request.lane]:
            # While it queued, another replica may have done the task, or the run may have stopped.
            if queued and not self.draining:
                state = await self._journal.state(run)
                if state.settled(task.key) or not state.active:
                    raise NotYetError(task.key)
            if self.draining:
                raise NotYetError(task.key)
            yield

    async def _call(self, task: Task, request: Request, context: Context, guest: bool) -> Reply:
        with instruments.call_span(request.kind):
            began = time.monotonic()
            try:
                reply = await self._perform(request, context)
            except PeirceError as error:
                reply = Reply.failed("unusable", str(error), fatal=True)
            except (Exception, SystemExit) as error:
                logger.exception("a %s request raised", request.kind)
                cause = (
                    f"an unexpected {type(error).__name__} (PEIRCE_LOG=debug shows the traceback)"
                )
                # Peirce's stages tell the reader of a call that failed, and a guest's may not.
                reply = Reply.failed("unexpected_error", cause, fatal=guest)
            instruments.record_call(task.kind, request.kind, reply, began)
        return reply


def _recording_name(request: Request, reply: Reply, digest: str, own: str) -> str | None:
    if reply.failure is None:
        return digest if request.reusable else own
    return None if reply.failure.fatal else own


def _recording(
    run: str, task: Task, reply: Reply, name: str | None, tags: Sequence[str]
) -> Content:
    body, salt = to_json(reply), secrets.token_hex(16)
    return Content(content_digest(salt, body), body, salt, tags, run, task.key, name)


def _read(recording: Content) -> Reply:
    """A fresh reply goes through its recording too, so that replay decides on the same bytes."""
    if content_digest(recording.salt, recording.body) != recording.id:
        raise IntegrityError(f"A recorded reply of run {recording.run} was altered.")
    return Reply.model_validate_json(recording.body)


def _event(
    task: Task, request: Request, digest: str, reply: Reply, *, reused: bool
) -> CallRecorded:
    return CallRecorded(
        task=task.key,
        stage=task.kind,
        kind=request.kind,
        request=digest,
        request_version=request.version(),
        usage=Usage(model=reply.usage.model) if reused else reply.usage,
        reused=reused,
        failure=reply.failure.code if reply.failure else None,
    )
