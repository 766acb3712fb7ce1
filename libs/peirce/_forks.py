"""Asking "what if": the same inputs under other settings, on the parent's recordings."""

import secrets
from collections.abc import Mapping, Sequence
from importlib.metadata import version

from pydantic_core import to_json

from peirce._core import Core, new_run_id
from peirce._naming import source_named
from peirce._settings import resolve_settings
from peirce_contracts.calls import Reply
from peirce_contracts.chain import content_digest
from peirce_contracts.event import Decision, Event, UnknownEvent
from peirce_contracts.events.audit import SourceErased, SourceRetracted
from peirce_contracts.events.runs import CallRecorded, RunForked, RunResumed, RunStarted
from peirce_contracts.events.sources import SourceFailed, SourceRead
from peirce_contracts.results.runs import RunResult
from peirce_contracts.settings.base import Value
from peirce_runtime.state import Fact, State
from peirce_runtime.stores.protocol import Content
from peirce_runtime.work.calls import inherited_name
from peirce_sources.contents import FileContents, Record
from peirce_views.conclusions import conclusion
from peirce_views.decisions import person
from peirce_views.library import library
from peirce_views.notices import LOOK_UP


async def fork(
    self: Core,
    run: str,
    settings: Mapping[str, Value] | None = None,
    without: Sequence[str] = (),
    wait: bool = True,
) -> RunResult:
    """A new run with these settings changed and these sources left out.

    Every request that is unchanged is answered from the parent's recording. The result's
    `changes` say how its conclusion differs.
    """
    parent = await self._state(run)
    chosen = {**parent.started.settings, **(settings or {})}
    if without:
        read = [row for row in library(parent).rows if row.status != "failed"]
        ids = [source_named(n, read, f"Run {parent.run} has no source {n!r}.") for n in without]
        chosen["exclude"] = ",".join(filter(None, [str(chosen.get("exclude") or ""), *ids]))
    started = parent.started.model_copy(
        update={
            "settings": resolve_settings(parent.job, chosen),
            "code_version": version("peirce"),
        }
    )
    forked = RunForked(parent=parent.run, head=parent.head, conclusion=conclusion(parent))
    events = [started, *_inputs(parent), forked]
    child = new_run_id()
    await _inherit(self, parent, child)
    await self._system.journal.commit(child, "run#start", lambda state: events, self._author)
    return await (self.wait(child) if wait else self.show(child))


async def _inherit(client: Core, parent: State, child: str) -> None:
    """Copy the recordings that the child would not find itself, such as those of searches."""
    store = client._system.store
    calls = {
        fact.event.request: fact
        for fact in parent.all(CallRecorded)
        if not fact.event.failure and fact.event.kind != LOOK_UP
    }
    for request, fact in calls.items():
        digest = fact.envelope.contentdigest or ""
        shared = await store.recording(request)
        if shared and shared.id == digest:
            continue
        if found := (await store.get([digest])).get(digest):
            body, tags = found.body, (await store.tags([digest])).get(digest, [])
        elif surviving := _what_is_left_of_a_file(parent, fact):
            body, tags = to_json(surviving), list(surviving.sources)
        else:
            continue
        salt, name = secrets.token_hex(16), inherited_name(request, child)
        await store.put([Content(content_digest(salt, body), body, salt, tags, child, "", name)])


def _inputs(parent: State) -> list[Event]:
    """What people gave the run. Whatever was erased stays out."""
    return [
        fact.event.model_copy(update={"by": person(fact)})
        if isinstance(fact.event, Decision)
        else fact.event
        for fact in parent.facts
        if (fact.envelope.actor or isinstance(fact.event, SourceRetracted))
        and (fact.envelope.revises or fact.envelope.taskkey == "run#start")
        and not isinstance(fact.event, RunStarted | RunForked | RunResumed | SourceErased)
        and not isinstance(fact.event, UnknownEvent)
    ]


def _what_is_left_of_a_file(parent: State, call: Fact[CallRecorded]) -> Reply | None:
    """Erasing one record deletes its file, but the run still holds the file's other records."""
    if call.event.stage != "read":
        return None
    records = []
    for fact in parent.facts[call.seq :]:
        if fact.envelope.taskkey != call.envelope.taskkey:
            break
        event = fact.event
        if isinstance(event, SourceRead):
            key = event.content.key if event.content else event.source_id
            error = None if event.content else "it was erased"
            records.append(Record(key=key, document=event.content, error=error))
        elif isinstance(event, SourceFailed) and event.content:
            records.append(Record(key=event.content.key, document=None, error=event.content.reason))
    ids = tuple(record.document.id for record in records if record.document)
    return Reply.of(FileContents(format="inherited", records=tuple(records)), sources=ids)
