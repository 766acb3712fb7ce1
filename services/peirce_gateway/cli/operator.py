"""Commands for the operator of a deployment."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from peirce_contracts.errors import NotFoundError, PeirceError, UsageError
from peirce_gateway.cli import cli
from peirce_gateway.cli.deployment import deployment_urls
from peirce_gateway.cli.shared import json_option

if TYPE_CHECKING:
    from peirce_runtime.hosting.deployed import Deployment
    from peirce_runtime.stores.mongo.store import MongoStore

T = TypeVar("T")
file_argument = click.argument("file", type=click.Path(dir_okay=False, path_type=Path))


@cli.command()
@file_argument
@json_option
def backup(file: Path, as_json: bool) -> None:
    """Write a deployment's log and content to FILE. The services may be running."""
    from peirce_runtime.stores.mongo.backup import back_up

    counts = _on_store(lambda store: back_up(store, file))
    text = f"Wrote {counts['commits']} commits and {counts['content']} contents to {file}."
    click.echo(json.dumps(counts) if as_json else text)


@cli.command()
@file_argument
@json_option
def restore(file: Path, as_json: bool) -> None:
    """Load a backup into an empty database."""
    from peirce_runtime.stores.mongo import backup

    counts = _on_store(lambda store: backup.restore(store, file))
    text = f"Restored {counts['commits']} commits. `peirce rebuild` fills the stream again."
    click.echo(json.dumps(counts) if as_json else text)


@cli.command()
@click.option("--only-projections", is_flag=True, help="Leave the stream as it is.")
@json_option
def rebuild(only_projections: bool, as_json: bool) -> None:
    """Make the stream and the run projections again, from MongoDB alone.

    The stream is emptied first, and its consumers are given every event again.
    """
    from peirce_runtime.hosting.recovery import rebuild_stream

    async def work(system: "Deployment") -> dict[str, int]:
        events = 0 if only_projections else await rebuild_stream(system)
        return {"events": events, "runs": await system.store.outbox.reset()}

    done = _on_deployment(work)
    text = f"Published {done['events']} events. The aggregator projects {done['runs']} runs again."
    click.echo(json.dumps(done) if as_json else text)


@cli.command("dead-letters")
@click.argument("action", type=click.Choice(["list", "retry", "drop"]), default="list")
@click.argument("ids", nargs=-1, type=int, metavar="[ID...]")
@json_option
def dead_letters(action: str, ids: tuple[int, ...], as_json: bool) -> None:
    """List, retry or drop work that a service gave up on. With no ID, retry takes them all."""
    from peirce._core import user_name
    from peirce_contracts.dead_letter import DeadLetter
    from peirce_gateway.reports.text import printable
    from peirce_runtime.bus.jetstream.dead_letters import DeadLetters
    from peirce_runtime.hosting.recovery import retry

    if action == "drop" and not ids:
        raise UsageError("Name the dead letters to drop. `peirce dead-letters` lists their ids.")

    async def work(system: "Deployment") -> list[tuple[DeadLetter, str]]:
        box = DeadLetters(system.bus.client, system.bus.names)
        letters = [letter for letter in await box.all() if not ids or letter.id in ids]
        if missing := set(ids) - {letter.id for letter in letters}:
            raise NotFoundError(f"There is no dead letter {min(missing)}.")
        outcomes = []
        for letter in letters:
            outcome = ""
            if action == "drop":
                await box.drop(letter)
                outcome = "dropped"
            elif action == "retry":
                try:
                    retried = await retry(system, letter, user_name())
                    outcome = "retried" if retried else "kept: it names no run"
                except (PeirceError, ValueError):
                    outcome = "kept: its run's log can't be read by this version"
            outcomes.append((letter, outcome))
        return outcomes

    found = _on_deployment(work)
    if as_json:
        rows = [one.model_dump() | ({"outcome": did} if did else {}) for one, did in found]
        click.echo(json.dumps({"dead_letters": rows}, indent=2))
        return
    for one, did in found:
        line = f"{one.id:>5}  {one.time}  {one.service}  {one.run or '-'}  {one.cause}  {did}"
        click.echo(printable(line.rstrip()))
    if not found:
        click.echo("There are no dead letters.")


def _on_store(work: Callable[["MongoStore"], Awaitable[T]]) -> T:
    """A backup must be possible while NATS is down."""
    from peirce_runtime.config import config
    from peirce_runtime.stores.mongo.store import MongoStore

    async def main() -> T:
        store = await MongoStore.open(
            config().PEIRCE_MONGO_URL.get_secret_value() or deployment_urls()[1], 10
        )
        try:
            return await work(store)
        finally:
            await store.close()

    return asyncio.run(main())


def _on_deployment(work: Callable[["Deployment"], Awaitable[T]]) -> T:
    from peirce_runtime.bus.jetstream.connection import NATS_ERRORS
    from peirce_runtime.hosting.deployed import deployed

    async def main() -> T:
        async with deployed(*deployment_urls()) as system:
            try:
                return await work(system)
            except NATS_ERRORS as error:
                raise PeirceError(f"JetStream did not do it: {error!r}.") from error

    return asyncio.run(main())
