"""When to ask a failing server again, and when to leave it alone: for models and search engines."""

import asyncio
import math
import random
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

BACKOFF = 0.5
"""Seconds before a first retry, which a server's `slowness` multiplies."""


@dataclass
class Breaker:
    """One server's retries and circuit.

    The circuit opens after `threshold` calls in a row have failed, and then admits one probe after
    each pause. A call waits `patience` seconds for that, so that a blip costs no items.
    """

    retries: int
    longest_wait: float
    threshold: int
    first_pause: float
    longest_pause: float
    patience: float = 0.0
    slowness: float = 1.0
    failures: int = 0
    opens_at: float = 0.0
    answered: bool = False
    cause: tuple[str, str] = ("", "")
    """The code and message of the last failure."""

    @property
    def is_open(self) -> bool:
        return self.failures >= self.threshold

    def wait(self, retry: int, asked: float = 0.0, *, timed_out: bool = False) -> float | None:
        """Seconds before retry 0, 1 and so on, or None to give up. `asked` is the server's wish."""
        if retry >= (1 if timed_out else self.retries) or asked > self.longest_wait:
            return None
        unit = BACKOFF * self.slowness * random.uniform(0.75, 1.25)
        return max(asked + unit / 4, unit * 2.0**retry)

    async def admits(self) -> bool:
        deadline = time.monotonic() + self.patience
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

    def failed(self, code: str, message: str, at_least: float = 0.0) -> None:
        self.failures, self.cause = self.failures + 1, (code, message)
        if self.is_open:
            self._pause(at_least)

    def _pause(self, at_least: float = 0.0) -> None:
        doubled = self.first_pause * 2 ** min(self.failures - self.threshold, 10)
        self.opens_at = time.monotonic() + max(at_least, min(doubled, self.longest_pause))


def retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that a reply's Retry-After header asks for, up to a day; 0 if it asks none."""
    text = headers.get("retry-after", "")
    try:
        seconds = float(text)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(text).timestamp() - time.time()
        except ValueError:
            return 0.0
    return 0.0 if math.isnan(seconds) else min(max(seconds, 0.0), 86_400.0)
