"""What the notices of retraction say about a run's papers."""

from collections.abc import Sequence

from peirce_contracts.events.audit import NoticePosted, SourceErased, SourceRetracted, doi_tag
from peirce_contracts.events.runs import Note
from peirce_contracts.events.sources import SourceRead
from peirce_contracts.model import Model
from peirce_runtime.state import Fact, State

LOOK_UP = "notices"
"""The kind of the request that reads the notices. It calls nothing outside the log."""

PaperTags = tuple[str, str | None]
"""A source's id, and the tag of its DOI if it has one."""


class Retraction(Model):
    source_id: str
    by: str | None
    reason: str

    def event(self) -> SourceRetracted:
        return SourceRetracted(source_id=self.source_id, by=self.by, content=Note(text=self.reason))


def standing_papers(state: State) -> tuple[PaperTags, ...]:
    """The run's sources that are neither retracted nor erased."""
    gone = state.latest(SourceRetracted).keys() | state.latest(SourceErased).keys()
    return tuple(
        (source_id, doi_tag(document.doi) if document.doi else None)
        for source_id, fact in sorted(state.latest(SourceRead).items())
        if (document := fact.event.content) and source_id not in gone
    )


def retractions(
    notices: Sequence[Fact[NoticePosted]], papers: Sequence[PaperTags]
) -> tuple[Retraction, ...]:
    named = {
        name: fact
        for fact in notices
        if fact.event.kind == "retraction"
        for name in (*fact.event.source_ids, fact.event.doi_tag)
        if name
    }
    return tuple(
        Retraction(
            source_id=source_id,
            by=fact.envelope.actor,
            reason=fact.event.content.reason if fact.event.content else "",
        )
        for source_id, doi in papers
        if (fact := named.get(source_id) or named.get(doi or ""))
    )


def notice_key(notice: Fact[NoticePosted]) -> str:
    """By hash and not by seq: an imported run has heard notices from another log."""
    return f"notice#{notice.envelope.hash[:16]}"
