"""Commands that list and show runs, and those that change one."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from peirce_gateway.cli import cli, shared
from peirce_gateway.cli.shared import connected, gives_result, json_option, set_option

if TYPE_CHECKING:
    from peirce import Client
    from peirce_contracts.results.runs import RunResult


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
@shared.output_option
@json_option
def show(run: str, at: int | None, outputs: tuple[Path, ...], as_json: bool) -> None:
    """Show a run's result, from the log alone."""
    shared.present(connected(lambda client: client.show(run, at)), as_json, outputs, judged=False)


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
            if as_json:
                click.echo(envelope.model_dump_json(exclude_unset=True))
            else:
                click.echo(listings.event(envelope))

    connected(print_events)


@cli.command()
@click.argument("run")
@gives_result
async def resume(client: "Client", run: str) -> "RunResult":
    """Finish a run that was interrupted, failed or was cancelled."""
    return await client.resume(run)


@cli.command()
@click.argument("run")
@json_option
def cancel(run: str, as_json: bool) -> None:
    """Stop a run. What it has found so far stays."""
    result = connected(lambda client: client.cancel(run))
    text = f"{result.run_id} is {result.status}."
    click.echo(result.model_dump_json(indent=2) if as_json else text)


@cli.command()
@click.argument("run")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@gives_result
async def add(client: "Client", run: str, sources: tuple[str, ...]) -> "RunResult":
    """Give a run more sources, and bring its result up to date."""
    return await client.add(run, sources)


@cli.command()
@click.argument("run")
@click.argument("source_id", required=False)
@click.option("--edge", metavar="EDGE_ID", help="Correct an edge between two studies instead.")
@click.option("--stance", metavar="STANCE", help="supports, refutes or neutral.")
@click.option("--quote", metavar="TEXT", help="The source's own words, in place of the judge's.")
@click.option("--undo", is_flag=True, help="Go back to the engine's judgement.")
@click.option("--reason", required=True, help="Why. It is logged with your name.")
@gives_result
async def correct(client: "Client", **given: Any) -> "RunResult":
    """Override a judgement, and bring the verdict up to date.

    SOURCE_ID may be the start of the id, or the source's key, DOI or PMID.
    """
    return await client.correct(**given)


@cli.command()
@click.argument("run")
@click.argument("decisions", metavar="DECISIONS.csv")
@click.option("--reason", help="Why, for the rows that don't say.")
@functools.partial(gives_result, job="verify")
async def review(client: "Client", **given: Any) -> "RunResult":
    """Make many corrections at once, and include or exclude sources.

    DECISIONS.csv is the table from `-o evidence.csv` with its stance, quote or included cells
    edited, or an export of ASReview or Rayyan. `undo` under stance or included withdraws that
    decision.
    """
    return await client.review(**given)


@cli.command()
@click.argument("run")
@click.argument("source_ids", nargs=-1, required=True, metavar="SOURCE_ID SOURCE_ID...")
@click.option("--undo", is_flag=True, help="Withdraw the link.")
@click.option("--reason", help="Why. It is logged with your name.")
@functools.partial(gives_result, job="verify")
async def link(client: "Client", **given: Any) -> "RunResult":
    """Say that these reports are one study, so that it votes once.

    SOURCE_ID may be the start of the id, or the source's key, DOI or PMID.
    """
    return await client.link(**given)


@cli.command()
@click.argument("run")
@click.argument("hypotheses", nargs=-1, metavar="[HYPOTHESIS...]")
@shared.own_file_option
@click.option("--requirement", multiple=True, metavar="TEXT", help="One more thing to cover.")
@functools.partial(gives_result, job="discover")
async def propose(client: "Client", run: str, **given: Any) -> "RunResult":
    """Add your own hypotheses or requirements to a discover run."""
    own = [*given["hypotheses"], *given["files"]]
    return await client.propose(run, own, requirements=given["requirement"])


@cli.command()
@click.argument("run")
@set_option
@click.option(
    "--without", multiple=True, metavar="SOURCE_ID", help="An id, key, DOI or PMID to leave out."
)
@gives_result
async def fork(client: "Client", **given: Any) -> "RunResult":
    """Ask "what if": run again with other settings, reusing every unchanged call."""
    return await client.fork(**given)
