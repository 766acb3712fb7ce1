"""Given these events, when a stage is asked, then… No store, bus or model is involved."""

from peirce_contracts.calls import Reply
from peirce_contracts.envelope import Envelope
from peirce_contracts.events.runs import Brief, RunStarted, StageFinished, TaskSettled
from peirce_contracts.events.sources import FileAdded, FilePlace, SourceRead
from peirce_runtime.service import FINISH
from peirce_runtime.state import State


def given(job, *events, documents=(), finished=(), settings=None, **brief):
    """A started run that has read `documents`, then seen `events` and finished those stages."""
    state = State("run")
    started = RunStarted(job=job, ends_with="end", settings=settings or {}, content=Brief(**brief))
    happen(state, started)
    if documents:
        happen(state, FileAdded(digest="0", content=FilePlace(name="given", path="given")))
    for index, document in enumerate(documents):
        happen(state, SourceRead(source_id=document.id, origin=2, index=index, content=document))
    happen(state, *events, *(StageFinished(stage=stage) for stage in finished))
    return state


def happen(state, *events, key="given"):
    for event in events:
        envelope = Envelope(
            id=f"{state.run}:{state.seq + 1}",
            source="peirce/test",
            type=event.type,
            time="2026-01-01T00:00:00.000000Z",
            run=state.run,
            seq=state.seq + 1,
            taskkey=key,
            readseq=state.seq,
            revises=event.revises or None,
            data=event.model_dump(mode="json", exclude={"content"}),
            prevhash=state.head,
            hash=f"{state.seq + 1:064}",
        )
        state.apply(envelope, event)
    return state


def when(state, stage, answer=None):
    """Settle the stage's tasks, with `answer(request)` as each reply. Returns the new events."""
    decided = []
    while task := next(stage.open_tasks(state), None):
        if task.kind == FINISH:
            happen(state, StageFinished(stage=stage.name), key=task.key)
            break
        request = stage.request(state, task)
        events = stage.decide(state, task, Reply() if request is None else answer(request))
        decided += events
        happen(state, *events or [TaskSettled()], key=task.key)
    return decided
