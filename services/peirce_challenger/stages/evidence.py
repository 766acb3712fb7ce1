"""Reads the sources nearest to a hypothesis for and against it, with verify's own judge."""

from collections.abc import Sequence
from functools import partial

from peirce_challenger.rules.stance import judge_for
from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document
from peirce_contracts.event import Event
from peirce_contracts.events.discover import EvidenceWeighed
from peirce_contracts.settings.base import RunSettings
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_views.discover.hypotheses import Written, owed, tested, versions
from peirce_views.discover.work import step_failed
from peirce_views.library import library


def may_begin(state: State) -> bool:
    """Under a budget, the scores are paid for first."""
    return state.settings(RunSettings).budget is None or tested(state, "prior", "challenge")


def weigh(state: State, task: Task) -> Request:
    written, document, sources = _inputs(state, task)
    request = judge_for(state, task.kind, written.gist, document).request({})
    return request.model_copy(update={"sources": sources})


def record_evidence(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    written, document, sources = _inputs(state, task)
    if reply.failure:
        return [step_failed(task, reply.failure, sources)]
    judgement = judge_for(state, task.kind, written.gist, document).read(reply)
    return [
        EvidenceWeighed(
            hypothesis_id=written.id,
            source_id=document.id,
            source_ids=sources,
            stance=judgement.stance,
            dropped=judgement.invented_quotes,
            content=judgement.reading,
        )
    ]


def _inputs(state: State, task: Task) -> tuple[Written, Document, tuple[str, ...]]:
    name, _, source = task.subject.partition(":")
    written = versions(state)[name].written
    sources = tuple(dict.fromkeys((source, *written.source_ids)))
    return written, library(state).usable[source].document, sources


WEIGH = Stage(
    name="weigh",
    when=may_begin,
    due=partial(owed, stage="weigh"),
    request=weigh,
    decide=record_evidence,
    rule=2,
    announces=False,
)
