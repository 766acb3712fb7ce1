"""Which engine a model's name stands for."""

import re

from peirce_contracts.errors import UsageError
from peirce_contracts.settings.base import engine_of
from peirce_models.prices import price_of
from peirce_runtime.config import config

DEFAULT_CLAUDE = "claude-sonnet-5-6"


def choose_model(explicit: str | None) -> str:
    """The user's choice, else PEIRCE_MODEL, else Claude if there is a key, else `local`."""
    model = (explicit or "").strip() or config().PEIRCE_MODEL
    if not model:
        return DEFAULT_CLAUDE if claude_key() else "local"
    if model == "claude":
        return DEFAULT_CLAUDE
    check_model(model)
    return model


def check_model(model: str) -> None:
    claude = re.fullmatch(r"claude-[\w.@:-]+", model, flags=re.ASCII)
    if model == "local" or claude or (re.fullmatch(r"openai:\S.*", model) and model.isprintable()):
        return
    raise UsageError(
        f"No engine runs the model {model!r}. Use local, a Claude model such as {DEFAULT_CLAUDE}, "
        "or openai:NAME for a model on Ollama, llama.cpp or vLLM."
    )


def has_price(model: str) -> bool:
    return price_of(model) is not None


def missing_setting(model: str) -> str | None:
    """What this process lacks to call `model`, as advice for the user."""
    check_model(model)
    engine = engine_of(model)
    if engine == "claude" and not claude_key():
        return f"{model} needs a key. Set ANTHROPIC_API_KEY, or use --model local."
    if engine == "openai" and not openai_server()[0]:
        return (
            f"{model} needs the address of its server. Set PEIRCE_OPENAI_BASE_URL or "
            "OPENAI_BASE_URL, such as http://127.0.0.1:11434/v1 for Ollama."
        )
    return None


def claude_key() -> str:
    return config().ANTHROPIC_API_KEY.get_secret_value()


def openai_server() -> tuple[str, str]:
    """The base URL and its key. OPENAI_API_KEY goes only to the server at OPENAI_BASE_URL."""
    chosen = config()
    own_key = chosen.PEIRCE_OPENAI_API_KEY
    key = own_key if chosen.PEIRCE_OPENAI_BASE_URL else own_key or chosen.OPENAI_API_KEY
    return chosen.PEIRCE_OPENAI_BASE_URL or chosen.OPENAI_BASE_URL, key.get_secret_value()
