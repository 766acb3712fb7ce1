import json
import re
import signal
import subprocess
import sys
from dataclasses import replace

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce import UsageError
from peirce_gateway.http import audit, events, new_runs, runs
from peirce_gateway.http.policy import policy_for
from peirce_gateway.http.rate_limit import RateLimit
from peirce_gateway.http.tokens import parse_tokens
from peirce_gateway.web import routes as page
from peirce_runtime.system import embedded
from tests.services.gateway.serving import GUARDED, OPEN, TOKENS, bearer, secret, served

ROUTES = [
    (method, re.sub(r"\{\w+\}", "nothing", prefix + route.path))
    for prefix, modules in (("/v1", (new_runs, runs, events, audit)), ("", (page,)))
    for module in modules
    for route in module.router.routes
    for method in route.methods
    if route.name not in ("shell", "asset")
]


def needed(method, path):
    if method == "POST":
        return {"run"} if path == "/v1/runs" else {"read", "run"}
    return {"GET": {"read"}, "DELETE": {"erase"}}[method]


@pytest.mark.slow
def test_every_route_refuses_a_missing_or_unknown_token(guarded):
    documented = guarded.http.get("/openapi.json").json()["paths"]
    assert sum(map(len, documented.values())) == sum(p.startswith("/v1") for _, p in ROUTES)
    guarded.http.headers.pop("Authorization")
    for method, path in [*ROUTES, ("POST", "/mcp"), ("GET", "/mcp")]:
        for headers in ({}, bearer("stranger"), {"Authorization": f"Basic {secret('ada')}"}):
            answer = guarded.http.request(method, path, headers=headers)
            assert (answer.status_code, answer.headers["www-authenticate"]) == (401, "Bearer"), path
    for path in ("/", "/assets/main.js", "/openapi.json", "/healthz", "/readyz"):
        assert guarded.http.get(path).status_code == 200


@pytest.mark.slow
def test_every_route_refuses_a_token_that_lacks_its_right_and_no_other(guarded):
    for method, path in ROUTES:
        for right in ("read", "run", "erase"):
            answer = guarded.http.request(method, path, json={}, headers=bearer(f"no-{right}"))
            assert (answer.status_code == 403) == (right in needed(method, path)), (path, right)


def test_another_host_or_origin_is_refused(server):
    def status(**headers):
        return server.http.get("/v1/runs", headers=headers).status_code

    for host in ("localhost:8000", "[::1]:8000", "127.0.0.1"):
        assert status(Host=host) == 200
    for host in ("other.example", "localhost.other.example", "other.example@localhost", "["):
        assert status(Host=host) == 421
    assert status(Origin=server.url) == 200
    for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
        assert status(Origin=origin) == 403
    assert server.http.post("/mcp", headers={"Origin": "https://other.example"}).status_code == 403
    assert server.http.get("/healthz", headers={"Host": "pod-7"}).status_code == 200


def test_a_listed_name_is_served_also_through_a_proxy(monkeypatch):
    monkeypatch.setenv("PEIRCE_TOKENS", TOKENS)
    monkeypatch.setenv("PEIRCE_ALLOWED_HOSTS", "gateway:8000, Peirce.example")
    policy = policy_for("0.0.0.0")
    assert all(map(policy.allows_host, ("gateway", "peirce.example:443", "192.0.2.7:8000")))
    assert not policy.allows_host("other.example")
    assert policy.allows_origin("https://peirce.example", "gateway:8000")


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "", "192.0.2.7", "peirce.example"])
def test_any_address_but_loopback_needs_tokens(address):
    with pytest.raises(UsageError, match="needs bearer tokens"):
        policy_for(address)


def test_a_name_behind_a_proxy_needs_tokens_too(monkeypatch, tmp_path):
    monkeypatch.setenv("PEIRCE_ALLOWED_HOSTS", "peirce.example")
    with pytest.raises(UsageError, match="needs bearer tokens"):
        policy_for("127.0.0.1")
    file = tmp_path / "tokens"
    monkeypatch.setenv("PEIRCE_TOKENS_FILE", str(file))
    file.write_text("# nobody yet\n")
    with pytest.raises(UsageError, match="holds no token"):
        policy_for("127.0.0.1")
    file.write_text(f"# The lab, since May\r\nana:read:{secret('ana')}\r\n")
    assert policy_for("127.0.0.1").tokens.caller(f"bearer {secret('ana')}").name == "ana"


@pytest.mark.parametrize(
    "entry",
    [
        "hush-hush-hush-hush",
        "a:write:hush-hush-hush-hush",
        "a:read:hush",
        "a b:read:hush-hush-hush-hush",
    ],
)
def test_a_bad_token_is_named_by_its_number_and_never_shown(entry):
    with pytest.raises(UsageError, match="Token 2") as error:
        parse_tokens(f"ana:read:{secret('ana')},{entry}")
    assert "hush" not in str(error.value)


@given(st.text())
def test_no_other_header_is_taken_for_a_token(text):
    assert GUARDED.tokens.caller(text) is None
    assert GUARDED.tokens.caller(f"Bearer {text}") is None


def test_a_body_over_the_limit_is_refused_whether_or_not_it_says_its_length(home, engine):
    body = json.dumps({"job": "verify", "hypothesis": "x" * 5000}).encode()
    with served(embedded(home, perform=engine), replace(OPEN, max_bytes=2000)) as server:
        for path in ("/v1/runs", "/v1/runs/nothing/corrections", "/mcp"):
            for content in (body, iter([body[:1500], body[1500:]])):
                headers = {"Content-Type": "application/json"}
                assert server.http.post(path, content=content, headers=headers).status_code == 413
        assert server.http.get("/v1/runs").json() == {"runs": []}


def test_each_caller_has_a_rate_of_their_own(home, engine):
    with served(embedded(home, perform=engine), replace(GUARDED, rate=2)) as server:
        for name, answered in (("ada", 200), ("stranger", 401), ("reader", 200)):
            answers = [server.http.get("/v1/runs", headers=bearer(name)) for _ in range(3)]
            assert [answer.status_code for answer in answers] == [answered, answered, 429]
            assert 0 < int(answers[-1].headers["retry-after"]) <= 30
        assert server.http.get("/healthz").status_code == 200


@given(st.lists(st.floats(0, 5), max_size=100))
def test_no_more_pass_than_a_minutes_worth_and_what_has_refilled(gaps):
    now = passed = 0
    limit = RateLimit(12, lambda: now)
    for gap in gaps:
        now += gap
        passed += not limit.delay("ana")
    assert min(len(gaps), 12) <= passed <= 12 + now / 5 + 1e-6


def test_a_server_that_cannot_read_its_log_is_live_but_not_ready(server, monkeypatch):
    async def broken():
        raise OSError("mongodb://user:password@db is down")

    monkeypatch.setattr(server.client, "ping", broken)
    answer = server.http.get("/readyz")
    assert (answer.status_code, server.http.get("/healthz").status_code) == (503, 200)
    assert "password" not in answer.text


@pytest.mark.slow
def test_serve_says_where_it_is_and_stops_cleanly():
    command = [sys.executable, "-c", "from peirce_gateway.cli import main; main()", "serve"]
    with subprocess.Popen([*command, "--port", "0", "--json"], stdout=subprocess.PIPE) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            assert url.startswith("http://127.0.0.1:")
            assert "Peirce" in httpx2.get(url, trust_env=False).text
            process.send_signal(signal.SIGTERM)
            assert process.wait(30) == 0
        finally:
            process.kill()
