"""Commands that run services and servers."""

import json
import signal
import threading
from typing import TYPE_CHECKING

import click

from peirce_contracts.errors import UsageError
from peirce_gateway.cli import cli
from peirce_gateway.cli.shared import json_option

if TYPE_CHECKING:
    from peirce_runtime.servers.supervisor import Supervisor


def deployment_urls() -> tuple[str, str]:
    from peirce_runtime.config import config

    urls = config().server_urls
    if urls is None:
        raise UsageError(
            "This command works on a deployment: set PEIRCE_NATS_URL and PEIRCE_MONGO_URL. "
            "`peirce up --only-servers` starts both servers and prints them."
        )
    return urls


@cli.command()
@click.argument("name")
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    envvar="PEIRCE_HEALTH_PORT",
    help="Answer /healthz, /readyz and /metrics on this port.",
)
@click.option(
    "--host", default="127.0.0.1", envvar="PEIRCE_HEALTH_HOST", help="The address of that port."
)
def service(name: str, port: int | None, host: str) -> None:
    """Run one replica of a service, until SIGTERM or Ctrl-C."""
    from peirce_runtime.hosting.lifecycle import serve
    from peirce_runtime.installed import installed_services

    (chosen,) = installed_services(name)
    serve(chosen, *deployment_urls(), host, port)


@cli.command()
@click.option("--only-servers", is_flag=True, help="Start NATS and MongoDB, and no service.")
@json_option
def up(only_servers: bool, as_json: bool) -> None:
    """Run NATS, MongoDB and every service on this machine, until SIGTERM or Ctrl-C.

    It needs no Docker and no root. Data and logs are kept under PEIRCE_HOME. If PEIRCE_NATS_URL
    and PEIRCE_MONGO_URL are set, the services use those servers.
    """
    from peirce_runtime.config import config
    from peirce_runtime.installed import service_names
    from peirce_runtime.servers.supervisor import supervised

    names = [] if only_servers else service_names()
    folder = config().home.absolute() / "servers"
    _interrupt_once()
    try:
        with supervised(
            folder, names, None if only_servers else config().server_urls, _say
        ) as running:
            click.echo(_as_json(running) if as_json else _as_text(running, str(folder)))
            while not threading.Event().wait(0.5):
                for process in running.revive():
                    _say(f"{process.name} had stopped, and is started again. See {process.log}.")
    except KeyboardInterrupt:
        _say("Stopped.")


def _interrupt_once() -> None:
    """A second signal must not cut short the stopping of the children."""
    signals = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signals.append(signal.SIGHUP)

    def interrupt(*_: object) -> None:
        for one in signals:
            signal.signal(one, signal.SIG_IGN)
        raise KeyboardInterrupt

    for one in signals:
        signal.signal(one, interrupt)


def _say(text: str) -> None:
    click.echo(text, err=True)


def _as_json(running: "Supervisor") -> str:
    return json.dumps(
        {
            "nats_url": running.nats_url,
            "mongo_url": running.mongo_url,
            "servers": {server.name: {"pid": server.pid} for server in running.servers},
            "services": {one.name: {"pid": one.pid, "url": one.url} for one in running.services},
        }
    )


def _as_text(running: "Supervisor", folder: str) -> str:
    names = ", ".join(process.name for process in (*running.servers, *running.services))
    lines = [f"Running {names}.", f"Data and logs are in {folder}. Ctrl-C stops everything."]
    if running.servers:
        lines += [
            "To use them, in another shell:\n",
            f"  export PEIRCE_NATS_URL={running.nats_url} PEIRCE_MONGO_URL={running.mongo_url}",
        ]
    return "\n".join(lines)
