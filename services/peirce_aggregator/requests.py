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
)
from peirce_contracts.events.sources import SourceRead
from peirce_contracts.model import Model
from peirce_runtime.log.journal import Author, Decision, Journal
from peirce_runtime.requests import Context, Request
from peirce_runtime.state import Fact, State
from peirce_views.notices import (
    LOOK_UP,
    PaperTags,
    Retraction,
    notice_key,
    retractions,
    standing_papers,
)


class Retractions(Model):
    found: tuple[Retraction, ...]


class Carried(Model):
    runs: tuple[str, ...]


class LookUpNotices(Request):
    """Which of these papers were retracted before the run read them."""

    kind = LOOK_UP
    reusable = False
    lane = "reader"

    papers: tuple[PaperTags, ...]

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


async def _carry_retraction(journal: Journal, notice: Fact[NoticePosted]) -> list[str]:
    def decide(state: State) -> Sequence[Event]:
        return [one.event() for one in retractions([notice], standing_papers(state))]

    tags = [*notice.event.source_ids, *filter(None, [notice.event.doi_tag])]
    runs = {run for tag in tags for _, run in await journal.store.tagged(tag)}
    return await _tell(journal, runs, notice, decide)


async def _carry_erasure(journal: Journal, notice: Fact[NoticePosted]) -> list[str]:
    deleted = (notice.event.content or NoticeDetails()).contents
    source_ids = notice.event.source_ids
    for source_id in source_ids:
        await journal.store.erase(source_id, also=[one for one, _ in deleted])
    journal.forget(SOURCE_STREAM)

    def decide(state: State) -> Sequence[Event]:
        # A run may also rest on a recording that another run made, or be about to commit its own.
        used = {fact.envelope.contentdigest for fact in state.facts}
        gone = {d[:DIGEST_PREFIX] for d, run in deleted if run == state.run or d in used}
        held = [one for one in source_ids if one in state.latest(SourceRead)] or source_ids[:1]
        return [
            SourceErased(
                source_id=one, by=notice.envelope.actor, digests=() if n else tuple(sorted(gone))
            )
            for n, one in enumerate(held)
        ]

    return await _tell(journal, {run for _, run in deleted}, notice, decide)


async def _tell(
    journal: Journal, runs: set[str], notice: Fact[NoticePosted], decide: Decision
) -> list[str]:
    told = [run for run in sorted(runs - {"", SOURCE_STREAM}) if (await journal.state(run)).job]
    for run in told:
        await journal.commit(run, notice_key(notice), decide, Author("aggregator"))
    return told
