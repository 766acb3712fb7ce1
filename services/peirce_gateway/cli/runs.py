"""Commands that list, show and steer runs."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from peirce_gateway.cli import cli
from peirce_gateway.cli.running import connected, json_option, output_option, present

if TYPE_CHECKING:
    from peirce import Client


@cli.command()
@click.option("--limit", type=click.IntRange(1), help="List only the newest N.")
@json_option
def runs(limit: int | None, as_json: bool) -> None:
    """List runs, the newest first."""
    from pydantic_core import to_json

    from peirce_gateway.reports import listings, terminal

    found = connected(lambda client: client.runs(limit))
    if as_json:
        click.echo(to_json({"runs": found}, indent=2).decode())
    else:
        terminal.show(listings.runs(found))


@cli.command()
@click.argument("run")
@click.option("--at", type=int, metavar="SEQ", help="Show the run as it stood at this event.")
@output_option
@json_option
def show(run: str, at: int | None, outputs: tuple[Path, ...], as_json: bool) -> None:
    """Show a run's result, from the log alone."""
    present(connected(lambda client: client.show(run, at)), as_json, outputs, judged=False)


@cli.command()
@click.argument("run")
@click.option("--follow", is_flag=True, help="Go on until the run stops.")
@click.option("--after", type=click.IntRange(0), default=0, metavar="SEQ", help="Start past SEQ.")
@json_option
def events(run: str, follow: bool, after: int, as_json: bool) -> None:
    """Print a run's events."""
    from peirce_gateway.reports import listings

    async def print_events(client: "Client") -> None:
        async for envelope in client.events(run, after, follow):
            click.echo(
                envelope.model_dump_json(exclude_unset=True)
                if as_json
                else listings.event(envelope)
            )

    connected(print_events)


@cli.command()
@click.argument("run")
@output_option
@json_option
def resume(run: str, outputs: tuple[Path, ...], as_json: bool) -> None:
    """Finish a run that was interrupted, failed or was cancelled."""
    present(connected(lambda client: client.resume(run)), as_json, outputs)


@cli.command()
@click.argument("run")
@json_option
def cancel(run: str, as_json: bool) -> None:
    """Stop a run. What it has found so far stays."""
    result = connected(lambda client: client.cancel(run))
    click.echo(
        result.model_dump_json(indent=2) if as_json else f"{result.run_id} is {result.status}."
    )


@cli.command()
@click.argument("run")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@output_option
@json_option
def add(run: str, sources: tuple[str, ...], outputs: tuple[Path, ...], as_json: bool) -> None:
    """Give a run more sources, and bring its result up to date."""
    present(connected(lambda client: client.add(run, sources)), as_json, outputs)
