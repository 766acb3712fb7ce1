"""Rewrites a borderline hypothesis against its objections."""

from collections.abc import Sequence
from functools import partial

from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document
from peirce_contracts.event import Event
from peirce_contracts.events.discover import HypothesisProposed
from peirce_models.ask import Prompt, evidence
from peirce_models.briefing import briefing, in_full, shown
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_synthesizer.rules.drafts import RefinedHypothesisReply, checked
from peirce_synthesizer.stages.hypotheses import NO_SOURCES, starting_draft
from peirce_views.discover.hypotheses import HypothesisVersion, owed, versions
from peirce_views.discover.inquiry import analysis, connections
from peirce_views.discover.work import step_failed
from peirce_views.library import library

PROMPT = Prompt(
    "peirce_synthesizer", "refine", RefinedHypothesisReply, max_tokens=6000, effort="medium"
)


def refine(state: State, task: Task) -> Request:
    parent, documents = _inputs(state, task)
    return PROMPT.ask(
        model=state.model_for("refine"),
        sources=tuple(document.id for document in documents),
        briefing=briefing(state.brief, analysis(state)),
        shown=shown(documents, parent.written.gist) or NO_SOURCES,
        hypothesis=in_full(parent.written.draft),
        review=_review(parent),
    )


def record_refinement(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    parent, documents = _inputs(state, task)
    source_ids = tuple(document.id for document in documents)
    if reply.failure:
        return [step_failed(task, reply.failure, source_ids)]
    plan = parent.written.plan
    start = starting_draft(state, connections(state).get((plan and plan.connection_id) or ""))
    draft, dropped = checked(reply.read(RefinedHypothesisReply), documents, start)
    return [
        HypothesisProposed(
            hypothesis_id=task.subject,
            origin="model",
            parent=parent.written.id,
            source_ids=source_ids,
            dropped=dropped,
            content=draft,
        )
    ]


def _inputs(state: State, task: Task) -> tuple[HypothesisVersion, list[Document]]:
    """The writer sees every source that the challenger saw."""
    parent = next(
        version
        for version in versions(state).values()
        if version.refine and version.refine.task.subject == task.subject
    )
    seen = parent.challenged.source_ids if parent.challenged else ()
    return parent, [library(state).usable[source].document for source in seen]


def _review(version: HypothesisVersion) -> str:
    critique = version.challenged.content if version.challenged else None
    lines = [
        f"Objection ({one.severity}): {one.text} {one.check}"
        for one in (critique.objections if critique else ())
    ] + [
        f"{mark.criterion.replace('_', ' ')}, {mark.score} of 5: {mark.explanation}"
        for mark in (critique.marks if critique else ())
        if mark.score
    ]
    return evidence("\n".join(lines), tag="review")


REFINE = Stage(
    name="refine",
    due=partial(owed, stage="refine"),
    request=refine,
    decide=record_refinement,
    rule=2,
    announces=False,
)
