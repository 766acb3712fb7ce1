"""Extracts each source's theses on the topic, every one with a quote that is in the source."""

from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from peirce_analyst.requests.quote_theses import QuoteTheses
from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document
from peirce_contracts.event import Event
from peirce_contracts.events.synthesize import ThesesExtracted, ThesesSupplied
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_contracts.theses import ClaimType, Statement, Statements
from peirce_models.ask import Prompt, evidence
from peirce_models.engines import ByEngine
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_sources.retractions import notice_kind
from peirce_text.excerpts import excerpt
from peirce_text.quantities import paired, plain, quantities
from peirce_text.quotes import locate
from peirce_text.rhetoric import is_protocol
from peirce_text.terms import overlap, terms
from peirce_views.library import library

READ_CHARACTERS = 40_000
SCREEN_ABOVE = 100
"""In a larger library, a source with no word of the topic is not read."""
_CONFIDENCES = (0.4, 0.55, 0.7, 0.85, 0.95)


class ExtractedThesis(BaseModel):
    claim: str
    quote: str
    topic: str
    claim_type: ClaimType
    context: str
    confidence: int = Field(ge=1, le=5)


class ThesesReply(BaseModel):
    """What one source asserts about the topic."""

    theses: list[ExtractedThesis]


EXTRACT = Prompt("peirce_analyst", "theses", ThesesReply, max_tokens=6000)


def sources(state: State) -> Iterable[tuple[str, int]]:
    supplied = state.latest(ThesesSupplied)
    return ((s.id, s.seq) for s in library(state).usable.values() if s.id not in supplied)


def ask(state: State, task: Task) -> Request | None:
    return None if _why_not_read(state, _document(state, task)) else ENGINE.request(state, task)


def record(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    note = reply.failure.message if reply.failure else _why_not_read(state, _document(state, task))
    found, dropped = ENGINE.read(state, task, reply) if note is None else ((), 0)
    return [
        ThesesExtracted(
            source_id=task.subject,
            count=len(found),
            dropped=dropped,
            failure=reply.failure.code if reply.failure else None,
            content=Statements(theses=found, note=note),
        )
    ]


def _ask_locally(state: State, task: Task) -> Request:
    settings = state.settings(SynthesizeSettings)
    return QuoteTheses(
        topic=state.brief.topic or "",
        document=_document(state, task),
        most=settings.theses_per_source,
        relevance=settings.thesis_relevance,
        sources=(task.subject,),
    )


def _quoted(state: State, task: Task, reply: Reply) -> tuple[tuple[Statement, ...], int]:
    return reply.read(Statements).theses, 0


def _ask_model(state: State, task: Task) -> Request:
    topic, document = state.brief.topic or "", _document(state, task)
    return EXTRACT.ask(
        model=state.model_for(task.kind),
        sources=(task.subject,),
        topic=evidence(topic, tag="topic"),
        most=state.settings(SynthesizeSettings).theses_per_source,
        source=evidence(
            excerpt(document, topic, READ_CHARACTERS).text, title=document.title or None
        ),
    )


def _written(state: State, task: Task, reply: Reply) -> tuple[tuple[Statement, ...], int]:
    """The model's theses, and how many were dropped for an invented quote."""
    checked = [_checked(one, _document(state, task)) for one in reply.read(ThesesReply).theses]
    distinct = tuple({one.claim: one for one in checked if one}.values())
    return distinct[: state.settings(SynthesizeSettings).theses_per_source], checked.count(None)


def _document(state: State, task: Task) -> Document:
    return library(state).usable[task.subject].document


def _why_not_read(state: State, document: Document) -> str | None:
    if kind := notice_kind(document):
        return f"it is a notice of {kind}"
    if is_protocol(document):
        return "it is a protocol, and has no results"
    topic, large = state.brief.topic or "", len(library(state).usable) > SCREEN_ABOVE
    if large and terms(topic) and not overlap(topic, document.text):
        return "it has no word of the topic"
    return None


def _checked(thesis: ExtractedThesis, document: Document) -> Statement | None:
    """None for an invented quote. A claim with a number that its quote lacks gives way to it."""
    quote = locate(document, thesis.quote)
    if quote is None:
        return None
    claim = " ".join(thesis.claim.split())
    claimed = quantities(plain(claim))
    faithful = claim and len(paired(claimed, quantities(plain(quote.text)))[0]) == len(claimed)
    return Statement(
        claim=claim if faithful else " ".join(quote.text.split()),
        claim_type=thesis.claim_type,
        confidence=_CONFIDENCES[thesis.confidence - 1],
        quote=quote,
        reported=thesis.claim_type == "applied",
        topic=" ".join(thesis.topic.split()) or None,
        context=" ".join(thesis.context.split()) or None,
    )


ENGINE = ByEngine(local=(_ask_locally, _quoted), remote=(_ask_model, _written))
THESES = Stage(name="theses", due=sources, request=ask, decide=record, rule=2)
