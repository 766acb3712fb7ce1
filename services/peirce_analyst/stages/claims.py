"""Takes from each judged source the findings that bear on the hypothesis."""

from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document, Quote
from peirce_contracts.event import Event
from peirce_contracts.events.verify import ClaimsExtracted, SourceJudged, StatedClaim, StatedClaims
from peirce_contracts.settings.verify import GraphSettings, JudgeSettings
from peirce_models.ask import Ask, Prompt, evidence
from peirce_models.engines import language_model
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_text.excerpts import excerpt
from peirce_text.quotes import locate
from peirce_text.rhetoric import purpose_of
from peirce_text.terms import overlap
from peirce_views.verify.claims import short_id
from peirce_views.verify.screening import candidates, shortlisted

_CHARACTERS = 12_000
_ON_TOPIC = 0.5


class DraftClaim(BaseModel):
    quote: str = Field(description="One sentence of the source, copied exactly, that reports it.")
    statement: str = Field(description="The finding in one short sentence that stands alone.")


class ClaimsReply(BaseModel):
    """The source's own findings that bear on the hypothesis, the most direct first."""

    claims: list[DraftClaim]


CLAIMS_PROMPT = Prompt("peirce_analyst", "verify_claims", ClaimsReply, max_tokens=2000)


def is_finding(document: Document, quote: Quote) -> bool:
    """Aims, methods and background are not, nor is the title of a source that says more."""
    role = next((f.role for f in document.fragments if f.end > quote.start), "body")
    if role == "title" and document.extent != "title":
        return False
    return role not in ("background", "methods") and purpose_of(quote.text) == "finding"


def sources_with_findings(state: State) -> Iterable[tuple[str, int]]:
    judged = state.latest(SourceJudged)
    for source in shortlisted(state) if state.settings(GraphSettings).claims_per_source else ():
        fact = judged.get(source)
        quoted = fact and fact.event.content and fact.event.content.quotes
        if fact and quoted and fact.event.design not in ("protocol", "notice"):
            yield source, fact.seq


def ask_for_claims(state: State, task: Task) -> Ask | None:
    model, hypothesis = language_model(state, task.kind), state.brief.hypothesis or ""
    if model is None:
        return None
    room = min(_CHARACTERS, state.settings(JudgeSettings).read_characters)
    return CLAIMS_PROMPT.ask(
        model=model,
        sources=(task.subject,),
        hypothesis=evidence(hypothesis, tag="hypothesis"),
        count=state.settings(GraphSettings).claims_per_source,
        source=evidence(excerpt(candidates(state)[task.subject].document, hypothesis, room).text),
    )


def record(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if reply.failure:
        return [ClaimsExtracted(source_id=task.subject, failure=reply.failure.code)]
    document = candidates(state)[task.subject].document
    if reply.value is None:
        stated, invented = _quoted(state.at(task.since, SourceJudged), state), 0
    else:
        stated, invented = _written(document, reply.read(ClaimsReply))
    claims: dict[str, StatedClaim] = {}
    for claim in stated:
        room = len(claims) < state.settings(GraphSettings).claims_per_source
        if room and is_finding(document, claim.quote):
            claims.setdefault(short_id("c", document.id, claim.quote.start, claim.quote.end), claim)
    return [
        ClaimsExtracted(
            source_id=task.subject,
            claim_ids=tuple(claims),
            invented_quotes=invented,
            content=StatedClaims(claims=tuple(claims.values())),
        )
    ]


def _quoted(judged: SourceJudged, state: State) -> list[StatedClaim]:
    """The local engine writes nothing: its claims are the sentences that its judge rested on."""
    return [
        StatedClaim(text=" ".join(quote.text.split()), quote=quote)
        for quote in (judged.content.quotes if judged.content else ())
        if judged.finding != "none"
        or overlap(state.brief.hypothesis or "", quote.text) >= _ON_TOPIC
    ]


def _written(document: Document, reply: ClaimsReply) -> tuple[list[StatedClaim], int]:
    drafts = [draft for draft in reply.claims if draft.quote.strip()]
    stated = [
        StatedClaim(text=" ".join(draft.statement.split() or quote.text.split()), quote=quote)
        for draft in drafts
        if (quote := locate(document, draft.quote))
    ]
    return stated, len(drafts) - len(stated)


CLAIMS = Stage(
    name="claims", due=sources_with_findings, request=ask_for_claims, decide=record, rule=2
)
