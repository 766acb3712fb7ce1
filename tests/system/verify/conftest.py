import pytest

from peirce import Client
from peirce_runtime.system import embedded
from tests.fakes.claude import FakeClaude
from tests.fakes.scripted import Engine


@pytest.fixture
def engine(monkeypatch):
    scripted = Engine()
    monkeypatch.setattr("peirce_models.local.embedder.embedder", lambda: scripted.embed)
    return scripted


@pytest.fixture
async def client(home, engine):
    async with embedded(home, perform=engine) as system:
        yield Client(system, actor="reviewer")


@pytest.fixture
def claude(monkeypatch):
    with FakeClaude() as fake:
        fake.install(monkeypatch)
        yield fake
