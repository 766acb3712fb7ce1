import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_contracts.errors import UsageError
from peirce_contracts.settings.base import engine_of
from peirce_models.ask import Prompt, evidence
from peirce_models.choice import DEFAULT_CLAUDE, choose_model, has_price
from peirce_models.prices import price_of
from tests.libs.models.review import PAPER, REVIEW, Citation, ask

PIECES = st.sampled_from(["<", "</", "/", " ", "source", "SOURCE", ">", '"', "\n", "\u200b", "x"])


@given(st.lists(PIECES).map("".join), st.lists(PIECES).map("".join))
def test_a_source_can_neither_close_nor_forge_its_tags(text, title):
    wrapped = evidence(text, title=title).replace("\u200b", "")
    assert len(re.findall(r"<\s*/?\s*source\b", wrapped, re.IGNORECASE)) == 2
    assert wrapped.endswith("\n</source>")


def test_ordinary_text_stays_verbatim_and_is_not_a_template():
    assert f"{PAPER} $shared" in ask("claude-x", f"{PAPER} $shared").prompt


def test_a_request_is_known_by_its_model_text_and_schema_but_not_its_sources():
    fields = {"model": "claude-x", "shared": "a", "source": "b"}
    first = REVIEW.ask(**fields)
    others = [REVIEW.ask(**fields | {name: "claude-y"}) for name in fields]
    others.append(Prompt("tests.libs.models", "review", Citation, 1000, "medium").ask(**fields))
    assert first.digest() not in {other.digest() for other in others}
    assert REVIEW.ask(**fields, sources=("s",)).digest() == first.digest()
    assert re.fullmatch(r"review@[0-9a-f]{12}", first.version())


def test_describing_a_call_loads_no_client():
    script = (
        "import sys, peirce_models.ask, peirce_models.choice, peirce_text.quotes;"
        "sys.exit(bool({'anthropic', 'httpx2', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_users_choice_comes_before_the_setting_and_the_key(monkeypatch):
    assert choose_model(None) == "local"
    monkeypatch.setenv("ANTHROPIC_API_KEY", "k")
    assert choose_model(None) == DEFAULT_CLAUDE
    monkeypatch.setenv("PEIRCE_MODEL", "openai:qwen3:8b")
    assert engine_of(choose_model(None)) == "openai"
    assert choose_model("local") == "local"


@pytest.mark.parametrize("name", ["gpt-5", "openai:", "claude-", "Local", "claude-a b"])
def test_a_name_that_fits_no_engine_is_refused(name):
    with pytest.raises(UsageError, match="openai:NAME"):
        choose_model(name)


def test_a_newer_model_does_not_take_the_price_of_its_family():
    assert has_price("claude-opus-4-5-20251101") and has_price("local")
    assert not has_price("claude-opus-5-9")


def test_a_long_prompt_pays_the_higher_rate():
    price = price_of("claude-haiku-5-5")
    assert price.cost(100_000, 0) == pytest.approx(0.01)
    assert price.cost(200_000, 0) == pytest.approx(0.1)


@pytest.mark.parametrize("text", ["x", "x=1", "x=-1/2", "x=nan/1", "=1/2", "x=1/inf"])
def test_a_malformed_price_is_refused(monkeypatch, text):
    monkeypatch.setenv("PEIRCE_PRICES", text)
    with pytest.raises(UsageError, match="PEIRCE_PRICES"):
        has_price("x")
