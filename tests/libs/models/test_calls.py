import asyncio
import json
import socket

import pytest

from peirce_models.remote import attempts
from tests.fakes import model_server as faults
from tests.fakes.model_server import Hangup, Status, Text
from tests.fakes.openai import FakeOpenAI
from tests.libs.models.review import PAPER, Review, ask

GOOD = '{"title": "t", "stance": "refutes", "score": 3}'


async def call(fake, **fields):
    return await ask(fake.model, **fields).perform(None)


async def test_a_reply_fits_its_model_and_is_accounted_for(fake):
    reply = await call(fake)
    assert reply.read(Review).citations[0].quote == PAPER
    assert reply.usage.model == fake.model
    assert reply.usage.input_tokens > 0 and reply.usage.output_tokens > 0
    assert len(fake.calls) == 1


async def test_line_separators_inside_a_reply_survive(fake):
    fake.next({"title": "a\u2028b"})
    assert (await call(fake)).read(Review).title == "a\u2028b"


async def test_harmless_drift_costs_no_second_call(fake):
    fake.next(faults.fenced)
    assert not (await call(fake)).failure
    assert len(fake.calls) == 1


@pytest.mark.parametrize(
    "fault",
    [
        faults.truncated,
        faults.garbage,
        faults.refusal,
        faults.cut_stream,
        faults.overloaded_midway,
        {"stance": "perhaps"},
        Text(GOOD, stop="schema_enforcement_failed"),
        Text(GOOD, stop="pause_turn"),
        Text(GOOD, stop="tool_use"),
        Hangup,
        Status(500),
        Status(529),
        Status(429, "see the billing page", headers={"retry-after": "0"}),
        Status(429, headers={"retry-after": "54000"}),
        Status(200, body="<html>Sign in</html>"),
        Status(200, body='{"error": {"message": "busy"}}'),
    ],
)
async def test_one_fault_is_survived(fake, fault):
    fake.next(fault)
    assert (await call(fake)).read(Review).stance == "supports"
    assert len(fake.calls) == 2


@pytest.mark.parametrize(
    ("fault", "code", "most_calls"),
    [
        (faults.garbage, "invalid_reply", 3),
        (Text(GOOD, stop="max_tokens"), "truncated", 3),
        (Text(GOOD, stop=None), "interrupted", 3),
        (faults.refusal, "refused", 2),
        (Status(400, "prompt is too long"), "too_long", 1),
        (Status(413), "too_long", 1),
        (Status(400), "bad_request", 1),
        (Status(529), "overloaded", 4),
        (Status(500, headers={"x-should-retry": "false"}), "server_error", 1),
        (Status(429, headers={"retry-after": "54000"}), "rate_limited", 2),
    ],
)
async def test_a_lasting_fault_costs_one_item(fake, fault, code, most_calls):
    fake.on("*", fault)
    failure = (await call(fake)).failure
    assert (failure.code, failure.fatal) == (code, False)
    assert len(fake.calls) <= most_calls


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        (Status(401), "rejected_key"),
        (Status(402), "spend_cap"),
        (Status(403, "fake-key-0123456789 may not"), "not_permitted"),
        (Status(404), "unknown_model"),
        (Status(400, "Your credit balance is too low"), "spend_cap"),
        (Status(400, "This model needs 30-day data retention"), "not_permitted"),
        (Status(429, code="enforced_spend_limit_reached"), "spend_cap"),
    ],
)
async def test_a_fault_of_the_account_stops_the_run_at_once_without_the_key(fake, fault, code):
    fake.on("*", fault)
    reply = await call(fake)
    assert (reply.failure.code, reply.failure.fatal, len(fake.calls)) == (code, True, 1)
    assert fake.key not in reply.model_dump_json()


async def test_the_model_is_told_what_was_wrong(fake):
    fake.next({"score": 77})
    await call(fake)
    assert "score: Input should be less than or equal to 10" in fake.calls[1].prompt


async def test_usage_sums_every_attempt(claude):
    claude.next(*(Text(t, input_tokens=100, output_tokens=50) for t in ("no", "no", GOOD)))
    usage = (await call(claude, shared="")).usage
    assert (usage.input_tokens, usage.output_tokens) == (300, 150)
    assert usage.usd == pytest.approx((300 * 2 + 150 * 10) / 1e6)


@pytest.mark.parametrize("share", [0.1, 0.7, 1])
async def test_no_series_of_attempts_spends_more_than_the_ceiling(claude, share):
    def worst(call):
        most = len((call.system + call.prompt + json.dumps(call.schema)).encode())
        return Text("no", input_tokens=most, output_tokens=int(call.body["max_tokens"] * share))

    claude.on("*", worst)
    for text in ("1 2 3", "9" * 3000, "語" * 20000):
        request = ask(claude.model, text, shared="")
        assert 0 < (await request.perform(None)).usage.usd <= request.ceiling()


