"""Tells those who wait in this process which runs have news."""

import asyncio
import contextlib
from collections.abc import Iterator


class Watch:
    """Collects news from the moment that it is made, so none falls between two waits."""

    def __init__(self) -> None:
        self._runs: set[str] = set()
        self._signal = asyncio.Event()

    def note(self, run: str) -> None:
        self._runs.add(run)
        self._signal.set()

    async def news(self, seconds: float) -> set[str]:
        """The runs that changed since the last call: none, if `seconds` pass first."""
        if not self._runs:
            self._signal.clear()
            timer = asyncio.get_running_loop().call_later(seconds, self._signal.set)
            try:
                await self._signal.wait()
            finally:
                timer.cancel()
        runs, self._runs = self._runs, set()
        return runs


class Watchers:
    def __init__(self) -> None:
        self._by_run: dict[str | None, set[Watch]] = {}

    def notify(self, run: str) -> None:
        for watched in (run, None):
            for watch in self._by_run.get(watched, ()):
                watch.note(run)

    @contextlib.contextmanager
    def watch(self, run: str | None) -> Iterator[Watch]:
        watch = Watch()
        watches = self._by_run.setdefault(run, set())
        watches.add(watch)
        try:
            yield watch
        finally:
            watches.remove(watch)
            if not watches:
                del self._by_run[run]
