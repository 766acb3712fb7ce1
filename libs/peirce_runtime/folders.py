"""Where Peirce keeps things on this machine."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The embedded log and the signing key."""
    return Path(os.environ.get("PEIRCE_HOME") or platformdirs.user_data_dir("peirce")).expanduser()


def cache() -> Path:
    """Models and servers. It never holds users' text, and is safe to delete."""
    chosen = os.environ.get("PEIRCE_CACHE") or platformdirs.user_cache_dir("peirce")
    return Path(chosen).expanduser()
