"""A circuit breaker for each endpoint, so that a failing server isn't sent a whole run's calls."""

import asyncio
import time
from dataclasses import dataclass
from functools import cache

THRESHOLD = 5
FIRST_PAUSE = 1.0
LONGEST_PAUSE = 60.0
# A call waits this long for the circuit to close, so that a blip costs no items.
PATIENCE = 3.0


@dataclass
class Breaker:
    """Opens after THRESHOLD calls in a row have failed, then admits one probe after each pause."""

    failures: int = 0
    opens_at: float = 0.0
    answered: bool = False
    cause: str = ""

    @property
    def is_open(self) -> bool:
        return self.failures >= THRESHOLD

    async def admits(self) -> bool:
        deadline = time.monotonic() + PATIENCE
        while self.is_open:
            now = time.monotonic()
            if now >= self.opens_at:
                self._pause()
                return True
            if self.opens_at > deadline:
                return False
            await asyncio.sleep(min(0.05, self.opens_at - now))
        return True

    def succeeded(self) -> None:
        self.failures, self.answered = 0, True

    def failed(self, cause: str) -> None:
        self.failures, self.cause = self.failures + 1, cause
        if self.is_open:
            self._pause()

    def _pause(self) -> None:
        doublings = min(self.failures - THRESHOLD, 10)
        self.opens_at = time.monotonic() + min(FIRST_PAUSE * 2**doublings, LONGEST_PAUSE)


@cache
def breaker_for(url: str, model: str) -> Breaker:
    """By model too: one can be overloaded while another on the same server is well."""
    return Breaker()
