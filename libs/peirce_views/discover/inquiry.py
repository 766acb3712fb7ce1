"""Discover before any hypothesis: the question, its inspirations and their connections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from peirce_contracts.events.discover import (
    ConnectionsFound,
    Inspiration,
    InspirationsRanked,
    QuestionAnalysed,
    RequirementsSupplied,
)
from peirce_contracts.events.runs import BudgetReserved, CallRecorded
from peirce_contracts.events.search import SearchPlanned
from peirce_contracts.events.sources import SourceRead
from peirce_contracts.ideas import Analysis, Connection, ConnectionType, Requirement
from peirce_contracts.settings.base import RunSettings
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_runtime.state import State, derived
from peirce_views.discover.work import WorkItem, work_item
from peirce_views.library import Source, library

CONNECTION_TYPES: tuple[ConnectionType, ...] = get_args(ConnectionType)
LISTED = 60
"""How many inspirations a result lists."""


def analysis(state: State) -> Analysis | None:
    """The question's analysis. Requirements that a user gave at the start replace its own."""
    fact = state.last(QuestionAnalysed)
    if fact is None or fact.event.content is None:
        return None
    if given := _supplied(state, replaces=True, first=1):
        return fact.event.content.model_copy(update={"requirements": tuple(given)})
    return fact.event.content


def first_requirements(state: State) -> list[Requirement]:
    found = analysis(state)
    return list(found.requirements) if found else []


def requirements(state: State) -> list[Requirement]:
    """The analysis's requirements, then any added later. The later ones count only in coverage."""
    first = first_requirements(state)
    return first + _supplied(state, replaces=False, first=len(first) + 1)


def _supplied(state: State, *, replaces: bool, first: int) -> list[Requirement]:
    wanted = (f.event for f in state.all(RequirementsSupplied) if f.event.replaces == replaces)
    texts = [text for event in wanted if event.content for text in event.content.descriptions]
    return [
        Requirement(id=f"r{number}", description=text, supplied=True)
        for number, text in enumerate(texts, first)
    ]


@dataclass(frozen=True)
class Papers:
    """`newest` is the seq at which the last of them was read, or 0."""

    sources: Sequence[Source]
    newest: int


def papers(state: State) -> Papers:
    """The usable sources, less notices about other papers, which have no ideas of their own."""
    return _shelves(state)[0]


def inspiring(state: State) -> Papers:
    """Less those found only by looking for a hypothesis, or it would never stop changing."""
    return _shelves(state)[1]


@derived()
def _shelves(state: State) -> list[Papers]:
    found = library(state)
    checks = {fact.seq for fact in state.all(SearchPlanned) if fact.event.hypothesis_id}
    given = {f.event.source_id for f in state.all(SourceRead) if f.event.origin not in checks}
    every = [source for source in found.usable.values() if not source.notice]
    first = [source for source in every if not given.isdisjoint(found.copies[source.id])]
    return [Papers(some, max((s.seq for s in some), default=0)) for some in (every, first)]


def ranked_at(state: State) -> int:
    """The seq of the latest ranking, or 0."""
    fact = state.last(InspirationsRanked)
    return fact.seq if fact else 0


def inspirations(state: State) -> list[Inspiration]:
    """A source that is withdrawn leaves the ranking, and the others keep their order."""
    usable = library(state).usable
    return [entry for entry in _ranking(state) if entry.source_id in usable]


def _ranking(state: State) -> Sequence[Inspiration]:
    fact = state.last(InspirationsRanked)
    return fact.event.ranking if fact else ()


def seeds(state: State) -> list[str]:
    """What connections are drawn from: the best inspirations or, with none, each type in turn."""
    settings = state.settings(DiscoverSettings)
    ranked = [entry.source_id for entry in inspirations(state)]
    if not ranked:
        remembered: list[str] = [] if state.model_for("connect") == "local" else [*CONNECTION_TYPES]
        return remembered[: _affordable(state)]
    best = {entry.source_id for entry in _ranking(state)[: settings.inspirations]}
    # A withdrawn source is replaced only when too few are left, so most withdrawals cost no call.
    wanted = max(len(best.intersection(ranked)), settings.hypotheses)
    return ranked[:wanted][: _affordable(state)]


def _affordable(state: State) -> int | None:
    """Connections get a third of what the budget leaves once one hypothesis is provided for.

    The analysis is the yardstick: a connection costs about as much, and a hypothesis reserves up
    to three times as much.
    """
    budget = state.settings(RunSettings).budget
    if budget is None or state.model_for("connect") != state.model_for("analyse"):
        return None
    calls = (fact.event for fact in state.all(CallRecorded))
    call = next((call for call in calls if call.stage == "analyse" and not call.failure), None)
    reserved = state.latest(BudgetReserved).get(call.task) if call else None
    if call is None or reserved is None or not call.usage.usd:
        return None
    return max(0, int((budget - call.usage.usd - 3 * reserved.event.usd) / 3 / call.usage.usd))


def connecting(state: State) -> list[WorkItem[ConnectionsFound]]:
    analysed = state.last(QuestionAnalysed)
    if analysed is None:
        return []
    return [
        work_item(state, "connect", seed, ConnectionsFound, analysed.seq) for seed in seeds(state)
    ]


def connections(state: State) -> Mapping[str, Connection]:
    """The connections found, by id, in the order of their inspirations."""
    found = (one.event.content for one in connecting(state) if one.event)
    return {c.id: c for content in found if content for c in content.connections}
