"""Reads files in worker processes, so that they run in parallel and a hang costs one file.

Workers are plain subprocesses. `multiprocessing` would import the caller's script again.
"""

import asyncio
import atexit
import contextlib
import json
import os
import subprocess
import sys
import threading

from peirce_runtime.config import config
from peirce_sources.contents import FileContents
from peirce_sources.reading import is_quick, read_bytes

_IDLE_SECONDS = 30


class _Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "peirce_sources.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={
                **os.environ,
                "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
                "OPENBLAS_NUM_THREADS": "1",
            },
            start_new_session=True,  # Ctrl-C is for the parent to handle.
        )
        self.retirement: threading.Timer | None = None

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def read(self, data: bytes, name: str, timeout: float) -> FileContents | None:
        """What the worker read, or None if its process ended before it answered."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            requests.write(json.dumps([name, len(data), timeout]).encode() + b"\n")
            requests.write(data)
            requests.flush()
            return FileContents.model_validate_json(replies.readline())
        except (OSError, ValueError):
            return None

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()


_idle: list[_Worker] = []
_lock = threading.Lock()


async def read_isolated(data: bytes, name: str, timeout: float | None = None) -> FileContents:
    """Like `read_bytes`, off the event loop and within a time limit.

    Each call in flight has a worker of its own, so the caller limits how many run at once.
    """
    if await asyncio.to_thread(is_quick, data, name):
        return await asyncio.to_thread(read_bytes, data, name)
    timeout = timeout or min(config().PEIRCE_READ_TIMEOUT, 86_400)
    worker, contents = _take(), None
    try:
        async with asyncio.timeout(timeout):
            contents = await asyncio.to_thread(worker.read, data, name, timeout)
    except TimeoutError:
        reason = f"reading timed out after {timeout:g} s; PEIRCE_READ_TIMEOUT allows longer"
        return FileContents.unreadable(name, reason)
    finally:
        if contents is None:
            worker.stop()
        else:
            _keep(worker)
    return contents or FileContents.unreadable(name, "the parser crashed or ran out of memory")


def _take() -> _Worker:
    with _lock:
        while _idle:
            worker = _idle.pop()
            if worker.retirement:
                worker.retirement.cancel()
            if worker.alive:
                return worker
            worker.stop()
    return _Worker()


def _keep(worker: _Worker) -> None:
    worker.retirement = threading.Timer(_IDLE_SECONDS, _retire, [worker])
    worker.retirement.daemon = True
    with _lock:
        _idle.append(worker)
    worker.retirement.start()


def _retire(worker: _Worker) -> None:
    with _lock:
        if worker in _idle:
            _idle.remove(worker)
            worker.stop()


@atexit.register
def stop_idle_workers() -> None:
    for worker in list(_idle):
        _retire(worker)
