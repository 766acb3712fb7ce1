"""A loopback server that speaks Anthropic's Messages API, as strictly as the real one."""

import json

from tests.fakes.model_server import Call, ModelServer, pieces, tokens

ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}
UNSUPPORTED = {"minimum", "maximum", "minLength", "maxLength", "maxItems", "oneOf"}


class FakeClaude(ModelServer):
    path = "/v1/messages"
    model = "claude-sonnet-5-6"

    def __init__(self, **options):
        super().__init__(**options)
        self._cached = set()

    @property
    def env(self):
        return {"ANTHROPIC_API_KEY": self.key, "ANTHROPIC_BASE_URL": self.url}

    def _call(self, body, headers):
        schema = body.get("output_config", {}).get("format", {}).get("schema", {})
        prompt = "\n\n".join(block["text"] for block in body["messages"][0]["content"])
        return Call(body, headers, schema, body.get("system", ""), prompt)

    def _problem(self, call):
        if removed := {"temperature", "top_p", "top_k"} & call.body.keys():
            return f"{removed.pop()}: Extra inputs are not permitted"
        if not all(block["text"].strip() for block in call.body["messages"][0]["content"]):
            return "messages: text content blocks must be non-empty"
        return _schema_problem(call.schema)

    def _error(self, status):
        error = {"type": ERROR_TYPES.get(status.status, "api_error"), "message": status.message}
        if status.code:
            error["details"] = {"error_code": status.code}
        return {"type": "error", "error": error}

    def _usage(self, call, answer):
        first = call.body["messages"][0]["content"][0]
        prefix = call.system + first["text"] if "cache_control" in first else ""
        with self._lock:
            known = prefix in self._cached
            self._cached.add(prefix)
        cached = tokens(prefix) if prefix else 0
        return {
            "input_tokens": answer.input_tokens or tokens(call.system + call.prompt) - cached,
            "cache_read_input_tokens": cached if known else None,
            "cache_creation_input_tokens": None if known else cached,
            "output_tokens": 1,
        }

    def _events(self, call, answer):
        message = {"id": "msg_fake", "type": "message", "role": "assistant", "content": []}
        message |= {"model": call.model, "stop_reason": None, "usage": self._usage(call, answer)}
        yield _event("message_start", message=message)
        yield _event("ping")
        thinking = {"type": "thinking", "thinking": "", "signature": ""}
        yield _event("content_block_start", index=0, content_block=thinking)
        yield _event(
            "content_block_delta", index=0, delta={"type": "thinking_delta", "thinking": "{"}
        )
        yield _event("content_block_stop", index=0)
        yield _event("content_block_start", index=1, content_block={"type": "text", "text": ""})
        for piece in pieces(answer.text):
            yield _event(
                "content_block_delta", index=1, delta={"type": "text_delta", "text": piece}
            )
        if answer.error:
            yield _event("error", error={"type": answer.error, "message": "scripted failure"})
        if answer.stop is None:
            return
        yield _event("content_block_stop", index=1)
        delta = {"stop_reason": answer.stop, "stop_sequence": None}
        if answer.stop == "refusal":
            delta["stop_details"] = {"type": "refusal", "category": answer.category}
        spent = call.body["max_tokens"] if answer.stop == "max_tokens" else tokens(answer.text)
        yield _event(
            "message_delta", delta=delta, usage={"output_tokens": answer.output_tokens or spent}
        )
        yield _event("message_stop")


def _event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def _schema_problem(schema):
    if unsupported := UNSUPPORTED & schema.keys():
        return f"output_config.format.schema: {unsupported.pop()} is not supported"
    if schema.get("type") == "object" and schema.get("additionalProperties") is not False:
        return "output_config.format.schema: additionalProperties must be false"
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    inner += [schema["items"]] if "items" in schema else []
    return next(filter(None, map(_schema_problem, inner)), None)
