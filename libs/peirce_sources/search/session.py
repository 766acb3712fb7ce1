"""HTTP to one literature service: its address, key, pace and retries."""

import asyncio
import json
import re
import threading
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, TypeVar

import httpx2

from peirce_contracts.errors import UsageError
from peirce_runtime.config import config
from peirce_runtime.retry import Breaker, retry_after
from peirce_sources.cleaning import clean

T = TypeVar("T")

MAX_REPLY_BYTES = 50 * 2**20


class SearchError(Exception):
    def __init__(self, code: str, message: str, *, wait: float | None = None) -> None:
        """`wait` is the least time before another attempt, or None if one is pointless."""
        super().__init__(message)
        self.code, self.wait = code, wait


@dataclass(frozen=True)
class Endpoint:
    """A literature service. `interval` is the seconds between requests, without and with a key."""

    name: str
    title: str
    interval: tuple[float, float]
    key_variable: str | None = None

    @property
    def base_url(self) -> str:
        return str(getattr(config(), f"PEIRCE_{self.name.upper()}_URL")).rstrip("/")

    @property
    def key(self) -> str:
        return getattr(config(), self.key_variable).get_secret_value() if self.key_variable else ""

    @property
    def pace(self) -> float:
        return self.interval[bool(self.key)]


def contact(parameter: str) -> dict[str, str]:
    """The user's email as this parameter: some services serve faster those who say who calls."""
    return {parameter: address} if (address := config().PEIRCE_EMAIL) else {}


class _Pace:
    """Spaces the requests to one service, for every run and event loop of the process."""

    def __init__(self) -> None:
        self.connection = threading.Lock()
        self.free_at = 0.0
        self.interval = 0.0
        # After a query has failed every attempt, those queued behind it fail at once for a while.
        self.breaker = Breaker(
            retries=2, longest_wait=30, threshold=1, first_pause=20, longest_pause=20, slowness=2
        )

    @asynccontextmanager
    async def turn(self, interval: float) -> AsyncIterator[None]:
        while not self.connection.acquire(blocking=False):  # noqa: ASYNC110 (a lock of no one loop)
            await asyncio.sleep(0.02)
        try:
            if not await self.breaker.admits():
                raise SearchError(*self.breaker.cause)
            self.breaker.succeeded()
            await asyncio.sleep(max(0.0, self.free_at - time.monotonic()))
            self.free_at = time.monotonic() + max(interval, self.interval)
            yield
        finally:
            self.connection.release()


_paces: dict[tuple[str, str], _Pace] = {}


