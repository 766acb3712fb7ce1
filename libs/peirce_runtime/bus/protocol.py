"""What the runtime needs of a bus. It only wakes: the log is the truth."""

from contextlib import AbstractAsyncContextManager
from typing import Protocol

from peirce_runtime.bus.watching import Watch
from peirce_runtime.stores.protocol import Commit


class Bus(Protocol):
    async def publish(self, commit: Commit) -> None:
        """Announce a stored commit. It must not raise: what is missed is announced later."""

    async def wake(self, run: str) -> None:
        """Ask every service to look at the run, as after a crash."""

    async def changed(self, run: str | None, seconds: float) -> None:
        """Return when the run (any run, for None) may have a new event, or after `seconds`."""

    def watch(self, run: str | None) -> AbstractAsyncContextManager[Watch]:
        """Like `changed`, but it names the runs, and misses nothing between two waits."""

    async def close(self) -> None: ...
