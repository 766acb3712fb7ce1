"""The commands that start a job. Each one's flags have the names of the client's arguments."""

from typing import TYPE_CHECKING, Any

import click

from peirce_gateway.cli import cli
from peirce_gateway.cli.shared import own_file_option, starts_job

if TYPE_CHECKING:
    from peirce import Client
    from peirce_contracts.results.runs import RunResult

sources_argument = click.argument("sources", nargs=-1, metavar="[SOURCE...]")


@cli.command()
@click.argument("hypothesis")
@sources_argument
@starts_job
async def verify(client: "Client", **given: Any) -> "RunResult":
    """Count the studies for and against a hypothesis.

    HYPOTHESIS is a statement, such as "Aspirin prevents stroke". A SOURCE is a file or a folder.
    With -o, .csv is the evidence table, and .graphml and .graph.json are the evidence graph.
    """
    return await client.verify(**given)


@cli.command()
@click.argument("question")
@sources_argument
@click.option("--background", metavar="FILE", help="What is known and has been tried.")
@click.option("--hypotheses", type=int, metavar="N", help="How many to write (5).")
@click.option("--refine", type=int, metavar="N", help="Rewrite borderline ones, 0 to 3 times (0).")
@click.option("--own", multiple=True, metavar="TEXT", help="A hypothesis of your own, to test too.")
@own_file_option
@click.option(
    "--requirement",
    "requirements",
    multiple=True,
    metavar="TEXT",
    help="What an answer must achieve. These replace the ones read from the question.",
)
@starts_job
async def discover(client: "Client", background: str | None, **given: Any) -> "RunResult":
    """Turn a question into ranked hypotheses and a research programme.

    A SOURCE is a file or a folder. With the local engine the hypotheses are leads: findings quoted
    from the sources. A language model writes its own, and can work without sources.
    """
    from peirce_gateway.background import read_background

    known = None if background is None else read_background(background)
    own = [*given.pop("own"), *given.pop("files")]
    return await client.discover(background=known, own_hypotheses=own, **given)


@cli.command()
@click.argument("hypotheses", metavar="HYPOTHESES.json")
@click.option("--question", metavar="TEXT", help="What they should answer. Replaces the file's.")
@starts_job
async def integrate(client: "Client", **given: Any) -> "RunResult":
    """Compose your own hypotheses into a research programme.

    It finds clusters, theories, dependencies, an order of work, and what the question asks that
    no hypothesis answers. The file holds a list of hypotheses, each with at least an `id` and a
    `statement`.
    """
    return await client.integrate(**given)


@cli.command()
@click.argument("topic")
@sources_argument
@click.option("--theses", metavar="FILE", help="Theses that you already have. Every row is used.")
@click.option("--manifest", metavar="FILE", help="Override sources' type, year or quality.")
@starts_job
async def synthesize(client: "Client", **given: Any) -> "RunResult":
    """Reduce sources that disagree to a few principles.

    A SOURCE is a file or a folder. A FILE is CSV, TSV, XLSX, JSON or JSON Lines.

    \b
    --theses needs the columns    source, topic, claim_type, claim, confidence
             and may have         id, source_type, year, context, quality, page
    --manifest needs              source (a file's name, a record's key or a DOI)
             and any of           source_type, year, quality
    """
    return await client.synthesize(**given)
