"""Commands that answer other programs: HTTP with the web page, and MCP."""

import asyncio
import contextlib
import json
from collections.abc import Callable
from typing import Any, TypeVar

import click

from peirce_gateway.cli import cli

F = TypeVar("F", bound=Callable[..., Any])


def _address_options(command: F) -> F:
    for option in (
        click.option("--json", "as_json", is_flag=True, help="When ready, print the URL as JSON."),
        click.option(
            "--port",
            type=click.IntRange(0, 65535),
            default=8000,
            envvar="PEIRCE_PORT",
            show_default=True,
            help="0 picks a free one.",
        ),
        click.option(
            "--host",
            default="127.0.0.1",
            envvar="PEIRCE_HOST",
            show_default=True,
            help="Any address but loopback needs PEIRCE_TOKENS.",
        ),
    ):
        command = option(command)
    return command


@cli.command()
@_address_options
def serve(host: str, port: int, as_json: bool) -> None:
    """Serve the web page, the HTTP API and MCP."""
    _listen(host, port, as_json, only_mcp=False)


@cli.command()
@click.option(
    "--transport",
    type=click.Choice(["stdio", "streamable-http"]),
    default="stdio",
    show_default=True,
)
@click.option("--http", is_flag=True, help="Short for --transport streamable-http.")
@_address_options
def mcp(transport: str, http: bool, host: str, port: int, as_json: bool) -> None:
    """Serve MCP tools to an assistant."""
    if http or transport != "stdio":
        _listen(host, port, as_json, only_mcp=True)
        return
    from peirce import connect
    from peirce_gateway.mcp.server import create_server

    async def main() -> None:
        async with connect() as client:
            await create_server(client, remote=False).run_stdio_async()

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(main())


def _listen(host: str, port: int, as_json: bool, *, only_mcp: bool) -> None:
    from peirce_gateway.http.policy import policy_for

    policy = policy_for(host)

    from peirce import connect
    from peirce_gateway.http.app import MCP_PATH, create_app
    from peirce_gateway.http.server import Server, bind, url_of

    listener = bind(host, port)
    url = url_of(listener) + (MCP_PATH if only_mcp else "")

    def ready() -> None:
        if as_json:
            click.echo(json.dumps({"url": url}))
        click.echo(f"Peirce is at {url} (Ctrl-C stops it).", err=True)

    async def main() -> None:
        async with connect() as client:
            await Server(create_app(client, policy, only_mcp=only_mcp), ready).serve([listener])

    with listener, contextlib.suppress(KeyboardInterrupt):
        asyncio.run(main())
