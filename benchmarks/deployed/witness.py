"""Runs a real service, noting each call that it begins in the file named by CALLS_FILE."""

import os
import sys
import time

from peirce_contracts.calls import Reply
from peirce_runtime.config import config
from peirce_runtime.hosting.lifecycle import serve
from peirce_runtime.installed import installed_services
from peirce_runtime.requests import Context, Request

CALLS = os.open(os.environ["CALLS_FILE"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)


async def witnessed(request: Request, context: Context) -> Reply:
    os.write(CALLS, f"{request.digest()} {time.time()}\n".encode())
    return await request.perform(context)


if __name__ == "__main__":
    name, _, port = sys.argv[1:]
    (service,) = installed_services(name)
    serve(service, *(config().server_urls or ("", "")), "127.0.0.1", int(port), witnessed)
