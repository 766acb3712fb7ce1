"""Ranks a discover run's sources as inspirations, beside the analysis and on every engine."""

from collections.abc import Iterable, Sequence

from peirce_analyst.requests.inspire import Inspire, Ranking
from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.discover import InspirationsRanked
from peirce_contracts.events.runs import failure
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_views.discover.inquiry import LISTED, inspirations, inspiring, ranked_at
from peirce_views.discover.work import tasks, work_item


def the_sources(state: State) -> Iterable[tuple[str, int]]:
    """One task after new sources, or after a withdrawal that leaves the ranking short."""
    given, ranked = inspiring(state), ranked_at(state)
    if not given.sources:
        return []
    if ranked < state.revision and len(inspirations(state)) < min(LISTED, len(given.sources)):
        return [("sources", max(given.newest, state.revision))]
    return tasks(state, [work_item(state, "inspire", "sources", InspirationsRanked, given.newest)])


def rank_sources(state: State, task: Task) -> Request:
    documents = [source.document for source in inspiring(state).sources]
    return Inspire.among(documents, state.brief.question or "", state.brief.background)


def record_ranking(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if reply.failure:
        text = f"The sources could not be ranked: {reply.failure.message.rstrip('.')}."
        return [failure(reply.failure.code, text)]
    return [InspirationsRanked(ranking=reply.read(Ranking).ranking)]


INSPIRE = Stage(name="inspire", due=the_sources, request=rank_sources, decide=record_ranking)
