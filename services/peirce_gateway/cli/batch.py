"""`peirce batch`."""

import sys
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from peirce_contracts.errors import UsageError
from peirce_gateway.cli import cli
from peirce_gateway.cli.shared import connected, json_option, set_option

if TYPE_CHECKING:
    from peirce import Client


@cli.command()
@click.argument("jobs", type=click.File("rb"), metavar="JOBS.jsonl")
@click.option("--model", metavar="MODEL", help="For lines that name none.")
@click.option("--search", metavar="ENGINES", help="For lines that name none.")
@click.option("--budget", type=float, metavar="USD", help="For each line that names none.")
@click.option("--at-once", type=click.IntRange(1), default=4, help="Jobs in flight.")
@click.option("-o", "--output", type=click.File("w", "utf-8"), default="-", help="Write to FILE.")
@set_option
@json_option
def batch(jobs: BinaryIO, at_once: int, output: Any, as_json: bool, **defaults: Any) -> None:
    """Run a job for each line, and print one JSON result a line, in the same order."""
    from peirce_gateway.reports.text import printable
    from peirce_sources.contents import UnreadableError
    from peirce_sources.decoding import decode

    try:
        lines = decode(jobs.read()).split("\n")
    except UnreadableError:
        raise UsageError(f"{jobs.name} is not a text file of JSON Lines.") from None
    if not any(line.strip() for line in lines):
        raise UsageError(f"{jobs.name} holds no jobs.")

    async def work(client: "Client") -> bool:
        completed = True
        async for result in client.batch(lines, at_once, **defaults):
            click.echo(result.model_dump_json(), file=output)
            completed &= result.status == "completed"
            if result.error:
                click.echo(f"peirce: {printable(result.error.message)}", err=True)
        return completed

    sys.exit(0 if connected(work) else 1)
