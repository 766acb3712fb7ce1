"""The `peirce` command. Each module of this package holds a few of its commands."""

import importlib
import logging
import pkgutil
import sys
from contextlib import suppress

import click

from peirce_contracts.errors import PeirceError, UsageError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="peirce")
@click.pass_context
def cli(context: click.Context) -> None:
    """Turn a question or a pile of papers into conclusions that can be checked and replayed."""
    # A service's process sets up its own log, and runs no other service's code.
    if context.invoked_subcommand != "service" and not {"-h", "--help"} & {*sys.argv}:
        from peirce_runtime.config import config
        from peirce_runtime.installed import guests

        with suppress(UsageError):  # Only a service needs the other levels, and it says so.
            if config().PEIRCE_LOG == "debug":
                logging.basicConfig()
                logging.getLogger("peirce").setLevel(logging.DEBUG)
        # Each service that is left out is named on standard error.
        logging.getLogger("peirce.services").handlers = [logging.StreamHandler()]
        guests()


def main(arguments: list[str] | None = None) -> None:
    from peirce_gateway.reports.text import printable

    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    try:
        cli(arguments, prog_name="peirce")
    except PeirceError as error:
        click.echo(f"peirce: {printable(str(error))}", err=True)
        sys.exit(2 if isinstance(error, UsageError) else 1)
