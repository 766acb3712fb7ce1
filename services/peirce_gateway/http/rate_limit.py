"""A limit on each caller's requests: a bucket that holds a minute's worth and refills evenly."""

import time
from collections import OrderedDict
from collections.abc import Callable

KEPT_CALLERS = 10_000


class RateLimit:
    def __init__(self, per_minute: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_second = per_minute / 60
        self._size = max(1.0, per_minute)
        self._clock = clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def delay(self, caller: str) -> float:
        """0 if the request may go ahead, and is counted; else the seconds until one may."""
        if not self._per_second:
            return 0
        now = self._clock()
        left, then = self._buckets.pop(caller, (self._size, now))
        left = min(self._size, left + (now - then) * self._per_second)
        self._buckets[caller] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > KEPT_CALLERS:
            self._buckets.popitem(last=False)
        return 0 if left >= 1 else (1 - left) / self._per_second
