"""The house rules for outside services: what they may write, and how their text is erased.

Content that doesn't say what it derives from is taken to derive from every source of its run. It
is stored under the run's own tag, which an erasure forbids as it does the source's.
"""

from collections.abc import Iterable, Sequence

from peirce_contracts.envelope import Envelope
from peirce_contracts.errors import PeirceError
from peirce_contracts.event import Event, is_own_type
from peirce_contracts.events.audit import SOURCE_STREAM, SourceErased
from peirce_contracts.events.runs import TaskSettled, WarningRaised
from peirce_contracts.jobs import COMMANDER, JOBS, OWNERS, SERVICES
from peirce_runtime.log.folding import pages
from peirce_runtime.service import Task
from peirce_runtime.state import State
from peirce_runtime.stores.protocol import Store

_RUN_TAG = "run:"
_HOSTS = {f"peirce/{name}" for name in (*SERVICES, COMMANDER)}


def is_guest(service: str, state: State) -> bool:
    """A job that the table lacks may be the service's own, and there it is no guest."""
    return f"peirce/{service}" not in _HOSTS and (state.job in JOBS or state.run == SOURCE_STREAM)


def check_events(events: Iterable[Event]) -> None:
    """A guest may write warnings and events of its own, none of which can move a conclusion."""
    for event in events:
        if is_own_type(event.type) and not isinstance(event, WarningRaised | TaskSettled):
            raise PeirceError(f"only Peirce may write {event.type}")
        if event.revises:
            raise PeirceError(f"{event.type} would reopen the run, which only a person may do")


def default_tags(service: str, state: State) -> tuple[str, ...]:
    """The tags of content that the service gives none."""
    return tuple(_run_tags(state)[-1:]) if is_guest(service, state) else ()


def _run_tags(state: State) -> list[str]:
    """Each erasure brings a new one, so that guests can go on with the sources that are left."""
    return [f"{_RUN_TAG}{state.run}@{n}" for n in range(len(state.all(SourceErased)) + 1)]


def guests_content(envelopes: Iterable[Envelope]) -> set[str]:
    return {e.contentdigest for e in envelopes if e.contentdigest and e.source not in _HOSTS}


def names_no_source(tags: Iterable[str]) -> bool:
    return all(tag.startswith(_RUN_TAG) for tag in tags)


async def close_run_tags(store: Store, state: State) -> set[tuple[str, str]]:
    """Refuse further content under the run's tags. Gives the id and run of what is there."""
    for tag in _run_tags(state):
        await store.forbid(tag)
    found = {pair for tag in _run_tags(state) for pair in await store.tagged(tag)}
    # A recording that the run reused has the tag of the run that made it.
    tags = await store.tags(sorted(guests_content(fact.envelope for fact in state.facts)))
    return found | {(one, state.run) for one in tags if names_no_source(tags[one])}


async def untagged_content(store: Store, states: Sequence[State]) -> set[tuple[str, str]]:
    """The id and run of what guests stored in these runs before runs had tags.

    Cache entries from then name no run, so all are given. Peirce's own always have a tag.
    """
    written = guests_content(fact.envelope for state in states for fact in state.facts)
    runs, found = {state.run for state in states}, set()
    for one, run, key in await store.untagged():
        guests_task = run in runs and (task := Task.from_key(key)) and task.kind not in OWNERS
        if one in written or guests_task or one.startswith("cache:"):
            found.add((one, run))
    return found


async def every_use(store: Store, ids: set[str]) -> set[tuple[str, str]]:
    """Each id with each run that rests on it: a run with other sources may reuse a recording."""
    found = set()
    for run in await store.heads() if ids else ():
        async for page in pages(store, run):
            found |= {(one, run) for one in guests_content(page) & ids}
    return found
