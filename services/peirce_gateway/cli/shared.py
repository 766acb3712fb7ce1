"""What commands share: their options, a connection with progress, and printing a result."""

import asyncio
import functools
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from peirce_contracts.errors import UsageError

if TYPE_CHECKING:
    from peirce import Client
    from peirce_contracts.results.runs import RunResult
    from peirce_gateway.reports.progress import Progress

T = TypeVar("T")
ResultCommand = Callable[..., Awaitable["RunResult"]]
"""It takes a client, and the command's arguments and flags by name."""

INTERRUPTED = 130

json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
output_option = click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the result to FILE, in the format of its extension.",
)
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    callback=lambda context, option, given: dict(map(_assignment, given)),
    metavar="NAME=VALUE",
    help="Change a setting.",
)
own_file_option = click.option(
    "--own-file",
    "files",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Hypotheses of your own, as the JSON that integrate takes.",
)


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f"--set takes NAME=VALUE, not {text!r}.")
    return name.strip(), value


def gives_result(command: ResultCommand, job: str | None = None) -> Callable[..., None]:
    """Adds -o and --json, and presents what the command returns.

    If the `job` is known, a file that can't be written is refused before any work is done.
    """

    @output_option
    @json_option
    @functools.wraps(command)
    def run(outputs: tuple[Path, ...], as_json: bool, **given: Any) -> None:
        from peirce_gateway.reports.formats import check_output

        for path in outputs:
            if job:
                check_output(job, path)
        present(connected(lambda client: command(client, **given)), as_json, outputs)

    return run


def starts_job(command: ResultCommand) -> Callable[..., None]:
    """`gives_result`, with the options that every job has. The command is named after its job."""
    run = set_option(gives_result(command, command.__name__))
    for option in (
        click.option("--budget", type=float, metavar="USD", help="The most that the run may cost."),
        click.option("--search", metavar="ENGINES", help="Literature engines, comma-separated."),
        click.option("--model", metavar="MODEL", help="local, claude-… or openai:NAME."),
    ):
        run = option(run)
    return run


def connected(work: Callable[["Client"], Awaitable[T]]) -> T:
    """Do `work` with a client, showing progress on standard error."""
    from peirce import connect
    from peirce_gateway.reports.progress import Progress

    progress = Progress()

    async def main() -> T:
        async with connect(watch=progress.update) as client:
            warning = asyncio.create_task(_warn_of_absent_services(client, progress))
            try:
                return await work(client)
            finally:
                warning.cancel()

    try:
        with progress:
            return asyncio.run(main())
    except KeyboardInterrupt:
        hints = "".join(f"\nTo finish it: peirce resume {run}" for run in progress.unfinished)
        click.echo(f"Interrupted.{hints}", err=True)
        sys.exit(INTERRUPTED)


async def _warn_of_absent_services(client: "Client", progress: "Progress") -> None:
    """A deployed run waits for a missing service for ever, and would do so in silence."""
    await asyncio.sleep(5)
    if progress.unfinished and not client._system.embedded:
        from peirce_runtime.bus.jetstream.presence import absent_services

        if advice := await absent_services(client._system.bus):
            click.echo(f"warning: the run may wait for a service that is {advice}", err=True)


def present(
    result: "RunResult", as_json: bool, outputs: tuple[Path, ...] = (), *, judged: bool = True
) -> None:
    """Print a result and write its files. If `judged`, a run that did not complete exits with 1."""
    from peirce_gateway.reports import formats, terminal
    from peirce_gateway.reports.result import report
    from peirce_gateway.reports.text import printable

    if as_json:
        click.echo(result.model_dump_json(indent=2))
    else:
        terminal.show(report(result))
    for warning in result.warnings:
        click.echo(f"warning: {printable(warning)}", err=True)
    for path in outputs:
        formats.write(result, path)
        click.echo(f"Wrote {path}", err=True)
    if judged and result.status != "completed":
        cause = result.error.message if result.error else f"the run is {result.status}"
        click.echo(f"peirce: {printable(cause)}", err=True)
        sys.exit(1)
