"""What the fake Claude and the fake OpenAI server share: scripts, records and the socket."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.fakes.filler import fill, tagged


@dataclass
class Call:
    body: dict
    headers: dict
    schema: dict
    system: str
    prompt: str
    started: float = field(default_factory=time.monotonic)
    ended: float | None = None
    reply: str = ""

    @property
    def title(self):
        return self.schema.get("title", "")

    @property
    def model(self):
        return self.body["model"]

    @property
    def seconds(self):
        return self.ended - self.started

    def tagged(self, tag="source"):
        """[(attributes, text)] for each `evidence(..., tag=tag)` in the prompt."""
        return tagged(self.prompt, tag)

    def filled(self, **fields):
        """The default reply, with `fields` in place of its own."""
        return {**fill(self.schema, self.prompt), **fields}


@dataclass
class Text:
    """A reply as raw text. `stop` is in Claude's words; None closes the stream early."""

    text: str
    stop: str | None = "end_turn"
    category: str | None = None
    error: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


@dataclass
class Status:
    """An HTTP error, or with `body` any response at all."""

    status: int
    message: str = "scripted failure"
    code: str | None = None
    headers: dict = field(default_factory=dict)
    body: str | None = None


class Hangup:
    """Close the connection without a word."""


def truncated(call):
    text = json.dumps(call.filled())
    return Text(text[: len(text) // 2], stop="max_tokens")


def refusal(call):
    return Text("", stop="refusal", category="bio")


def fenced(call):
    return Text(f"<think>Is it {{this}}?</think>\n```json\n{json.dumps(call.filled())}\n```")


def cut_stream(call):
    return Text(json.dumps(call.filled())[:10], stop=None)


def overloaded_midway(call):
    return Text('{"', stop=None, error="overloaded_error")


def garbage(call):
    return Text("I would rather write prose.")


class ModelServer:
    """Use it as a context manager, and put `env` into the environment.

    An answer is a dict (laid over the default reply), a Text, a Status, a Hangup, None (the
    default reply), or a function from the Call to one of those. `delay` is in seconds, or a
    function of the Call, whose `reply` is set by then.
    """

    path = ""

    def __init__(self, *, key="fake-key-0123456789", delay=0.0):
        self.key, self.delay = key, delay
        self.calls = []
        self.most_at_once = 0
        self._at_once = 0
        self._standing, self._queued = {}, []
        self._lock = threading.Lock()
        self._closing = threading.Event()

    def on(self, title, answer):
        """Answer every call whose reply model has this name. "*" stands for any other."""
        self._standing[title] = answer
        return self

    def next(self, *answers, title="*"):
        """Answer the next calls with these, one each, before any standing answer."""
        self._queued += [(title, answer) for answer in answers]
        return self

    def calls_for(self, title):
        return [call for call in self.calls if call.title == title]

    def __enter__(self):
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                try:
                    fake._serve(self)
                except ConnectionError:
                    self.close_connection = True

            def log_message(self, *arguments):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 256

        self._server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def install(self, monkeypatch):
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)
        return self

    def _serve(self, http):
        body = json.loads(http.rfile.read(int(http.headers["content-length"])))
        if http.path.partition("?")[0] != self.path:
            return self._refuse(http, Status(404, "no such route"))
        call = self._call(body, {name.lower(): value for name, value in http.headers.items()})
        with self._lock:
            self.calls.append(call)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            answer = self._answer(call)
            call.reply = answer.text if isinstance(answer, Text) else ""
            self._closing.wait(self.delay(call) if callable(self.delay) else self.delay)
        finally:
            call.ended = time.monotonic()
            with self._lock:
                self._at_once -= 1
        if isinstance(answer, Status):
            self._refuse(http, answer)
        elif isinstance(answer, Text):
            self._respond(http, 200, "text/event-stream", "".join(self._events(call, answer)), {})
        return None

    def _answer(self, call):
        if self.key and call.headers.get("authorization") != f"Bearer {self.key}":
            return Status(401, f"invalid key: {call.headers.get('authorization')}")
        if problem := self._problem(call):
            return Status(400, problem)
        with self._lock:
            place = next((i for i, q in enumerate(self._queued) if q[0] in ("*", call.title)), None)
            if place is None:
                answer = self._standing.get(call.title, self._standing.get("*"))
            else:
                answer = self._queued.pop(place)[1]
        if callable(answer):
            answer = answer() if answer is Hangup else answer(call)
        if answer is None or isinstance(answer, dict):
            return Text(json.dumps(call.filled(**(answer or {})), ensure_ascii=False))
        return answer

    def _refuse(self, http, status):
        if status.body is None:
            kind, text = "application/json", json.dumps(self._error(status))
        else:
            kind, text = "application/json" if status.body[:1] == "{" else "text/html", status.body
        self._respond(http, status.status, kind, text, status.headers)

    def _respond(self, http, status, kind, text, headers):
        http.send_response(status)
        for name, value in {"content-type": kind, **headers}.items():
            http.send_header(name, value)
        http.end_headers()
        http.wfile.write(text.encode())


def tokens(text):
    return len(text) // 4 + 1


def pieces(text):
    return re.findall(r".{1,200}", text, flags=re.DOTALL)
