"""A loopback server that speaks OpenAI's chat completions, as Ollama, llama.cpp and vLLM do."""

import json

from tests.fakes.model_server import Call, ModelServer, pieces, tokens

FINISH = {"end_turn": "stop", "max_tokens": "length", "refusal": "content_filter"}


class FakeOpenAI(ModelServer):
    path = "/v1/chat/completions"
    model = "openai:fake"

    def __init__(self, *, key="", refuses=(), **options):
        """`refuses` names request parameters that this server doesn't know."""
        super().__init__(key=key, **options)
        self.refuses = refuses

    @property
    def env(self):
        return {
            "PEIRCE_MODEL": self.model,
            "PEIRCE_OPENAI_BASE_URL": f"{self.url}/v1",
            "PEIRCE_OPENAI_API_KEY": self.key,
        }

    def _call(self, body, headers):
        system, user = (message["content"] for message in body["messages"])
        if "response_format" in body:
            schema = body["response_format"]["json_schema"]["schema"]
        else:
            schema = json.loads(system.rpartition("The schema: ")[2])
        return Call(body, headers, schema, system, user)

    def _problem(self, call):
        unknown = next((name for name in self.refuses if name in call.body), None)
        if unknown == "max_tokens":
            return "Unsupported parameter. Use 'max_completion_tokens' instead."
        return unknown and f"Unsupported parameter: '{unknown}'"

    def _error(self, status):
        return {"error": {"message": status.message, "type": "api_error", "code": status.code}}

    def _events(self, call, answer):
        yield _chunk({"role": "assistant", "content": None, "reasoning_content": "{"})
        for piece in pieces(answer.text):
            yield _chunk({"content": piece})
        if answer.error:
            yield _data({"error": {"message": "scripted failure", "code": 503}})
        if answer.stop is None:
            return
        yield _chunk({}, FINISH.get(answer.stop, answer.stop))
        if call.body.get("stream_options", {}).get("include_usage"):
            usage = {
                "prompt_tokens": answer.input_tokens or tokens(call.system + call.prompt),
                "completion_tokens": answer.output_tokens or tokens(answer.text),
            }
            yield _data({"object": "chat.completion.chunk", "choices": [], "usage": usage})
        yield "data: [DONE]\n\n"


def _chunk(delta, finish=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return _data({"id": "chatcmpl-fake", "object": "chat.completion.chunk", "choices": [choice]})


def _data(value):
    return f"data: {json.dumps(value, ensure_ascii=False)}\n\n"