class Session:
    def __init__(self, endpoint: Endpoint, client: httpx2.AsyncClient) -> None:
        self.endpoint = endpoint
        self._client = client
        self._pace = _paces.setdefault((endpoint.name, endpoint.base_url), _Pace())

    async def get(
        self,
        path: str,
        read: Callable[[bytes], T],
        params: Mapping[str, str | int] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        post: bool = False,
        optional: bool = False,
    ) -> T:
        """`read` raises on a body that is no answer, and the request is then tried again.

        An `optional` request is made once, and its failure says nothing about the service.
        """
        retry, breaker = 0, self._pace.breaker
        while True:
            try:
                async with self._pace.turn(self.endpoint.pace):
                    body = await self._send(path, params or {}, headers or {}, post)
                return await asyncio.to_thread(self._read, read, body)
            except SearchError as error:
                if error.wait is None or (optional and error.code != "rate_limited"):
                    raise
                pause = breaker.wait(retry, error.wait, timed_out=error.code == "timeout")
                if pause is None:
                    if error.code in ("rate_limited", "timeout", "unreachable"):
                        breaker.failed(error.code, str(error), at_least=error.wait)
                    raise
                self._pace.free_at = max(self._pace.free_at, time.monotonic() + pause)
                retry += 1

    def _read(self, read: Callable[[bytes], T], body: bytes) -> T:
        try:
            return read(body)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise self._error("bad_reply", f"sent no results but: {self._said(body)}", 0) from None

    async def _send(
        self, path: str, params: Mapping[str, str | int], headers: Mapping[str, str], post: bool
    ) -> bytes:
        seconds = config().PEIRCE_SEARCH_TIMEOUT
        body = bytearray()
        try:
            async with (
                asyncio.timeout(seconds),
                self._client.stream(
                    "POST" if post else "GET",
                    self.endpoint.base_url + path,
                    params=None if post else params,
                    data=params if post else None,
                    headers=headers,
                    # A redirect would carry a key in a custom header or a body to another host.
                    follow_redirects=not post and "x-api-key" not in headers,
                ) as response,
            ):
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise self._error("bad_reply", "sent a reply that is too large")
        except (TimeoutError, httpx2.TimeoutException):
            raise self._error("timeout", f"did not answer within {seconds:g} s", 0) from None
        except (
            httpx2.InvalidURL,
            httpx2.UnsupportedProtocol,
            httpx2.LocalProtocolError,
            UnicodeError,
        ):
            names = filter(
                None, [f"PEIRCE_{self.endpoint.name.upper()}_URL", self.endpoint.key_variable]
            )
            raise self._error(
                "bad_setting", f"can't be asked: check {' and '.join(names)}"
            ) from None
        except httpx2.HTTPError as error:
            raise self._error(
                "unreachable", f"can't be reached ({type(error).__name__})", 0
            ) from None
        self._check(response, bytes(body))
        return bytes(body)

    def _check(self, response: httpx2.Response, body: bytes) -> None:
        status = response.status_code
        if re.fullmatch(r"[1-9]\d{0,3}", limit := response.headers.get("x-rate-limit-limit", "")):
            self._pace.interval = 1 / int(limit)
        wait = retry_after(response.headers)
        if status == 429:
            told = f", and asks for a wait of {_duration(wait)}" if wait else ""
            keyless = self.endpoint.key_variable and not self.endpoint.key
            advice = f"; set {self.endpoint.key_variable} for a higher limit" if keyless else ""
            raise self._error("rate_limited", f"is limiting requests (429){told}{advice}", wait)
        if status in (401, 403) and self.endpoint.key:
            raise self._error("rejected_key", f"rejected the key in {self.endpoint.key_variable}")
        if status >= 500 or status == 408:
            raise self._error("server_error", f"failed with HTTP {status}", wait)
        if status != 200:
            code = "not_found" if status == 404 else "refused"
            raise self._error(code, f"answered HTTP {status}: {self._said(body)}")

    def _error(self, code: str, what: str, wait: float | None = None) -> SearchError:
        return SearchError(code, f"{self.endpoint.title} {what}", wait=wait)

    def _said(self, body: bytes) -> str:
        """A reply's text for a message, without the key, which PubMed repeats if it rejects it."""
        text = body[:20_000].decode(errors="replace")
        text = text.replace(self.endpoint.key, "[key]") if self.endpoint.key else text
        text = text.rpartition("<summary>")[2]
        return clean(re.sub(r"<[^<>]*>", " ", text))[:200] or "an empty reply"


@asynccontextmanager
async def open_session(endpoint: Endpoint) -> AsyncIterator[Session]:
    headers = {"User-Agent": f"peirce/{version('peirce')}"}
    try:
        client = await asyncio.to_thread(httpx2.AsyncClient, headers=headers, timeout=None)
    except (ValueError, ImportError, OSError) as error:
        raise UsageError(f"The proxy or certificate settings can't be used: {error}") from None
    async with client:
        yield Session(endpoint, client)


def json_with(*required: str) -> Callable[[bytes], dict[str, Any]]:
    """A reader for a JSON object that must hold this path. Errors often arrive as HTTP 200."""

    def read(body: bytes) -> dict[str, Any]:
        whole: dict[str, Any] = json.loads(body)
        inner = whole
        for name in required:
            inner = inner[name]
        if inner is None or whole.get("error") or whole.get("errMsg"):
            raise ValueError("an error, not an answer")
        return whole

    return read


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:.0f} hours" if seconds >= 7200 else f"{seconds:.0f} s"
