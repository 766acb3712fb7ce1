"""Chooses what each hypothesis is written from: strong connections, unlike one another."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from statistics import fmean

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.discover import HypothesesPlanned, Inspiration, Plan
from peirce_contracts.ideas import Connection
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_models.engines import language_model
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_views.discover.inquiry import connections, first_requirements, inspirations, ranked_at
from peirce_views.library import library

COMPANIONS = 2
"""Sources like the connection's own that the writer also sees, and may cite."""
RELEVANCE_BONUS = 0.04
"""For each standard deviation by which its source stands out, up to five."""
THEME_BONUS = 0.05
"""For a source that is like another of the best: such a match is seldom a fluke."""
REPEAT_PENALTY = 0.04


def choose(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    wanted = state.settings(DiscoverSettings).hypotheses
    found = connections(state)
    local = language_model(state, "write") is None
    plans = _standing(state, found)
    ranking = {entry.source_id: entry for entry in inspirations(state)}
    taken = {plan.connection_id for plan in plans}
    left = [c for c in found.values() if c.id not in taken and (c.citation or not local)]
    while left and len(plans) < wanted:
        chosen = [found[plan.connection_id] for plan in plans if plan.connection_id]
        best = max(left, key=lambda one: _appeal(state, one, chosen, ranking))
        left.remove(best)
        sources = _own(best) if local else _with_companions(state, _own(best), ranking)
        plans.append(_plan(best.id, _requirement(best, found, plans), sources))
    unconnected = (plan for plan in _unconnected(state, ranking) if plan not in plans)
    while not local and len(plans) < wanted:
        plans.append(next(unconnected))
    return [HypothesesPlanned(plans=tuple(plans))]


def _standing(state: State, found: Mapping[str, Connection]) -> list[Plan]:
    """New sources reopen the whole choice. A withdrawal reopens only the plans that used it."""
    earlier, usable = state.last(HypothesesPlanned), library(state).usable
    if earlier is None or earlier.seq < ranked_at(state):
        return []
    return [
        plan
        for plan in earlier.event.plans
        if all(source in usable for source in plan.source_ids)
        and (plan.connection_id is None or plan.connection_id in found)
    ]


def _appeal(
    state: State, one: Connection, chosen: Sequence[Connection], ranking: Mapping[str, Inspiration]
) -> float:
    best, bonus = list(ranking)[: state.settings(DiscoverSettings).inspirations], 0.0
    for entry in (ranking[source] for source in _own(one)):
        shared = any(near.source_id in best and near.similarity >= 0.5 for near in entry.neighbours)
        bonus = RELEVANCE_BONUS * min(5, entry.score) + THEME_BONUS * shared
    likeness = max((_likeness(one, other, ranking) for other in chosen), default=0.0)
    return round(one.strength + bonus - state.settings(DiscoverSettings).spread * likeness, 6)


def _likeness(one: Connection, other: Connection, ranking: Mapping[str, Inspiration]) -> float:
    """How alike two connections are, from 0 to 1. Sources are alike from a cosine of 0.7."""
    if _own(one) and _own(one) == _own(other):
        return 1.0
    cosines = [
        neighbour.similarity
        for first, second in ((one, other), (other, one))
        for source in _own(first)
        for neighbour in ranking[source].neighbours
        if neighbour.source_id in _own(second)
    ]
    return (
        2.5 * max([0.0, *(cosine - 0.7 for cosine in cosines)])
        + 0.12 * (one.source_domain == other.source_domain)
        + 0.08 * (one.requirement_id == other.requirement_id)
        + 0.05 * (one.type == other.type)
    )


def _requirement(
    one: Connection, found: Mapping[str, Connection], plans: Sequence[Plan]
) -> str | None:
    """The nearest, with less weight on one that every finding is near or that is served already."""
    served = [plan.requirement_id for plan in plans]
    rows = [dict(other.closeness) for other in found.values()]
    values = {
        name: cosine - fmean(row[name] for row in rows) / 2 - REPEAT_PENALTY * served.count(name)
        for name, cosine in one.closeness
    }
    return max(values, key=values.__getitem__) if values else one.requirement_id


def _unconnected(state: State, ranking: Mapping[str, Inspiration]) -> Iterator[Plan]:
    """Plans with no connection: each requirement in turn, with the best sources in turn."""
    wanted, best = first_requirements(state), list(ranking)[:10]
    for angle in count():
        own = (best[angle % len(best)],) if best else ()
        yield _plan(
            None, wanted[angle % len(wanted)].id, _with_companions(state, own, ranking), angle
        )


def _own(one: Connection) -> tuple[str, ...]:
    return (one.citation.source_id,) if one.citation else ()


def _with_companions(
    state: State, own: tuple[str, ...], ranking: Mapping[str, Inspiration]
) -> tuple[str, ...]:
    usable, related = library(state).usable, state.settings(DiscoverSettings).related_at
    studies = {usable[source].study: source for source in own}
    for near in (near for source in own for near in ranking[source].neighbours):
        if near.source_id in usable and near.similarity >= related:
            studies.setdefault(usable[near.source_id].study, near.source_id)
    return tuple(studies.values())[: 1 + COMPANIONS]


def _plan(
    connection: str | None, requirement: str | None, sources: tuple[str, ...], angle: int = 0
) -> Plan:
    """Makes a plan. Its id derives from its inputs, so one planned again keeps what was written."""
    inputs = repr((connection, requirement, sources, angle))
    return Plan(
        hypothesis_id=f"h-{hashlib.sha256(inputs.encode()).hexdigest()[:6]}",
        connection_id=connection,
        requirement_id=requirement,
        source_ids=sources,
        angle=angle,
    )


CHOOSE = Stage(name="choose", decide=choose)
