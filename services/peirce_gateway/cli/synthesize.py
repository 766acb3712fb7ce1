"""The command of the synthesize job."""

from typing import Any

import click

from peirce_gateway.cli import cli
from peirce_gateway.cli.running import job_options, run_job


@cli.command()
@click.argument("topic")
@click.argument("sources", nargs=-1, metavar="[SOURCE...]")
@click.option("--theses", metavar="FILE", help="Theses that you already have. Every row is used.")
@click.option("--manifest", metavar="FILE", help="Override sources' type, year or quality.")
@job_options
def synthesize(
    topic: str, sources: tuple[str, ...], theses: str | None, manifest: str | None, **flags: Any
) -> None:
    """Reduce sources that disagree to a few principles.

    A SOURCE is a file or a folder. A FILE is CSV, TSV, XLSX, JSON or JSON Lines.

    \b
    --theses needs the columns    source, topic, claim_type, claim, confidence
             and may have         id, source_type, year, context, quality, page
    --manifest needs              source (a file's name, a record's key or a DOI)
             and any of           source_type, year, quality
    """
    run_job(
        "synthesize",
        lambda client, options: client.synthesize(
            topic, sources, theses=theses, manifest=manifest, **options
        ),
        flags,
    )
