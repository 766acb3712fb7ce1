"""Claude, through the Messages API."""

import json
from typing import Any

import anthropic
import httpx2

from peirce_models.ask import Ask
from peirce_models.choice import claude_key
from peirce_models.remote import exchange
from peirce_models.remote.exchange import Attempt, ErrorReply, Fault, Outcome
from peirce_runtime.config import config

_WITHOUT_EFFORT = ("claude-haiku-4", "claude-sonnet-4-5")
# An error inside a stream has status 200, so its type stands in.
_STATUS_OF = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}
_STOPS = {
    "end_turn": None,
    "stop_sequence": None,
    None: exchange.INTERRUPTED,
    "max_tokens": exchange.TRUNCATED,
    "model_context_window_exceeded": exchange.TOO_LONG,
}


class Claude:
    def __init__(self) -> None:
        self.url = config().ANTHROPIC_BASE_URL
        self.key = claude_key()

    async def send(self, ask: Ask, attempt: Attempt) -> Outcome:
        outcome = Outcome()
        try:
            # The SDK's own retries obey any Retry-After, and miss errors inside a stream.
            async with anthropic.AsyncAnthropic(
                api_key=self.key,
                base_url=self.url,
                max_retries=0,
                http_client=anthropic.DefaultAsyncHttpxClient(
                    verify=exchange.trust(), follow_redirects=False
                ),
            ) as client:
                # `messages.stream` would hide the stop reason and usage of a cut-off reply.
                stream = await client.messages.create(stream=True, **_body(ask, attempt))
                async with stream:
                    await self._read(stream, outcome)
        except anthropic.APIStatusError as error:
            outcome.fault = self._fault(error, ask)
        except (anthropic.APITimeoutError, httpx2.TimeoutException) as error:
            connecting = isinstance(error.__cause__, httpx2.ConnectTimeout)
            outcome.fault = exchange.unreachable(self.url) if connecting else exchange.TIMEOUT
        except (anthropic.APIConnectionError, httpx2.HTTPError) as error:
            connecting = isinstance(error.__cause__, httpx2.ConnectError | httpx2.ProxyError)
            outcome.fault = exchange.unreachable(self.url) if connecting else exchange.INTERRUPTED
        except (anthropic.APIError, ValueError, AttributeError, TypeError):
            # The SDK doesn't validate events, so a malformed one shows as any of these.
            outcome.fault = exchange.INTERRUPTED
        if outcome.fault and outcome.fault.transient:
            outcome.output_tokens = max(outcome.output_tokens, exchange.tokens_in(outcome.text))
        return outcome

    async def _read(self, stream: anthropic.AsyncStream[Any], outcome: Outcome) -> None:
        stop = category = None
        async for event in stream:
            if event.type == "message_start":
                outcome.started = True
                _count(event.message.usage, outcome)
            elif event.type == "content_block_start" and event.content_block.type == "text":
                outcome.text += event.content_block.text or ""
            elif event.type == "content_block_delta" and event.delta.type == "text_delta":
                outcome.text += event.delta.text
            elif event.type == "message_delta":
                stop = event.delta.stop_reason or stop
                category = getattr(event.delta.stop_details, "category", None)
                _count(event.usage, outcome)
        if not outcome.started:
            outcome.fault = exchange.wrong_server(self.url)
        elif stop == "refusal":
            why = f" (category: {category})" if category else ""
            outcome.fault = Fault("refused", f"The model declined this item{why}.", again=True)
        else:
            odd = Fault("invalid_reply", f"The model stopped with {stop}.", again=True)
            outcome.fault = _STOPS.get(stop, odd)

    def _fault(self, error: anthropic.APIStatusError, ask: Ask) -> Fault:
        status = error.status_code
        refusal = ErrorReply(
            status=_STATUS_OF.get(str(error.type), 500) if status == 200 else status,
            message=str(error.api_message or ""),
            code=error.error_code or "",
            headers=error.response.headers,
        )
        return exchange.fault_of(
            refusal, model=ask.model, url=self.url, key_name="ANTHROPIC_API_KEY"
        )


def _body(ask: Ask, attempt: Attempt) -> dict[str, Any]:
    content: list[dict[str, Any]] = []
    if ask.shared:
        content.append({"type": "text", "text": ask.shared, "cache_control": {"type": "ephemeral"}})
    content.append({"type": "text", "text": ask.prompt})
    if attempt.correction:
        # Some servers that speak this protocol drop the schema, so it is spelled out.
        text = f"{attempt.correction}\nThe schema: {ask.reply_schema}"
        content.append({"type": "text", "text": text})
    schema = anthropic.transform_schema(json.loads(ask.reply_schema))
    output: dict[str, Any] = {"format": {"type": "json_schema", "schema": schema}}
    if not ask.model.startswith(_WITHOUT_EFFORT):
        output["effort"] = attempt.effort
    return {
        "model": ask.model,
        "max_tokens": attempt.max_tokens,
        "system": ask.system,
        "messages": [{"role": "user", "content": content}],
        "output_config": output,
    }


def _count(usage: object, outcome: Outcome) -> None:
    """Counts are cumulative, and an event leaves out those that it doesn't change."""
    for theirs, ours in (
        ("input_tokens", "input_tokens"),
        ("output_tokens", "output_tokens"),
        ("cache_read_input_tokens", "cache_read_tokens"),
        ("cache_creation_input_tokens", "cache_write_tokens"),
    ):
        if count := getattr(usage, theirs, None):
            setattr(outcome, ours, int(count))
