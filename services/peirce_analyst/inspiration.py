"""Ranks a discover run's sources as inspirations, beside the analysis and on every engine."""

from collections.abc import Iterable, Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.discover import InspirationsRanked
from peirce_contracts.events.runs import failure
from peirce_contracts.events.sources import SourceRead
from peirce_models.inspirations import Inspire, Ranking
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task, in_jobs
from peirce_runtime.state import State
from peirce_views.inquiry import LISTED, inspirations, papers, ranked_at
from peirce_views.steps import step, tasks


def the_sources(state: State) -> Iterable[tuple[str, int]]:
    """Due after new sources. After a withdrawal, only if it leaves the ranking short."""
    read, usable = state.last(SourceRead), papers(state)
    if read is None or not usable:
        return []
    if ranked_at(state) < state.revision and len(inspirations(state)) < min(LISTED, len(usable)):
        return [("sources", max(read.seq, state.revision))]
    return tasks(state, [step(state, "inspire", "sources", InspirationsRanked, read.seq)])


def rank_sources(state: State, task: Task) -> Request:
    documents = [source.document for source in papers(state)]
    return Inspire.among(documents, state.brief.question or "", state.brief.background)


def record_ranking(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if reply.failure:
        text = f"The sources could not be ranked: {reply.failure.message.rstrip('.')}."
        return [failure(reply.failure.code, text)]
    return [InspirationsRanked(ranking=reply.read(Ranking).ranking)]


INSPIRE = Stage(
    name="inspire",
    after=in_jobs(discover=("library",)),
    due=the_sources,
    request=rank_sources,
    decide=record_ranking,
)
