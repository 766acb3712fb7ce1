import pytest

from peirce_models.remote import attempts
from tests.fakes.claude import FakeClaude
from tests.fakes.openai import FakeOpenAI


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr("peirce_runtime.retry.BACKOFF", 0.001)
    attempts.breaker_for.cache_clear()


@pytest.fixture(params=[FakeClaude, FakeOpenAI])
def fake(request, monkeypatch):
    with request.param(key="fake-key-0123456789") as server:
        yield server.install(monkeypatch)


@pytest.fixture
def claude(monkeypatch):
    with FakeClaude() as server:
        yield server.install(monkeypatch)
