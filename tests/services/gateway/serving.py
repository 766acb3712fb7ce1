"""The real server on a loopback port, in a thread, over an engine that the test chooses."""

import asyncio
import json
import threading
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2

from peirce import Client
from peirce_gateway.http.app import create_app
from peirce_gateway.http.policy import Policy
from peirce_gateway.http.server import Server, bind, url_of
from peirce_gateway.http.tokens import parse_tokens
from tests.fakes.scripted import HYPOTHESIS, paper

RIGHTS = {
    "ada": "read+run+erase",
    "reader": "read",
    "runner": "run",
    "eraser": "erase",
    "no-read": "run+erase",
    "no-run": "read+erase",
    "no-erase": "read+run",
}


def secret(name):
    return f"secret-for-the-test-{name}"


def bearer(name):
    return {"Authorization": f"Bearer {secret(name)}"}


TOKENS = ",".join(f"{name}:{rights}:{secret(name)}" for name, rights in RIGHTS.items())
GUARDED = Policy(tokens=parse_tokens(TOKENS), rate=0)
OPEN = Policy(rate=0)


def inline(*records):
    return [{"name": "papers.jsonl", "text": "\n".join(map(json.dumps, records))}]


CONTESTED = inline(paper("a"), paper("b"), paper("c", "raised"))


@dataclass
class Served:
    url: str
    http: httpx2.Client
    client: Client
    loop: asyncio.AbstractEventLoop

    def do(self, work):
        """Await a call of `client` on the server's own loop."""
        return asyncio.run_coroutine_threadsafe(work, self.loop).result(300)

    def start(self, sources=CONTESTED, **fields):
        body = {"job": "verify", "hypothesis": HYPOTHESIS, "sources": sources, **fields}
        answer = self.http.post("/v1/runs", json=body)
        assert answer.status_code == 202, answer.text
        return answer.json()["run_id"]

    def finished(self, run):
        result = self.http.get(f"/v1/runs/{run}?wait=120").json()
        assert result["status"] == "completed", result.get("error")
        return result


@contextmanager
def served(system, policy=OPEN):
    """`system` is an async context manager, such as `embedded(home)`."""
    listener, started = bind("127.0.0.1", 0), Future()

    async def main():
        async with system as opened:
            client = Client(opened, actor="owner")
            loop = asyncio.get_running_loop()
            server = Server(
                create_app(client, policy), lambda: started.set_result((server, client, loop))
            )
            await server.serve([listener])

    def run():
        try:
            asyncio.run(main())
        except BaseException as error:
            started.set_exception(error)

    url, thread = url_of(listener), threading.Thread(target=run, daemon=True)
    thread.start()
    server, client, loop = started.result(120)
    headers = bearer("ada") if policy.tokens else {}
    try:
        with httpx2.Client(base_url=url, headers=headers, timeout=180, trust_env=False) as http:
            yield Served(url, http, client, loop)
    finally:
        server.should_exit = True
        thread.join(30)


async def call(session, tool, **arguments):
    answer = await session.call_tool(tool, arguments)
    assert not answer.is_error, answer.content
    return answer.structured_content


def source_id(result, key):
    return next(row["id"] for row in result["sources"] if row["key"] == key)
