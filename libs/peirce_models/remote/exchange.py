"""One request to a server and what came of it, in words that fit every server."""

import math
import re
import ssl
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Protocol

import httpx2

from peirce_models.ask import Ask, Effort
from peirce_runtime.retry import retry_after


@dataclass(frozen=True)
class Fault:
    """Why an attempt gave no reply: `transient` for the server's doing, `again` for the model's."""

    code: str
    message: str
    fatal: bool = False
    transient: bool = False
    again: bool = False
    retry_after: float = 0.0


TRUNCATED = Fault("truncated", "The reply was cut off at its token limit.", again=True)
INTERRUPTED = Fault("interrupted", "The reply stopped before its end.", transient=True)
TIMEOUT = Fault("timeout", "The model's server did not answer in time.", transient=True)
TOO_LONG = Fault("too_long", "The prompt does not fit the model's context window.")


@dataclass(frozen=True)
class Attempt:
    max_tokens: int
    effort: Effort
    correction: str = ""


@dataclass
class Outcome:
    """What one attempt gave and used. `started` means that the model began, so it is paid for."""

    text: str = ""
    fault: Fault | None = None
    started: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


class Server(Protocol):
    url: str
    key: str

    async def send(self, ask: Ask, attempt: Attempt) -> Outcome: ...


@dataclass(frozen=True)
class ErrorReply:
    """An HTTP error, or one that arrived inside a stream."""

    status: int
    message: str
    code: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)


_NO_FUNDS = re.compile(r"spend.limit|credit.balance|insufficient.quota|usage.limit|billing", re.I)
_OVERFLOW = re.compile(r"too long|too large|context.(?:length|size|window)", re.IGNORECASE)


def fault_of(refusal: ErrorReply, *, model: str, url: str, key_name: str) -> Fault:
    status, said = refusal.status, f"{refusal.code} {refusal.message}"
    detail = f"HTTP {status}: {refusal.message}" if refusal.message else f"HTTP {status}"
    if status == 401:
        advice = f"{shown(url)} rejected the API key (HTTP 401). Check {key_name}."
        return Fault("rejected_key", advice, fatal=True)
    # A passing rate limit may point to the billing page too, so a 429 is judged by its code.
    if status == 402 or (
        status < 500 and _NO_FUNDS.search(refusal.code if status == 429 else said)
    ):
        advice = f"The account is out of credit or at its spending limit. Raise it. ({detail})"
        return Fault("spend_cap", advice, fatal=True)
    if status == 403 or (status == 400 and "retention" in said.lower()):
        advice = f"This key may not use {model}. Choose another with --model. ({detail})"
        return Fault("not_permitted", advice, fatal=True)
    if status == 404:
        advice = f"{shown(url)} has no model {model}. Check --model and the base URL. ({detail})"
        return Fault("unknown_model", advice, fatal=True)
    if 300 <= status < 400 or status == 405:
        return wrong_server(url)
    if status == 413 or (status in (400, 422, 500) and _OVERFLOW.search(said)):
        return TOO_LONG
    told = refusal.headers.get("x-should-retry")
    if told == "true" or (told != "false" and (status in (408, 409, 429) or status >= 500)):
        code = {429: "rate_limited", 529: "overloaded"}.get(status, "server_error")
        message = f"The model's server is busy or failing. ({detail})"
        return Fault(code, message, transient=True, retry_after=retry_after(refusal.headers))
    code = "bad_request" if status < 500 else "server_error"
    return Fault(code, f"The model's server refused the request. ({detail})")


def unreachable(url: str) -> Fault:
    message = f"Could not reach {shown(url)}. Check the base URL, and that the server is running."
    return Fault("unreachable", message, transient=True)


def wrong_server(url: str) -> Fault:
    message = (
        f"{shown(url)} did not answer as a model's API does. Check the base URL and any proxy."
    )
    return Fault("wrong_server", message, transient=True)


def shown(url: str) -> str:
    """The URL without its password or query, either of which may be a secret."""
    return re.sub(r"(?<=//)[^/]*@|[?#].*", "", url)


def tokens_in(text: str) -> int:
    """Estimate a text's tokens, for an attempt that the server never accounted for."""
    return math.ceil(len(text.encode()) / 3)


@cache
def trust() -> ssl.SSLContext:
    """The one TLS context: loading certificates is the slow part of making a client."""
    return httpx2.create_ssl_context()
