"""The fields that every job's result has."""

from collections.abc import Sequence
from typing import Any

from peirce_contracts.events.audit import ConclusionChanged
from peirce_contracts.events.runs import (
    GUEST_FAULT,
    CallRecorded,
    RunFailed,
    RunForked,
    WarningRaised,
)
from peirce_contracts.results.runs import Change, RunError, RunUsage, Spend
from peirce_contracts.settings.base import RunSettings, engine_of
from peirce_runtime.state import State
from peirce_runtime.work.budget import OVER_BUDGET
from peirce_views.library import library, library_warnings
from peirce_views.notices import LOOK_UP
from peirce_views.searches import search_warnings, searches

NAMED_FAILURES = 10


def run_fields(state: State, warnings: Sequence[str] = ()) -> dict[str, Any]:
    """Keyword arguments for any `RunResult`. `warnings` are the job's own."""
    model = state.settings(RunSettings).model
    return {
        "run_id": state.run,
        "job": state.job,
        "status": state.status,
        "engine": engine_of(model),
        "model": model,
        "warnings": list(dict.fromkeys([*_warnings(state), *warnings])),
        "usage": usage(state),
        "head": state.head,
        "seq": state.seq,
        "error": _error(state),
        "settings": state.started.settings,
        "sources": list(library(state).rows),
        "searches": searches(state),
        "forked_from": next((fact.event.parent for fact in state.all(RunForked)), None),
        "changes": changes(state),
    }


def changes(state: State, after: int = 0) -> list[Change]:
    return [
        Change(
            seq=fact.seq,
            name=name,
            before=fact.event.before.get(name),
            after=value,
            causes=list(fact.event.causes),
        )
        for fact in state.all(ConclusionChanged)
        if fact.seq > after
        for name, value in fact.event.after.items()
    ]


def usage(state: State) -> RunUsage:
    calls = [fact.event for fact in state.all(CallRecorded) if fact.event.failure != OVER_BUDGET]
    stages: dict[str, list[CallRecorded]] = {}
    for call in calls:
        if call.kind != LOOK_UP:
            stages.setdefault(call.stage, []).append(call)
    return RunUsage(
        **_spend([call for call in calls if call.usage.model]).model_dump(),
        stages={name: _spend(own) for name, own in stages.items()},
    )


def versions(state: State) -> dict[str, list[str]]:
    """For each kind of request, the models, prompts and parsers that answered."""
    found: dict[str, set[str]] = {}
    for call in (fact.event for fact in state.all(CallRecorded)):
        model = call.usage.model if (call.usage.model or "") not in call.request_version else None
        found.setdefault(call.kind, set()).add(
            " ".join(filter(None, [model, call.request_version]))
        )
    return {kind: sorted(names) for kind, names in sorted(found.items())}


def _spend(calls: Sequence[CallRecorded]) -> Spend:
    used = [call.usage for call in calls if not call.reused]
    unknown = any(one.usd is None for one in used)
    return Spend(
        calls=len(used),
        reused=len(calls) - len(used),
        input_tokens=sum(one.input_tokens for one in used),
        output_tokens=sum(one.output_tokens for one in used),
        cache_read_tokens=sum(one.cache_read_tokens for one in used),
        cache_write_tokens=sum(one.cache_write_tokens for one in used),
        usd=None if unknown else round(sum(one.usd or 0.0 for one in used), 6),
    )


def _warnings(state: State) -> list[str]:
    failed = [row for row in library(state).rows if row.status == "failed"]
    texts = [f"Could not read {row.key}: {row.reason}" for row in failed[:NAMED_FAILURES]]
    if len(failed) > NAMED_FAILURES:
        texts.append(f"{len(failed) - NAMED_FAILURES} more could not be read; see the sources.")
    texts += [*library_warnings(state), *search_warnings(state)]
    refused = sum(fact.event.failure == OVER_BUDGET for fact in state.all(CallRecorded))
    if refused:
        texts.append(
            f"The budget ran out and {refused} of the model calls could not be made, so this "
            "result is partial."
        )
    raised = (
        fact.event.content
        for fact in state.all(WarningRaised)
        if fact.event.code != GUEST_FAULT or fact.seq > state.revision
    )
    return texts + [note.text for note in raised if note]


def _error(state: State) -> RunError | None:
    fact = state.last(RunFailed)
    if fact is None or state.status != "failed":
        return None
    event = fact.event
    return RunError(code=event.code, message=event.content.text if event.content else event.code)
