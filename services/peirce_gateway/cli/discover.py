"""The commands of the discover job."""

from pathlib import Path
from typing import Any

import click

from peirce_contracts.errors import UsageError
from peirce_gateway.cli import cli
from peirce_gateway.cli.running import (
    connected,
    job_options,
    json_option,
    output_option,
    present,
    run_job,
)

DOCUMENTS = (".pdf", ".docx", ".html", ".htm", ".nxml", ".xml")
MOST_BACKGROUND_BYTES = 50 * 2**20

file_option = click.option(
    "--own-file",
    "files",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Hypotheses of your own, as the JSON that integrate takes.",
)


@cli.command()
@click.argument("question")
@click.argument("sources", nargs=-1, metavar="[SOURCE...]")
@click.option("--background", metavar="FILE", help="What is known and has been tried.")
@click.option("--hypotheses", type=int, metavar="N", help="How many to write (5).")
@click.option("--refine", type=int, metavar="N", help="Rewrite borderline ones, 0 to 3 times (0).")
@click.option("--own", multiple=True, metavar="TEXT", help="A hypothesis of your own, to test too.")
@file_option
@click.option(
    "--requirement",
    "requirements",
    multiple=True,
    metavar="TEXT",
    help="What an answer must achieve. These replace the ones read from the question.",
)
@job_options
def discover(question: str, sources: tuple[str, ...], background: str | None, **flags: Any) -> None:
    """Turn a question into ranked hypotheses and a research programme.

    A SOURCE is a file or a folder. With the local engine the hypotheses are leads: findings quoted
    from the sources. A language model writes its own, and can work without sources.
    """
    given = {name: flags[name] for name in ("hypotheses", "refine", "requirements")}
    given["background"] = None if background is None else _background(background)
    given["own_hypotheses"] = [*flags["own"], *flags["files"]]
    run_job(
        "discover",
        lambda client, options: client.discover(question, sources, **given, **options),
        flags,
    )


@cli.command()
@click.argument("run")
@click.argument("hypotheses", nargs=-1, metavar="[HYPOTHESIS...]")
@file_option
@click.option(
    "--requirement", "wanted", multiple=True, metavar="TEXT", help="One more thing to cover."
)
@output_option
@json_option
def propose(run: str, outputs: tuple[Path, ...], as_json: bool, **own: Any) -> None:
    """Add your own hypotheses or requirements to a discover run."""
    from peirce_gateway.reports.formats import check_output

    for path in outputs:
        check_output("discover", path)
    given = [*own["hypotheses"], *own["files"]]
    result = connected(lambda client: client.propose(run, given, requirements=own["wanted"]))
    present(result, as_json, outputs)


def _background(name: str) -> str:
    from peirce_sources.contents import UnreadableError
    from peirce_sources.decoding import decode
    from peirce_sources.reading import read_bytes

    try:
        with click.open_file(name, "rb") as file:
            data = file.read(MOST_BACKGROUND_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        shown = name if len(name) <= 80 else f"{name[:79]}…"
        raise UsageError(f"Can't read the background file {shown!r}: {cause}.") from None
    if not data.strip() or len(data) > MOST_BACKGROUND_BYTES:
        raise UsageError(
            f"The background file {name!r} is {'too large' if data.strip() else 'empty'}."
        )
    if name.lower().endswith(DOCUMENTS) or data.startswith((b"%PDF", b"PK\3\4")):
        records = read_bytes(data, Path(name).name).records
        documents = [record.document for record in records if record.document]
        if not documents:
            cause = (records and records[0].error) or "it holds no text"
            raise UsageError(f"Can't read the background file {name!r}: {cause}.")
        return "\n\n".join(d.passage(f) for d in documents for f in d.fragments if f.is_evidence)
    try:
        return decode(data)
    except UnreadableError as error:
        raise UsageError(f"Can't read the background file {name!r}: {error}.") from None
