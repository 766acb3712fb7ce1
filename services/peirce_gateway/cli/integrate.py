"""`peirce integrate`."""

from typing import Any

import click

from peirce_gateway.cli import cli
from peirce_gateway.cli.running import job_options, run_job


@cli.command()
@click.argument("hypotheses", metavar="HYPOTHESES.json")
@click.option("--question", metavar="TEXT", help="What they should answer. Replaces the file's.")
@job_options
def integrate(hypotheses: str, question: str | None, **flags: Any) -> None:
    """Compose your own hypotheses into a research programme.

    It finds clusters, theories, dependencies, an order of work, and what the question asks that
    no hypothesis answers. The file holds a list of hypotheses, each with at least an `id` and a
    `statement`.
    """
    run_job(
        "integrate", lambda client, given: client.integrate(hypotheses, question, **given), flags
    )
