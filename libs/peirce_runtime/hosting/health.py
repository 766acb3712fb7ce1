"""A service's /healthz, /readyz and /metrics.

They are answered on the service's own event loop, so a loop that is stuck fails its probes.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from http import HTTPStatus

from peirce_contracts.errors import UsageError
from peirce_runtime.hosting.host import Host


class Probes:
    """Answers the probes over HTTP. `host` is None while the service waits for its servers."""

    host: Host | None = None

    async def answer(self, path: str) -> tuple[HTTPStatus, str]:
        if path == "/metrics":
            from prometheus_client import generate_latest

            return HTTPStatus.OK, generate_latest().decode()
        if path == "/healthz":
            problems = [] if self.host is None or self.host.alive else ["it must be restarted"]
        elif path == "/readyz":
            problems = await self.host.problems() if self.host else ["it waits for its servers"]
        else:
            return HTTPStatus.NOT_FOUND, "There are /healthz, /readyz and /metrics.\n"
        if problems:
            return HTTPStatus.SERVICE_UNAVAILABLE, f"not ok: {'; '.join(problems)}\n"
        return HTTPStatus.OK, "ok\n"

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with (
            contextlib.closing(writer),
            contextlib.suppress(OSError, EOFError, IndexError, asyncio.LimitOverrunError),
        ):
            async with asyncio.timeout(15):
                target = (await reader.readuntil(b"\r\n\r\n")).split()[1]
                status, text = await self.answer(target.partition(b"?")[0].decode("latin-1"))
                body = text.encode()
                writer.write(
                    f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Length: {len(body)}\r\n"
                    "Content-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
                    "Connection: close\r\n\r\n".encode()
                    + body
                )
                await writer.drain()

    @contextlib.asynccontextmanager
    async def listening(self, address: str, port: int) -> AsyncIterator[None]:
        try:
            server = await asyncio.start_server(self._serve, address, port)
        except OSError as error:
            raise UsageError(f"{address}:{port} can't be listened on: {error.strerror}.") from error
        with contextlib.closing(server):
            yield
