"""The environment, read in one place."""

import re

import pytest

from peirce_contracts.errors import UsageError
from peirce_runtime.config import Config, config
from tests.paths import ROOT


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("PEIRCE_CONCURRENCY", "", 8),
        ("PEIRCE_CONCURRENCY", " 2.5 ", 2.5),
        ("PEIRCE_THREADS", " ", None),
        ("PEIRCE_LOG", "DEBUG", "debug"),
        ("PEIRCE_RATE_LIMIT", "0", "0"),
        ("ANTHROPIC_BASE_URL", " ", "https://api.anthropic.com"),
    ],
)
def test_a_variable_is_read_as_it_is_now(monkeypatch, name, text, value):
    config()
    monkeypatch.setenv(name, text)
    assert getattr(config(), name) == value


@pytest.mark.parametrize("text", ["soon", "0", "-1", "inf", "nan"])
def test_a_bad_variable_is_named_and_stops_only_what_reads_it(monkeypatch, home, text):
    monkeypatch.setenv("PEIRCE_STALL_SECONDS", text)
    assert config().home == home
    with pytest.raises(UsageError, match=f"PEIRCE_STALL_SECONDS must be a number .*'{text}'"):
        assert config().PEIRCE_STALL_SECONDS


def test_a_folder_need_not_be_named_in_utf8(monkeypatch):
    monkeypatch.setenv("PEIRCE_HOME", "caf\udce9")
    assert bytes(config().home) == b"caf\xe9"


def test_no_secret_is_shown(monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "PEIRCE_MONGO_URL", "PEIRCE_TOKENS"):
        monkeypatch.setenv(name, "hunter2\udce9")
    assert "hunter2" not in repr(config())


def test_the_manual_names_every_variable_of_peirces_own():
    manual = " ".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    own = {name for name in Config.model_fields if not name.startswith("OTEL_")}
    assert own <= set(re.findall(r"[A-Z_]+", manual))
