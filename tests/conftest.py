import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.fakes.servers"]

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"
# These choose where downloads are kept and which servers to test on, not how the product behaves.
KEPT = ("PEIRCE_CACHE", "PEIRCE_MODELS", "PEIRCE_TEST_SERVERS")


@pytest.fixture(scope="session")
def shared():
    """Public data that is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("../shared is absent")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def _without_the_developers_settings():
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("PEIRCE_", "ANTHROPIC_", "OPENAI_", "OTEL_")) and name not in KEPT:
                patch.delenv(name)
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a PEIRCE_HOME of its own."""
    path = tmp_path / "home"
    monkeypatch.setenv("PEIRCE_HOME", str(path))
    return path
