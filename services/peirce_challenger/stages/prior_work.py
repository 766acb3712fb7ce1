"""Finds the run's sources that are nearest to each hypothesis."""

from collections.abc import Sequence
from functools import partial

from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document
from peirce_contracts.event import Event
from peirce_contracts.events.discover import Nearby, PriorWorkFound
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_models.retrieval import Retrieve, Retrieved
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_text.sentences import sentence_spans
from peirce_text.terms import overlap
from peirce_views.discover.hypotheses import Written, owed, versions
from peirce_views.discover.inquiry import papers
from peirce_views.discover.work import step_failed
from peirce_views.library import library

SHORTLIST = 60


def search(state: State, task: Task) -> Request | None:
    written = versions(state)[task.subject].written
    documents = _searched(state, written)
    if not documents:
        return None
    request = Retrieve.among(documents, [written.gist], SHORTLIST)
    sources = dict.fromkeys((*request.sources, *written.source_ids))
    return request.model_copy(update={"sources": tuple(sources)})


def record_nearest(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    written, settings = versions(state)[task.subject].written, state.settings(DiscoverSettings)
    if reply.failure:
        return [step_failed(task, reply.failure, written.source_ids)]
    usable = library(state).usable
    hits = reply.read(Retrieved).rankings[0] if reply.value else ()
    studies: dict[str, Nearby] = {}
    # One more than is weighed, since the hypothesis's own inspiration may be among them.
    most = max(settings.prior_work, settings.evidence_sources + (written.origin == "model"))
    for hit in hits:
        source = usable[hit.id]
        if hit.similarity >= settings.related_at and source.study not in studies:
            start, end = _nearest_sentence(source.document, written.gist)
            near = Nearby(source_id=hit.id, similarity=hit.similarity, start=start, end=end)
            studies[source.study] = near
        if len(studies) == most:
            break
    return [
        PriorWorkFound(
            hypothesis_id=task.subject,
            source_ids=tuple(near.source_id for near in studies.values()),
            nearest=tuple(studies.values()),
            searched=len(_searched(state, written)),
        )
    ]


def _searched(state: State, written: Written) -> list[Document]:
    """A lead is a quote, so the study that it quotes would always come first."""
    usable = library(state).usable
    own = {usable[s].study for s in written.source_ids} if written.origin == "lead" else set()
    return [source.document for source in papers(state).sources if source.study not in own]


def _nearest_sentence(document: Document, text: str) -> tuple[int, int]:
    passages = [f for f in document.fragments if f.is_evidence]
    passages = [f for f in passages if f.role != "title"] or passages
    spans = [span for f in passages for span in sentence_spans(document.text, f.start, f.end)]
    return max(spans, key=lambda s: overlap(text, document.text[s[0] : s[1]]), default=(0, 0))


PRIOR = Stage(
    name="prior",
    due=partial(owed, stage="prior"),
    request=search,
    decide=record_nearest,
    rule=2,
    announces=False,
)
