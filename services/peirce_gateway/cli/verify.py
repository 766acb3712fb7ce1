"""The commands of the verify job."""

from pathlib import Path
from typing import Any

import click

from peirce_gateway.cli import cli
from peirce_gateway.cli.running import (
    connected,
    job_options,
    json_option,
    output_option,
    present,
    run_job,
)


@cli.command()
@click.argument("hypothesis")
@click.argument("sources", nargs=-1, metavar="[SOURCE...]")
@job_options
def verify(hypothesis: str, sources: tuple[str, ...], **flags: Any) -> None:
    """Count the studies for and against a hypothesis.

    HYPOTHESIS is a statement, such as "Aspirin prevents stroke". A SOURCE is a file or a folder.
    With -o, .csv is the evidence table, and .graphml and .graph.json are the evidence graph.
    """
    run_job("verify", lambda client, options: client.verify(hypothesis, sources, **options), flags)


@cli.command()
@click.argument("run")
@click.argument("source_id", required=False)
@click.option("--edge", metavar="EDGE_ID", help="Correct an edge between two studies instead.")
@click.option("--stance", metavar="STANCE", help="supports, refutes or neutral.")
@click.option("--undo", is_flag=True, help="Go back to the engine's judgement.")
@click.option("--reason", required=True, help="Why. It is logged with your name.")
@output_option
@json_option
def correct(
    run: str, source_id: str | None, outputs: tuple[Path, ...], as_json: bool, **change: Any
) -> None:
    """Override a judgement, and bring the verdict up to date.

    SOURCE_ID may be the start of the id, or the source's key.
    """
    present(connected(lambda client: client.correct(run, source_id, **change)), as_json, outputs)
