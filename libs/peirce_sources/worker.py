"""The process in which slow parsers run: files come in on stdin, and records go out on stdout."""

import contextlib
import faulthandler
import json
import logging
import os
import sys
import warnings

from peirce_sources.limits import MAX_WORKER_BYTES
from peirce_sources.reading import read_bytes


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A parser that prints must not corrupt the replies.
    logging.disable()
    warnings.simplefilter("ignore")
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_WORKER_BYTES, MAX_WORKER_BYTES))
    while line := sys.stdin.buffer.readline():
        name, size, timeout = json.loads(line)
        data = sys.stdin.buffer.read(size)
        # Ends a stuck parser even when the parent was killed, and so cannot.
        faulthandler.dump_traceback_later(timeout + 5, exit=True)
        replies.write(read_bytes(data, name).model_dump_json().encode() + b"\n")
        replies.flush()
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
