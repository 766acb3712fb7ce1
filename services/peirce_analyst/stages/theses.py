"""Extracts each source's theses on the topic, every one with a quote that is in the source."""

import re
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
from peirce_models.choice import engine_of
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_sources.retractions import notice_kind
from peirce_text.quantities import paired, plain, quantities
from peirce_text.quotes import locate
from peirce_text.words import overlap, terms
from peirce_views.library import library

READ_CHARACTERS = 40_000
SCREEN_ABOVE = 100
"""In a larger library, a source with no word of the topic is not read."""
_CONFIDENCES = (0.4, 0.55, 0.7, 0.85, 0.95)
_PROTOCOL = re.compile(
    r"\b(?:study|trial) protocol\b|\bprotocol (?:for|of) an?\b|\brationale,? (?:and )?design\b"
    r"|\bdesign and rationale\b",
    re.I,
)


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
    document = library(state).usable[task.subject].document
    if _why_not_read(state, document):
        return None
    topic, model = state.brief.topic or "", state.model_for(task.kind)
    settings = state.settings(SynthesizeSettings)
    if engine_of(model) == "local":
        return QuoteTheses(
            topic=topic,
            document=document,
            most=settings.theses_per_source,
            relevance=settings.thesis_relevance,
            sources=(task.subject,),
        )
    return EXTRACT.ask(
        model=model,
        sources=(task.subject,),
        topic=evidence(topic, tag="topic"),
        most=settings.theses_per_source,
        source=evidence(_passages(topic, document), title=document.title or None),
    )


def record(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    document = library(state).usable[task.subject].document
    note = reply.failure.message if reply.failure else _why_not_read(state, document)
    found: list[Statement] = []
    dropped = 0
    if note is None and engine_of(state.model_for(task.kind)) == "local":
        found = list(reply.read(Statements).theses)
    elif note is None:
        checked = [_checked(thesis, document) for thesis in reply.read(ThesesReply).theses]
        dropped = checked.count(None)
        distinct = {one.claim: one for one in checked if one}
        found = list(distinct.values())[: state.settings(SynthesizeSettings).theses_per_source]
    return [
        ThesesExtracted(
            source_id=task.subject,
            count=len(found),
            dropped=dropped,
            failure=reply.failure.code if reply.failure else None,
            content=Statements(theses=tuple(found), note=note),
        )
    ]


def _why_not_read(state: State, document: Document) -> str | None:
    if kind := notice_kind(document):
        return f"it is a notice of {kind}"
    if any(map(_PROTOCOL.search, (document.title, *document.publication_types))):
        return "it is a protocol, and has no results"
    wanted = frozenset(terms(state.brief.topic or ""))
    if wanted and len(library(state).usable) > SCREEN_ABOVE and not overlap(wanted, document.text):
        return "it has no word of the topic"
    return None


def _passages(topic: str, document: Document) -> str:
    """All of the evidence or, from a book, the passages with most of the topic's words."""
    wanted = frozenset(terms(topic))
    fragments = [fragment for fragment in document.fragments if fragment.is_evidence]
    room, kept = READ_CHARACTERS, []
    for fragment in sorted(
        fragments, key=lambda f: (not f.in_abstract, -overlap(wanted, document.passage(f)))
    ):
        if (room := room - (fragment.end - fragment.start)) < 0:
            break
        kept.append(fragment)
    return "\n\n".join(document.passage(f) for f in sorted(kept, key=lambda f: f.start))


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


THESES = Stage(name="theses", due=sources, request=ask, decide=record)
