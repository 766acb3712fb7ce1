"""Requests that connect the stream of notices with the runs."""

from collections.abc import Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.audit import (
    DIGEST_PREFIX,
    SOURCE_STREAM,
    NoticeDetails,
    NoticePosted,
    SourceErased,
    SourceRetracted,
    doi_tag,
)
from peirce_contracts.events.runs import Note
from peirce_contracts.events.sources import SourceRead
from peirce_contracts.model import Model
from peirce_runtime.log.journal import Author, Journal
from peirce_runtime.requests import Context, Request
from peirce_runtime.state import Fact, State

Paper = tuple[str, str | None]
"""A source's id, and the tag of its DOI if it has one."""


class Retraction(Model):
    source_id: str
    by: str | None
    reason: str

    def event(self) -> SourceRetracted:
        return SourceRetracted(source_id=self.source_id, by=self.by, content=Note(text=self.reason))


class Retractions(Model):
    found: tuple[Retraction, ...]


class Carried(Model):
    runs: tuple[str, ...]


class LookUpNotices(Request):
    """Which of these papers were retracted before the run read them."""

    kind = "notices"
    reusable = False
    lane = "reader"

    papers: tuple[Paper, ...]

    async def perform(self, context: Context) -> Reply:
        notices = (await context.journal.state(SOURCE_STREAM)).all(NoticePosted)
        found = retractions(notices, self.papers)
        return Reply.of(Retractions(found=found), sources=tuple(one.source_id for one in found))


class CarryNotice(Request):
    """Delete what an erasure names, and tell every affected run. Doing it twice does no harm."""

    kind = "carry"
    reusable = False
    lane = "reader"

    notice: int

    async def perform(self, context: Context) -> Reply:
        journal = context.journal
        stream = await journal.state(SOURCE_STREAM)
        notice = next(fact for fact in stream.all(NoticePosted) if fact.seq == self.notice)
        carry = _carry_erasure if notice.event.kind == "erasure" else _carry_retraction
        return Reply.of(Carried(runs=tuple(await carry(journal, notice))))


def standing_papers(state: State) -> tuple[Paper, ...]:
    """The run's sources that are neither retracted nor erased."""
    gone = state.latest(SourceRetracted).keys() | state.latest(SourceErased).keys()
    return tuple(
        (source_id, doi_tag(document.doi) if document.doi else None)
        for source_id, fact in sorted(state.latest(SourceRead).items())
        if (document := fact.event.content) and source_id not in gone
    )


def retractions(
    notices: Sequence[Fact[NoticePosted]], papers: Sequence[Paper]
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


async def _carry_retraction(journal: Journal, notice: Fact[NoticePosted]) -> list[str]:
    def decide(state: State) -> Sequence[Event]:
        return [one.event() for one in retractions([notice], standing_papers(state))]

    tags = [*notice.event.source_ids, *filter(None, [notice.event.doi_tag])]
    runs = {run for tag in tags for _, run in await journal.store.tagged(tag)}
    told = []
    for run in sorted(runs - {"", SOURCE_STREAM}):
        if (await journal.state(run)).job:
            await journal.commit(run, notice_key(notice), decide, Author("aggregator"))
            told.append(run)
    return told


async def _carry_erasure(journal: Journal, notice: Fact[NoticePosted]) -> list[str]:
    deleted = dict((notice.event.content or NoticeDetails()).contents)
    source_ids = notice.event.source_ids
    for source_id in source_ids:
        await journal.store.erase(source_id)
    journal.forget(SOURCE_STREAM)

    def decide(state: State) -> Sequence[Event]:
        # A run may also rest on a recording that another run made, or be about to commit its own.
        used = {fact.envelope.contentdigest for fact in state.facts}
        gone = [d[:DIGEST_PREFIX] for d, run in deleted.items() if run == state.run or d in used]
        held = [one for one in source_ids if one in state.latest(SourceRead)] or source_ids[:1]
        return [
            SourceErased(
                source_id=one, by=notice.envelope.actor, digests=() if n else tuple(sorted(gone))
            )
            for n, one in enumerate(held)
        ]

    told = []
    for run in sorted(set(deleted.values()) - {"", SOURCE_STREAM}):
        if (await journal.state(run)).job:
            await journal.commit(run, notice_key(notice), decide, Author("aggregator"))
            told.append(run)
    return told


def notice_key(notice: Fact[NoticePosted]) -> str:
    """By hash and not by seq: an imported run has heard notices from another log."""
    return f"notice#{notice.envelope.hash[:16]}"
