"""Pairs each claim with the nearest findings of other studies."""

from collections.abc import Iterable, Sequence

from peirce_analyst.requests.nearest import GroupedText, Nearest, Neighbours
from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.verify import ClaimsExtracted, NeighboursChosen, SourcesScreened
from peirce_contracts.settings.verify import GraphSettings
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_views.verify.claims import extracted
from peirce_views.verify.screening import shortlisted


def after_new_claims(state: State) -> Iterable[tuple[str, int]]:
    claimed, screened = state.all(ClaimsExtracted), state.last(SourcesScreened)
    if len(claimed) < 2 or screened is None or not state.settings(GraphSettings).neighbours:
        return []
    return [("run", max(claimed[-1].seq, screened.seq))]


def find(state: State, task: Task) -> Nearest | None:
    sources, rules = shortlisted(state), state.settings(GraphSettings)
    studies: dict[str, int] = {}
    members = tuple(
        GroupedText(
            id=claim.id,
            source=claim.source_id,
            group=studies.setdefault(sources[claim.source_id].study, len(studies)),
            text=claim.text,
        )
        for claim in extracted(state).values()
        if claim.source_id in sources
    )
    if len(studies) < 2:
        return None
    return Nearest(
        members=members,
        count=rules.neighbours,
        min_similarity=rules.min_edge_similarity,
        sources=tuple(dict.fromkeys(member.source for member in members)),
    )


def record(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if reply.failure:
        return [NeighboursChosen(failure=reply.failure.code)]
    return [NeighboursChosen(neighbours={} if reply.value is None else reply.read(Neighbours).of)]


NEIGHBOURS = Stage(name="neighbours", due=after_new_claims, request=find, decide=record)
