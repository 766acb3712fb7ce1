"""Child processes that can be restarted, and that never outlive their parent."""

import contextlib
import ctypes
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from peirce_contracts.errors import PeirceError

LOOPBACK = "127.0.0.1"
_PR_SET_PDEATHSIG = 1
# Linux signals a child when the thread that started it ends, so one lasting thread starts all.
_starter = ThreadPoolExecutor(1, thread_name_prefix="peirce-starter")
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
_given_ports: set[int] = set()


class Process:
    """A child process that writes to `log`, with `env` laid over this one's environment."""

    def __init__(
        self, name: str, command: Sequence[str], log: Path, env: Mapping[str, str] | None = None
    ) -> None:
        self.name = name
        self.log = log
        self._command = command
        self._env = env or {}
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def start(self) -> None:
        if self.running:
            return
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            # A session of its own: Ctrl-C reaches the parent alone, which stops children in order.
            self._child = _starter.submit(
                lambda: subprocess.Popen(
                    self._command,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env={**os.environ, **self._env},
                    start_new_session=True,
                    preexec_fn=_end_with_parent if _prctl else None,
                )
            ).result()

    def wait_until(self, ready: Callable[[], bool], seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while not ready():
            if not self.running or time.monotonic() > deadline:
                tail = "\n".join(self.log.read_text(errors="replace").splitlines()[-3:])
                raise PeirceError(f"{self.name} did not start. {self.log} ends:\n{tail[-900:]}")
            time.sleep(0.05)

    def terminate(self) -> None:
        if self._child:
            self._child.terminate()

    def kill(self) -> None:
        if self._child:
            self._child.kill()
            self._child.wait()

    def wait(self, seconds: float) -> None:
        if self._child:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(seconds)


def stop(processes: Iterable[Process], seconds: float = 10) -> None:
    """Ask all of them to end, and kill those that have not after `seconds`."""
    processes = list(processes)
    deadline = time.monotonic() + seconds
    for process in processes:
        process.terminate()
    for process in processes:
        process.wait(max(0, deadline - time.monotonic()))
        process.kill()


def free_port(preferred: int = 0) -> int:
    while True:
        with socket.socket() as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            with contextlib.suppress(OSError):
                probe.bind((LOOPBACK, preferred))
            port: int = probe.getsockname()[1]
        if port and (port == preferred or port not in _given_ports):
            _given_ports.add(port)
            return port
        if not port and not preferred:
            raise PeirceError(f"No port is free on {LOOPBACK}.")
        preferred = 0


def listening(port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_connection((LOOPBACK, port), timeout=1):
        return True
    return False


def _end_with_parent() -> None:
    if _prctl:
        _prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
