"""`peirce sources`."""

import sys
from pathlib import Path

import click

from peirce_contracts.errors import UsageError
from peirce_gateway.cli import cli
from peirce_gateway.cli.shared import connected, json_option, output_option


@cli.command()
@click.argument("paths", metavar="SOURCE...", nargs=-1, required=True)
@output_option
@json_option
def sources(paths: tuple[str, ...], outputs: tuple[Path, ...], as_json: bool) -> None:
    """Show what would be read from files and folders. It starts no run.

    With -o, the papers are written without duplicates or retractions as .ris or .bib, or every row
    as .csv or .json.
    """
    from peirce_gateway.reports import formats, listings
    from peirce_gateway.reports.text import line

    for path in outputs:
        formats.check_output("sources", path)
        if any(path.resolve() == Path(given).expanduser().resolve() for given in paths):
            raise UsageError(f"Can't write {path}: it is one of the sources.")
    found = connected(lambda client: client.sources(paths, _progress))
    if as_json:
        click.echo(found.model_dump_json(indent=2))
    else:
        click.echo(listings.sources(found.sources))
    failed = [row for row in found.sources if row.status == "failed"]
    if len(failed) == len(found.sources):
        causes = "; ".join(f"{row.key}: {row.reason}" for row in failed[:5])
        raise UsageError(f"No source could be read. {causes}")
    for row in failed if as_json else ():
        click.echo(line(f"warning: Could not read {row.key}: {row.reason}"), err=True)
    for path in outputs:
        formats.write(found, path)
        click.echo(f"Wrote {path}", err=True)


def _progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        text = f"Reading files: {done:,} of {total:,}" if done < total else ""
        click.echo(f"\r\x1b[K{text}", err=True, nl=False)
