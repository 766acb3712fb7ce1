"""The embedded bus: it wakes the workers of this process."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from functools import cached_property

from peirce_runtime.bus.watching import Watch, Watchers
from peirce_runtime.stores.protocol import Commit
from peirce_runtime.work.worker import Worker


class InProcessBus:
    def __init__(self, workers: Callable[[], Sequence[Worker]]) -> None:
        self._make_workers = workers
        self._driving: dict[asyncio.Task[object], str] = {}
        self._watchers = Watchers()
        self.published = False
        self._errors: dict[str, BaseException] = {}
        self._closed = False

    @cached_property
    def _workers(self) -> Sequence[Worker]:
        """Made on first use, so that a command which only reads imports no service."""
        return self._make_workers()

    async def publish(self, commit: Commit) -> None:
        self.published = True
        self._watchers.notify(commit.run)
        subjects = {envelope.type for envelope in commit.envelopes}
        for worker in self._workers:
            if any(matches(p, subject) for p in worker.service.wakes_on for subject in subjects):
                self._drive(worker, commit.run, commit.envelopes[-1].seq)

    async def wake(self, run: str) -> None:
        for worker in self._workers:
            self._drive(worker, run)

    async def changed(self, run: str | None, seconds: float) -> None:
        """Raises what stopped a worker, such as a full disk: no other process would retry it."""
        if run in self._errors:
            raise self._errors.pop(run)
        with self._watchers.watch(run) as watch:
            await watch.news(seconds)

    @contextlib.asynccontextmanager
    async def watch(self, run: str | None) -> AsyncIterator[Watch]:
        with self._watchers.watch(run) as watch:
            yield watch

    async def idle(self, run: str, seconds: float) -> None:
        """Wait, at most this long, until no worker has work on the run."""
        if tasks := [task for task, name in self._driving.items() if name == run]:
            await asyncio.wait(tasks, timeout=seconds)

    async def close(self) -> None:
        self._closed = True
        for task in self._driving:
            task.cancel()
        await asyncio.gather(*self._driving, return_exceptions=True)

    def _drive(self, worker: Worker, run: str, seq: int = 0) -> None:
        if not self._closed and not worker.nudge(run, seq):
            task = asyncio.create_task(worker.drive(run, seq))
            self._driving[task] = run
            task.add_done_callback(self._stopped)

    def _stopped(self, task: asyncio.Task[object]) -> None:
        run = self._driving.pop(task)
        if not task.cancelled() and (error := task.exception()):
            self._errors[run] = error
            self._watchers.notify(run)


def matches(pattern: str, subject: str) -> bool:
    """NATS wildcards: `*` is one token, and `>` is all the rest."""
    tokens = subject.split(".")
    parts = pattern.split(".")
    if parts[-1] == ">":
        parts = parts[:-1] + ["*"] * max(1, len(tokens) - len(parts) + 1)
    return len(parts) == len(tokens) and all(
        part in ("*", token) for part, token in zip(parts, tokens, strict=True)
    )
