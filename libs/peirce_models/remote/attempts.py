"""Get a valid reply in at most three paid attempts, within the request's ceiling."""

import asyncio
import importlib
from dataclasses import replace
from functools import cache
from urllib.parse import urlsplit

from peirce_contracts.calls import Reply, Usage
from peirce_contracts.settings.base import engine_of
from peirce_models.ask import Ask
from peirce_models.choice import missing_setting
from peirce_models.prices import price_of
from peirce_models.remote.exchange import TIMEOUT, Attempt, Fault, Outcome, Server, shown, trust
from peirce_models.remote.mend import InvalidReplyError, read_reply
from peirce_runtime.retry import Breaker

ATTEMPTS = 3
# A stream that trickles never trips a read timeout.
DEADLINE = 1800.0


@cache
def breaker_for(url: str, model: str) -> Breaker:
    """The circuit of one model on one server. One model can be overloaded while another is well."""
    return Breaker(
        retries=3, longest_wait=60, threshold=5, first_pause=1, longest_pause=60, patience=3
    )


async def answer(ask: Ask) -> Reply:
    server = await _server(ask.model)
    if isinstance(server, Fault):
        return Reply.failed(server.code, server.message, fatal=True, usage=_usage(ask, []))
    outcomes, breaker = list[Outcome](), breaker_for(server.url, ask.model)
    attempt = Attempt(ask.max_tokens, ask.effort)
    while True:
        outcome = await _send(server, ask, attempt)
        outcomes.append(outcome)
        fault = outcome.fault
        if fault is None:
            try:
                return Reply.of(read_reply(outcome.text, ask.reply), _usage(ask, outcomes))
            except InvalidReplyError as error:
                fault = Fault("invalid_reply", f"The reply was not valid: {error}.", again=True)
        broken_off = fault.transient and outcome.started
        following = _next(ask, attempt, fault, outcomes) if fault.again or broken_off else None
        if following is None:
            if broken_off:
                breaker.failed(fault.code, fault.message)
            return _failed(fault, server, _usage(ask, outcomes))
        if broken_off:
            await asyncio.sleep(breaker.wait(len(outcomes) - 1) or 0)
        attempt = following


async def _server(model: str) -> Server | Fault:
    engine = engine_of(model)
    if engine == "local":
        raise ValueError("the local engine takes no prompts")
    if advice := missing_setting(model):
        return Fault("missing_key" if engine == "claude" else "missing_url", advice)
    name, factory = ("claude", "Claude") if engine == "claude" else ("openai", "OpenAICompatible")

    def load() -> Server:
        trust()
        made: Server = getattr(importlib.import_module(f"{__package__}.{name}"), factory)()
        return made

    server = await asyncio.to_thread(load)
    if not (server.key.isascii() and server.key.isprintable()):
        return Fault("rejected_key", "The API key holds characters that no key has. Copy it again.")
    if not _is_web_address(server.url):
        return Fault("missing_url", f"The base URL of {model} must be an http(s):// address.")
    return server


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


async def _send(server: Server, ask: Ask, attempt: Attempt) -> Outcome:
    """Retry while the server turns the request away, which costs nothing."""
    breaker = breaker_for(server.url, ask.model)
    if not await breaker.admits():
        message = f"Calls to {shown(server.url)} are paused, as too many failed. {breaker.cause[1]}"
        return Outcome(fault=Fault("circuit_open", message))
    for retry in range(breaker.retries + 1):
        try:
            async with asyncio.timeout(DEADLINE):
                outcome = await server.send(ask, attempt)
        except TimeoutError:
            outcome = Outcome(fault=TIMEOUT, started=True, output_tokens=attempt.max_tokens)
        fault = outcome.fault
        if fault is None or not fault.transient:
            breaker.succeeded()
            return outcome
        if outcome.started:
            breaker.answered = True
            return outcome
        # A server that asks for too long a wait gets one more try, as after a timeout.
        slow = fault.code == "timeout" or fault.retry_after > breaker.longest_wait
        wait = breaker.wait(retry, 0 if slow else fault.retry_after, timed_out=slow)
        if wait is None or breaker.is_open:
            break
        await asyncio.sleep(wait)
    assert fault is not None
    # A server that has never answered is set up wrongly, and every other call would fail too.
    if fault.code in ("unreachable", "wrong_server") and not breaker.answered:
        return Outcome(fault=replace(fault, fatal=True))
    breaker.failed(fault.code, fault.message)
    return outcome


def _next(ask: Ask, last: Attempt, fault: Fault, outcomes: list[Outcome]) -> Attempt | None:
    """The attempt that answers `fault`, if one is left and the ceiling can pay for it."""
    # A refusal is seldom chance, so it gets one more attempt and no new wording.
    if len(outcomes) >= (2 if fault.code == "refused" else ATTEMPTS):
        return None
    if fault.code == "truncated":
        last = Attempt(ask.max_tokens, "low", "An earlier reply ran out of room. Be much briefer.")
    elif fault.code == "invalid_reply":
        last = replace(last, correction=f"An earlier reply was rejected. {fault.message[:600]}")
    price, ceiling = price_of(ask.model), ask.ceiling()
    if not (price and ceiling):
        return last
    left = ceiling - (_usage(ask, outcomes).usd or 0)
    prompt = max(o.input_tokens + o.cache_read_tokens + o.cache_write_tokens for o in outcomes)
    prompt += len((last.correction + ask.reply_schema).encode()) + 20
    for quarters in (4, 3, 2, 1):
        room = ask.max_tokens * quarters // 4
        if price.most(prompt, room, cached=bool(ask.shared)) <= left:
            return replace(last, max_tokens=room)
    return None


def _usage(ask: Ask, outcomes: list[Outcome]) -> Usage:
    price = price_of(ask.model)
    counts = [
        (o.input_tokens, o.output_tokens, o.cache_read_tokens, o.cache_write_tokens)
        for o in outcomes
    ]
    fresh, output, read, written = (sum(row[i] for row in counts) for i in range(4))
    return Usage(
        model=ask.model,
        input_tokens=fresh,
        output_tokens=output,
        cache_read_tokens=read,
        cache_write_tokens=written,
        usd=sum(price.cost(*row) for row in counts) if price else None,
    )


def _failed(fault: Fault, server: Server, usage: Usage) -> Reply:
    """A failed reply, cleaned: a server's words may echo the key, or hold anything at all."""
    message = fault.message.replace(server.key, "[key]") if len(server.key) > 5 else fault.message
    printable = "".join(c if c.isprintable() else " " for c in message[:600])
    return Reply.failed(fault.code, printable, fatal=fault.fatal, usage=usage)
