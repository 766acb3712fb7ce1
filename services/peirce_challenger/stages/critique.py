"""Discover's fourth stage: the strongest objections to each hypothesis, and its marks."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from pydantic import BaseModel, Field

from peirce_challenger.rules import signals
from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document
from peirce_contracts.event import Event
from peirce_contracts.events.discover import HypothesisChallenged
from peirce_contracts.ideas import Criterion, Critique, Mark, Objection
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_models.ask import Prompt
from peirce_models.briefing import briefing, in_full, shown
from peirce_models.engines import ByEngine
from peirce_models.local.compare import Cosines
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_text import citations
from peirce_views.discover.hypotheses import HypothesisVersion, owed, versions
from peirce_views.discover.inquiry import analysis
from peirce_views.discover.work import step_failed
from peirce_views.library import library

MARKED: tuple[Criterion, ...] = ("specificity", "connection_validity", "novelty", "feasibility")
SEVERITIES = ("fatal", "major", "minor")
UNCHECKED = "Unchecked: no related work was found to compare with, so this is the model's opinion."


class ObjectionReply(BaseModel):
    objection: str
    severity: Literal["major", "minor", "fatal"] = Field(
        json_schema_extra={
            "synonyms": {"critical": "fatal", "high": "major", "moderate": "major", "low": "minor"}
        }
    )
    check: str = Field(description="The quickest way to learn whether it holds.")
    source_id: str = Field(description="A source that bears it out, or empty.")
    quote: str = Field(description="That source's passage, copied exactly, or empty.")


class MarkReply(BaseModel):
    explanation: str
    score: int = Field(ge=1, le=5)


class ChallengeReply(BaseModel):
    objections: list[ObjectionReply] = Field(max_length=4)
    specificity: MarkReply
    connection_validity: MarkReply
    novelty: MarkReply
    feasibility: MarkReply


PROMPT = Prompt("peirce_challenger", "challenge", ChallengeReply, max_tokens=5000, effort="medium")


def record_critique(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    return [ENGINE.read(state, task, reply)]


def _ask_locally(state: State, task: Task) -> Request:
    return signals.compare(state, versions(state)[task.subject].written)


def _measured(state: State, task: Task, reply: Reply) -> Event:
    written = versions(state)[task.subject].written
    if reply.failure:
        return step_failed(task, reply.failure, written.source_ids)
    return HypothesisChallenged(
        hypothesis_id=task.subject,
        source_ids=written.source_ids,
        novelty_checked=False,
        content=signals.critique(state, written, reply.read(Cosines)),
    )


def _ask_model(state: State, task: Task) -> Request:
    version = versions(state)[task.subject]
    documents = _seen(state, version)
    return PROMPT.ask(
        model=state.model_for(task.kind),
        sources=tuple(document.id for document in documents),
        briefing=briefing(state.brief, analysis(state)),
        shown=shown(documents, version.written.gist) or "There are no sources.",
        hypothesis=in_full(version.written.draft),
    )


def _argued(state: State, task: Task, reply: Reply) -> Event:
    version = versions(state)[task.subject]
    documents = _seen(state, version)
    source_ids = tuple(document.id for document in documents)
    if reply.failure:
        return step_failed(task, reply.failure, source_ids)
    critique, dropped = _checked(reply.read(ChallengeReply), documents, bool(version.nearest))
    return HypothesisChallenged(
        hypothesis_id=task.subject,
        source_ids=source_ids,
        novelty_checked=bool(version.nearest),
        dropped=dropped,
        content=critique,
    )


def _seen(state: State, version: HypothesisVersion) -> list[Document]:
    """The sources that the writer had, and the nearest prior work."""
    nearest = version.nearest[: state.settings(DiscoverSettings).prior_work]
    source_ids = dict.fromkeys((*version.written.source_ids, *(near.source_id for near in nearest)))
    return [library(state).usable[source].document for source in source_ids]


def _checked(
    reply: ChallengeReply, documents: Sequence[Document], compared: bool
) -> tuple[Critique, int]:
    """An objection outlives a quote that was made up, since it may still be sound."""
    objections, dropped = [], 0
    for said in (one for one in reply.objections if one.objection.strip()):
        citation = citations.check(documents, said.source_id, said.quote)
        dropped += bool(said.quote.strip()) and citation is None
        objections.append(
            Objection(
                text=said.objection.strip(),
                severity=said.severity,
                check=said.check.strip(),
                citation=citation,
            )
        )
    objections.sort(key=lambda objection: SEVERITIES.index(objection.severity))
    marks = []
    for criterion in MARKED:
        mark: MarkReply = getattr(reply, criterion)
        caveat = UNCHECKED if criterion == "novelty" and not compared else ""
        why = f"{caveat} {mark.explanation}".strip()
        marks.append(Mark(criterion=criterion, score=mark.score, explanation=why))
    return Critique(marks=tuple(marks), objections=tuple(objections)), dropped


ENGINE = ByEngine(local=(_ask_locally, _measured), remote=(_ask_model, _argued))
CHALLENGE = Stage(
    name="challenge",
    due=partial(owed, stage="challenge"),
    request=ENGINE.request,
    decide=record_critique,
    rule=2,
    announces=False,
)