async def test_the_shared_part_is_cached(claude):
    first, second = [await call(claude, text=text, shared="word " * 900) for text in "ab"]
    assert first.usage.cache_write_tokens == second.usage.cache_read_tokens > 1000
    assert second.usage.usd < first.usage.usd / 2


async def test_a_refusal_names_its_category(claude):
    claude.on("*", faults.refusal)
    assert "bio" in (await call(claude)).failure.message


async def test_a_full_context_window_is_not_asked_again(claude):
    claude.on("*", Text(GOOD, stop="model_context_window_exceeded"))
    assert (await call(claude)).failure.code == "too_long"
    assert len(claude.calls) == 1


async def test_a_recorded_stream_of_the_real_service_is_read(claude, shared):
    from peirce_models.remote.claude import Claude
    from peirce_models.remote.exchange import Attempt

    for name in ("stream_json_schema.sse", "stream_thinking.sse"):
        recorded = (shared / "data/responses/anthropic" / name).read_text()
        claude.next(Status(200, body=recorded + "\n\n"))
        outcome = await Claude().send(ask(claude.model), Attempt(100, "low"))
        assert outcome.fault is None and outcome.text.strip() and outcome.output_tokens > 1


@pytest.mark.parametrize(
    ("model", "named"), [("claude-opus-5-6", "ANTHROPIC_API_KEY"), ("openai:x", "OPENAI_BASE_URL")]
)
async def test_a_missing_setting_is_named(model, named):
    failure = (await ask(model).perform(None)).failure
    assert failure.fatal and named in failure.message


async def test_a_server_that_is_not_there_stops_the_run(fake, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://me:secret@127.0.0.1:{unheard.getsockname()[1]}"
        monkeypatch.setenv("ANTHROPIC_BASE_URL", url)
        monkeypatch.setenv("PEIRCE_OPENAI_BASE_URL", url)
        failure = (await call(fake)).failure
    assert (failure.code, failure.fatal) == ("unreachable", True)
    assert "secret" not in failure.message


async def test_a_reply_that_never_ends_times_out(fake, monkeypatch):
    monkeypatch.setattr(attempts, "DEADLINE", 0.05)
    fake.delay = 600
    assert (await call(fake)).failure.code == "timeout"


async def test_the_circuit_opens_on_a_failing_server_and_closes_when_it_is_well(fake, monkeypatch):
    breaker = attempts.breaker_for(fake.env.get("PEIRCE_OPENAI_BASE_URL", fake.url), fake.model)
    breaker.patience, breaker.first_pause = 0, 600
    fake.on("*", Status(503))
    codes = [(await call(fake)).failure.code for _ in range(8)]
    assert codes == ["server_error"] * 5 + ["circuit_open"] * 3
    assert len(fake.calls) == 20

    fake.on("*", None)
    breaker.patience, breaker.opens_at = 120, 0
    replies = await asyncio.gather(*(call(fake) for _ in range(4)))
    assert not any(reply.failure for reply in replies)


async def test_an_unknown_price_is_not_free_and_a_user_can_supply_it(monkeypatch):
    with FakeOpenAI() as fake:
        fake.install(monkeypatch).on("*", Text(GOOD, input_tokens=1000, output_tokens=100))
        assert ask(fake.model).ceiling() is None
        assert (await call(fake)).usage.usd is None
        monkeypatch.setenv("PEIRCE_PRICES", "openai:fake=1/10")
        assert (await call(fake)).usage.usd == pytest.approx(0.002)


async def test_a_server_that_refuses_a_parameter_is_asked_without_it(monkeypatch):
    with FakeOpenAI(refuses=("response_format", "stream_options", "max_tokens")) as fake:
        fake.install(monkeypatch)
        assert (await call(fake)).usage.output_tokens > 0
        assert not (await call(fake)).failure
        assert len(fake.calls) == 5
        assert fake.calls[-1].body["max_completion_tokens"] == 1000


async def test_a_server_that_does_not_stream_is_understood(monkeypatch):
    body = {"choices": [{"message": {"content": GOOD}, "finish_reason": "stop"}]}
    with FakeOpenAI() as fake:
        monkeypatch.setenv("OPENAI_BASE_URL", fake.url)
        fake.next(Status(200, body=json.dumps(body)))
        assert (await call(fake)).read(Review).stance == "refutes"


async def test_a_key_for_one_server_is_not_sent_to_another(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-server")
    with FakeOpenAI() as fake:
        await call(fake.install(monkeypatch))
        assert "authorization" not in fake.calls[0].headers
