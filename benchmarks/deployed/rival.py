"""Installs LangGraph apart from Peirce, and has it do timed rounds."""

import contextlib
import hashlib
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from peirce_runtime.config import config

HERE = Path(__file__).parent
Round = Callable[[str, int, int], tuple[float, float]]


def python() -> Path:
    requirements = HERE.parent / "requirements.txt"
    name = hashlib.sha256(requirements.read_bytes()).hexdigest()[:12]
    folder = config().cache / "benchmarks" / name
    if not (folder / "ready").exists():
        print(f"Installing {requirements.name} into {folder}", file=sys.stderr)
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--clear", "-p", sys.executable, folder], check=True)
        subprocess.run([*uv, "pip", "install", "-p", folder, "-r", requirements], check=True)
        (folder / "ready").touch()
    return folder / "bin" / "python"


@contextlib.contextmanager
def langgraph(mongo_url: str) -> Iterator[Round]:
    """A function from a mode, runs and runs at once, to seconds and its own CPU seconds."""
    command = [str(python()), "-P", str(HERE / "langgraph_steps.py"), mongo_url]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:

        def timed(mode: str, runs: int, at_once: int) -> tuple[float, float]:
            assert child.stdin and child.stdout
            print(mode, runs, at_once, file=child.stdin, flush=True)
            seconds, cpu = child.stdout.readline().split()
            return float(seconds), float(cpu)

        yield timed
