"""In a run that searches, looks in the literature for each hypothesis before it is challenged."""

from collections.abc import Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.discover import PriorWorkSought
from peirce_contracts.events.search import QueryText, SearchPlanned
from peirce_contracts.settings.base import RunSettings
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_sources.search import queries
from peirce_views.discover.hypotheses import board


def seek_prior_work(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    """The papers come in as any search's do, with their duplicates and retractions found.

    A lead is a published finding, and a user's hypothesis is not sent out unasked.
    """
    if not state.settings(DiscoverSettings).novelty_search:
        return []
    sought = {name for fact in state.all(PriorWorkSought) for name in fact.event.hypothesis_ids}
    drafts = (lineage[0].written for lineage in board(state))
    planned = [
        SearchPlanned(
            engine=engine,
            side="against",
            hypothesis_id=written.id,
            source_ids=written.source_ids,
            content=QueryText(query_text=query),
        )
        for written in drafts
        if written.origin == "model" and written.id not in sought
        for query, _ in queries.planned(written.draft.title, 1)
        for engine in state.settings(RunSettings).engines
    ]
    names = tuple(dict.fromkeys(plan.hypothesis_id or "" for plan in planned))
    return [*planned, PriorWorkSought(hypothesis_ids=names)] if planned else []


NOVELTY = Stage(name="novelty", decide=seek_prior_work)
