import pytest

from peirce import Client
from peirce_models.local import compare
from peirce_models.remote import attempts
from peirce_runtime.system import embedded
from tests.fakes.claude import FakeClaude
from tests.fakes.scripted import Engine


@pytest.fixture
def engine(monkeypatch):
    """Embeds by counting words, so that no model is loaded."""
    scripted = Engine()
    monkeypatch.setattr("peirce_models.local.embedder.embedder", lambda: scripted.embed)
    compare._vectors.cache_clear()
    yield scripted
    compare._vectors.cache_clear()


@pytest.fixture
async def client(home, engine):
    async with embedded(home, perform=engine) as system:
        yield Client(system, actor="researcher")


@pytest.fixture
def claude(monkeypatch):
    monkeypatch.setattr("peirce_runtime.retry.BACKOFF", 0.001)
    attempts.breaker_for.cache_clear()
    with FakeClaude() as fake:
        yield fake.install(monkeypatch)
