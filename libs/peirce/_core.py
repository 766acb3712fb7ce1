"""Starting runs, giving them new inputs, and reading their results."""

import asyncio
import getpass
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from typing import TypedDict, TypeVar, Unpack

from peirce._intake import Sources, expand, take_in
from peirce._settings import resolve_settings
from peirce_contracts.errors import NotFoundError, UsageError
from peirce_contracts.event import Event
from peirce_contracts.events.audit import SOURCE_STREAM
from peirce_contracts.events.runs import Brief, RunStarted
from peirce_contracts.jobs import COMMANDER, JOBS
from peirce_contracts.results.runs import RunResult
from peirce_contracts.settings.base import Value
from peirce_runtime.bus.inprocess import InProcessBus
from peirce_runtime.log.folding import fold
from peirce_runtime.log.journal import Author
from peirce_runtime.state import State
from peirce_runtime.system import System
from peirce_views.results import result

R = TypeVar("R", bound=RunResult)

POLL_SECONDS = 0.25
WAKE_SECONDS = 5.0
GUEST_SECONDS = 2.0
"""How long an embedded result waits for outside services, so that it can name one that fails."""
BAD_INPUT = ("no_usable_source", "bad_input")
"""Codes of `run.failed` that are the caller's to mend."""


class Options(TypedDict, total=False):
    """What every job takes. Starting again with the same `run_id` starts nothing."""

    model: str | None
    search: str | Sequence[str] | None
    budget: float | None
    settings: Mapping[str, Value] | None
    run_id: str | None


class Core:
    """What the client's operations share: finding a run, starting one, commanding and waiting.

    `actor` is named in the log beside each command. `watch` sees the state during a wait.
    """

    def __init__(
        self,
        system: System,
        actor: str | None = None,
        watch: Callable[[State], None] | None = None,
    ) -> None:
        self._system = system
        self._author = Author(COMMANDER, actor=actor or user_name())
        self._watch = watch

    async def show(self, run: str, at: int | None = None) -> RunResult:
        """The run's result as it stands, or as it stood at event `at`. It causes no work."""
        return _remembered_result(await self._state_at(run, at))

    async def wait(self, run: str, timeout: float | None = None) -> RunResult:
        """The result once no work is left, or as it stands after `timeout` seconds."""
        run = (await self._state(run)).run
        bus = self._system.bus
        began, woken = time.monotonic(), -WAKE_SECONDS
        while True:
            state = await self._system.journal.state(run)
            if self._watch:
                self._watch(state)
            waited = time.monotonic() - began
            if state.status == "completed" and isinstance(bus, InProcessBus):
                await bus.idle(run, GUEST_SECONDS)
            working = state.status == "running" and run != SOURCE_STREAM
            if not working or (timeout is not None and waited >= timeout):
                return result(state)
            # Embedded, the process that was working on the run may have died.
            if self._system.embedded and waited - woken >= WAKE_SECONDS:
                woken = waited
                await bus.wake(run)
            await bus.changed(run, POLL_SECONDS)

    async def _start(
        self,
        job: str,
        brief: Brief,
        sources: Sources = (),
        inputs: Sequence[Event] = (),
        **options: Unpack[Options],
    ) -> str:
        """`inputs` are the job's own events, committed together with the start."""
        run = options.get("run_id") or new_run_id()
        if not isinstance(run, str) or run == SOURCE_STREAM:
            raise UsageError(
                f"A run's id is any text but the reserved {SOURCE_STREAM!r}, not {run!r}."
            )
        started = RunStarted(
            job=job,
            ends_with=JOBS[job].ends_with,
            settings=resolve_settings(job, _chosen(options)),
            code_version=version("peirce"),
            content=brief,
        )
        files = await take_in(self._system.store, await asyncio.to_thread(expand, sources))
        await self._system.journal.commit(
            run, "run#start", lambda state: [started, *files, *inputs], self._author
        )
        return run

    async def _finish(self, run: str, kind: type[R]) -> R:
        """Wait for a job that this call started. Unusable input is an error, not a result."""
        found = await self.wait(run)
        if found.error and found.error.code in BAD_INPUT:
            raise UsageError(found.error.message)
        if not isinstance(found, kind):
            raise UsageError(f"Run {run} exists already, and is a {found.job} run.")
        return found

    async def _command(self, run: str, decide: Callable[[State], Sequence[Event]]) -> bool:
        """Commit a user's command to a run. `decide` may raise UsageError."""
        key = f"command#{secrets.token_hex(8)}"
        run = (await self._state(run)).run
        if run == SOURCE_STREAM:
            raise UsageError(
                f"The run {run!r} has a reserved name, and can't be worked on. "
                f"`peirce fork {run}` starts a new run with the same inputs."
            )
        return await self._system.journal.commit(run, key, decide, self._author)

    async def _state_at(self, run: str, at: int | None) -> State:
        state = await self._state(run)
        if at is None:
            return state
        if not 1 <= at <= state.seq:
            raise UsageError(f"Run {state.run} has events 1 to {state.seq}; there is no {at}.")
        return await fold(self._system.store, State(state.run), at)

    async def _state(self, run: str) -> State:
        """The state of the run with this id, or with the only id that starts so."""
        state = await self._system.journal.state(run)
        if state.job:
            return state
        self._system.journal.forget(run)
        heads = await self._system.store.heads() if len(run) >= 4 else {}
        similar = [name for name in heads if name.startswith(run)]
        if len(similar) == 1 and (state := await self._system.journal.state(similar[0])).job:
            return state
        raise NotFoundError(f"There is no run {run!r}. `peirce runs` lists them.")


def _remembered_result(state: State) -> RunResult:
    """A page asks for one result many times. Kept in the state, it goes with an erasure."""
    found = state.remember(result, lambda: result(state))
    return found.model_copy(update={n: list(v) for n, v in found if isinstance(v, list)})


def new_run_id() -> str:
    return f"{secrets.token_hex(5)}{datetime.now(UTC):-%Y%m%d}"


def required(name: str, text: str) -> str:
    """What the user typed, without surrounding space."""
    if not isinstance(text, str) or not text.strip():
        raise UsageError(f"The {name} is empty.")
    return text.strip().encode(errors="replace").decode()


def _chosen(options: Options) -> dict[str, Value]:
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise UsageError(f"There is no option named {unknown[0]!r}.")
    search = options.get("search")
    named: dict[str, Value] = {
        "model": options.get("model"),
        "budget": options.get("budget"),
        "search": search if search is None or isinstance(search, str) else ",".join(search),
    }
    return {**(options.get("settings") or {}), **{k: v for k, v in named.items() if v is not None}}


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
