"""`peirce doctor`."""

import asyncio
import json
import sys
from dataclasses import asdict

import click

from peirce_gateway.cli import cli
from peirce_gateway.cli.shared import json_option


@cli.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check this machine's set-up. It downloads nothing and calls no model."""
    from peirce_gateway.checkup import checkup
    from peirce_gateway.reports.text import line

    checks = asyncio.run(checkup())
    healthy = all(check.status != "problem" for check in checks)
    if as_json:
        click.echo(json.dumps({"ok": healthy, "checks": list(map(asdict, checks))}, indent=2))
    else:
        colours = {"ok": "green", "note": "yellow", "problem": "red"}
        for check in checks:
            status = click.style(f"{check.status:<8}", fg=colours[check.status])
            click.echo(f"{status}{check.name:<12}{line(check.detail)}")
    sys.exit(0 if healthy else 1)
