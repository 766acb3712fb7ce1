"""Any server that speaks OpenAI's chat completions: Ollama, llama.cpp, vLLM."""

import json
from collections import defaultdict
from collections.abc import AsyncIterator
from typing import Any

import httpx2

from peirce_models.ask import Ask
from peirce_models.choice import openai_server
from peirce_models.remote import exchange
from peirce_models.remote.exchange import Attempt, ErrorReply, Fault, Outcome

# A model on a CPU can take minutes to load and to read a long prompt.
_TIMEOUT = httpx2.Timeout(600, connect=5)
_DECLINED = Fault("refused", "The model declined this item.", again=True)
_STOPS = {
    "stop": None,
    "eos": None,
    None: exchange.INTERRUPTED,
    "length": exchange.TRUNCATED,
    "content_filter": _DECLINED,
}
# Parameters that some servers refuse, each with the words by which they say so.
_OPTIONAL = {
    "max_tokens": ("max_completion_tokens",),
    "stream_options": ("stream_options",),
    "response_format": ("response_format", "json_schema"),
}
_refused: defaultdict[tuple[str, str], set[str]] = defaultdict(set)


class OpenAICompatible:
    def __init__(self) -> None:
        self.url, self.key = openai_server()

    async def send(self, ask: Ask, attempt: Attempt) -> Outcome:
        outcome = Outcome()
        headers = {"authorization": f"Bearer {self.key}"} if self.key else {}
        try:
            async with httpx2.AsyncClient(
                timeout=_TIMEOUT, headers=headers, verify=exchange.trust()
            ) as client:
                await self._post(client, ask, attempt, outcome)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError):
            outcome.fault = exchange.unreachable(self.url)
        except httpx2.TimeoutException:
            outcome.fault = exchange.TIMEOUT
        except (httpx2.HTTPError, ValueError, AttributeError, TypeError, LookupError):
            # All but the first are what a chunk of the wrong shape raises.
            outcome.fault = exchange.INTERRUPTED
        if outcome.started and not outcome.output_tokens:
            sent = ask.system + ask.reply_schema + ask.shared + ask.prompt
            outcome.input_tokens = outcome.input_tokens or exchange.tokens_in(sent)
            outcome.output_tokens = min(exchange.tokens_in(outcome.text), attempt.max_tokens)
        return outcome

    async def _post(
        self, client: httpx2.AsyncClient, ask: Ask, attempt: Attempt, outcome: Outcome
    ) -> None:
        base = httpx2.URL(self.url)
        path = base.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        address = base.copy_with(path=f"{path}/chat/completions")
        refused = _refused[self.url, ask.model]
        while True:
            without = set(refused)
            async with client.stream(
                "POST", address, json=_body(ask, attempt, without)
            ) as response:
                if response.status_code == 200:
                    await self._read(response, ask, outcome)
                    return
                said = (await response.aread()).decode(errors="replace")
            named = {name for name, words in _OPTIONAL.items() if any(w in said for w in words)}
            if response.status_code in (400, 422) and named - without:
                # One at a time, since a refusal may echo the whole request.
                refused.add(next(name for name in _OPTIONAL if name in named - without))
                continue
            outcome.fault = self._fault(response, response.status_code, _json(said), ask)
            return

    async def _read(self, response: httpx2.Response, ask: Ask, outcome: Outcome) -> None:
        stop, declined = None, False
        streamed = "json" not in response.headers.get("content-type", "")
        async for line in _lines(response, streamed):
            chunk = json.loads(line)
            if error := chunk.get("error"):
                code = error.get("code") if isinstance(error, dict) else None
                status = code if isinstance(code, int) and code >= 400 else 500
                outcome.fault = self._fault(response, status, chunk, ask)
                return
            for choice in (chunk.get("choices") or [])[:1]:
                outcome.started = True
                message = choice.get("delta") or choice.get("message") or {}
                outcome.text += message.get("content") or ""
                declined = declined or bool(message.get("refusal"))
                stop = choice.get("finish_reason") or stop
            if usage := chunk.get("usage"):
                cached = int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0)
                outcome.cache_read_tokens = cached
                outcome.input_tokens = max(0, int(usage.get("prompt_tokens") or 0) - cached)
                outcome.output_tokens = int(usage.get("completion_tokens") or 0)
        if not outcome.started:
            outcome.fault = exchange.wrong_server(self.url)
        else:
            odd = Fault("invalid_reply", f"The model stopped with {stop}.", again=True)
            outcome.fault = _DECLINED if declined else _STOPS.get(stop, odd)

    def _fault(self, response: httpx2.Response, status: int, body: Any, ask: Ask) -> Fault:
        error = body.get("error", body) if isinstance(body, dict) else {}
        if not isinstance(error, dict):
            error = {"message": error}
        message, code = (str(error.get(name) or "") for name in ("message", "code"))
        return exchange.fault_of(
            ErrorReply(status, message, code, response.headers),
            model=ask.model.removeprefix("openai:"),
            url=self.url,
            key_name="PEIRCE_OPENAI_API_KEY or OPENAI_API_KEY",
        )


async def _lines(response: httpx2.Response, streamed: bool) -> AsyncIterator[bytes]:
    """The JSON texts of a reply. Lines are split as bytes, since U+2028 may stand inside one."""
    if not streamed:
        yield await response.aread()
        return
    rest = b""
    async for block in response.aiter_bytes():
        *lines, rest = (rest + block).split(b"\n")
        for line in lines:
            data = line.removeprefix(b"data:").strip()
            if line.startswith(b"data:") and data not in (b"", b"[DONE]"):
                yield data


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None


def _body(ask: Ask, attempt: Attempt, without: set[str]) -> dict[str, Any]:
    schema = json.loads(ask.reply_schema)
    # These servers constrain the reply by the schema, but don't show it to the model.
    system = f"{ask.system}\nThe schema: {ask.reply_schema}"
    user = "\n\n".join(filter(None, (ask.shared, ask.prompt, attempt.correction)))
    body = {
        "model": ask.model.removeprefix("openai:"),
        "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
        "max_completion_tokens" if "max_tokens" in without else "max_tokens": attempt.max_tokens,
        "stream": True,
        "stream_options": {"include_usage": True},
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": schema["title"], "strict": True, "schema": schema},
        },
    }
    return {name: value for name, value in body.items() if name not in without}
