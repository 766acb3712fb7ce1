"""Commands that explain, replay, export and import a run, and that withdraw a source."""

import asyncio
import sys

import click

from peirce_contracts.errors import UsageError
from peirce_gateway.cli import cli
from peirce_gateway.cli.shared import connected, json_option

signer_option = click.option(
    "--signer", metavar="PUBLIC_KEY", help="The key that must have signed the bundle."
)


@cli.command()
@click.argument("run")
@click.option("--at", type=int, metavar="SEQ", help="Explain the run as it stood at this event.")
@json_option
def explain(run: str, at: int | None, as_json: bool) -> None:
    """Walk from a run's conclusion to its rules, judgements, quotes and files."""
    from peirce_gateway.reports import audit

    found = connected(lambda client: client.explain(run, at))
    if as_json:
        click.echo(found.model_dump_json(indent=2))
    else:
        audit.explanation(found)


@cli.command()
@click.argument("run", metavar="RUN_OR_BUNDLE")
@click.option("--head", metavar="HASH", help="A hash that the chain must reach.")
@signer_option
@json_option
def replay(run: str, head: str | None, signer: str | None, as_json: bool) -> None:
    """Check a run's chain, and decide it again from its recordings. It makes no call."""
    from peirce._replaying import is_bundle, replay_bundle
    from peirce_gateway.reports import audit, terminal, text

    if is_bundle(run):
        found = asyncio.run(replay_bundle(run, head, signer))
    else:
        found = connected(lambda client: client.replay(run, head, signer))
    if as_json:
        click.echo(found.model_dump_json(indent=2))
    else:
        terminal.show(audit.replay(found))
    if found.differences:
        click.echo(f"peirce: {text.printable(found.differences[0].message)}", err=True)
        sys.exit(1)


@cli.command()
@click.argument("run")
@click.option("-o", "--output", required=True, metavar="BUNDLE.jsonl", help="Where to write it.")
@json_option
def export(run: str, output: str, as_json: bool) -> None:
    """Write a run as one signed file that replays anywhere."""
    from peirce_gateway.reports import audit

    info = connected(lambda client: client.export(run, output))
    click.echo(info.model_dump_json(indent=2) if as_json else audit.bundle("Exported", info))


@cli.command("import")
@click.argument("bundle", metavar="BUNDLE.jsonl")
@signer_option
@json_option
def import_bundle(bundle: str, signer: str | None, as_json: bool) -> None:
    """Check a bundle, and add its run to this log."""
    from peirce_gateway.reports import audit

    info = connected(lambda client: client.import_bundle(bundle, signer))
    click.echo(info.model_dump_json(indent=2) if as_json else audit.bundle("Imported", info))


@cli.command()
@click.argument("source_id")
@click.option("--reason", required=True, metavar="TEXT", help="Why, for the audit trail.")
@json_option
def retract(source_id: str, reason: str, as_json: bool) -> None:
    """Stop counting a source, in every run, now and later.

    SOURCE_ID may be the start of the id, or the source's DOI or PMID.
    """
    from peirce_gateway.reports import audit

    found = connected(lambda client: client.retract(source_id, reason))
    click.echo(found.model_dump_json(indent=2) if as_json else audit.receipt(found))


@cli.command()
@click.argument("source_id")
@click.option("--yes", is_flag=True, help="Confirm: an erasure can't be undone.")
@json_option
def erase(source_id: str, yes: bool, as_json: bool) -> None:
    """Delete a source's text and all that derives from it, in every run.

    SOURCE_ID may be the start of the id, or the source's DOI or PMID.
    """
    from peirce_gateway.reports import audit

    if not yes:
        raise UsageError("An erasure can't be undone, and bars the source for good. Add --yes.")
    found = connected(lambda client: client.erase(source_id))
    click.echo(found.model_dump_json(indent=2) if as_json else audit.receipt(found))
