import pytest

from tests.fakes.literature import FakeLiterature


@pytest.fixture
def literature(monkeypatch):
    with FakeLiterature() as fake:
        yield fake.install(monkeypatch)
