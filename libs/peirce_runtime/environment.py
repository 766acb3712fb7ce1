"""Settings of the process, as opposed to those of a run."""

import math
import os

from peirce_contracts.errors import UsageError


def number(name: str, default: float) -> float:
    text = os.environ.get(name)
    if not text:
        return default
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise UsageError(f"{name} must be a number above zero, not {text!r}.")
    return value


def server_urls() -> tuple[str, str] | None:
    """The NATS and MongoDB URLs of a deployment, or None to run embedded."""
    nats, mongo = os.environ.get("PEIRCE_NATS_URL"), os.environ.get("PEIRCE_MONGO_URL")
    if nats and mongo:
        return nats, mongo
    if nats or mongo:
        raise UsageError(
            "Only one of PEIRCE_NATS_URL and PEIRCE_MONGO_URL is set. Set both to use deployed "
            "services, or neither to run embedded."
        )
    return None
