"""What commands share: their options, a connection with progress, and printing a result."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from peirce_contracts.errors import UsageError

if TYPE_CHECKING:
    from peirce import Client, Options
    from peirce_contracts.results.runs import RunResult
    from peirce_gateway.reports.progress import Progress

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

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
    "--set", "assignments", multiple=True, metavar="NAME=VALUE", help="Change a setting."
)


def job_options(command: F) -> F:
    """Adds what `run_job` takes as `**flags`."""
    for option in (
        json_option,
        output_option,
        set_option,
        click.option("--budget", type=float, metavar="USD", help="The most that the run may cost."),
        click.option("--search", metavar="ENGINES", help="Literature engines, comma-separated."),
        click.option("--model", metavar="MODEL", help="local, claude-… or openai:NAME."),
    ):
        command = option(command)
    return command


def parse_assignments(assignments: tuple[str, ...]) -> dict[str, str]:
    for assignment in assignments:
        if "=" not in assignment:
            raise UsageError(f"--set takes NAME=VALUE, not {assignment!r}.")
    return {name.strip(): value for name, _, value in (a.partition("=") for a in assignments)}


def options_from(flags: dict[str, Any]) -> "Options":
    return {
        "model": flags["model"],
        "search": flags["search"],
        "budget": flags["budget"],
        "settings": parse_assignments(flags["assignments"]),
    }


def run_job(
    job: str, start: Callable[["Client", "Options"], Awaitable["RunResult"]], flags: dict[str, Any]
) -> None:
    from peirce_gateway.reports.formats import check_output

    for path in flags["outputs"]:
        check_output(job, path)
    options = options_from(flags)
    present(connected(lambda client: start(client, options)), flags["as_json"], flags["outputs"])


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
