"""What a person's correction means in a synthesis."""

from peirce._naming import source_named
from peirce_contracts.errors import NotFoundError, UsageError
from peirce_contracts.event import Event
from peirce_contracts.events.runs import Note
from peirce_contracts.events.synthesize import RelationCorrected, SourceSetAside
from peirce_contracts.events.synthesize import edge_id as id_of
from peirce_contracts.theses import Relation
from peirce_runtime.state import State
from peirce_views.library import library
from peirce_views.synthesize.theses import (
    KeyPair,
    clusters,
    is_set_aside,
    ordered,
    relations,
    theses,
)

_RELATIONS: dict[str, Relation] = {
    "supports": "same",
    "refutes": "contradicts",
    "neutral": "unrelated",
}


def correction(
    state: State, *, source_id: str | None, edge_id: str | None, stance: str | None, reason: str
) -> Event:
    """An edge is named by its id, or by its two theses as `T01:T05`. No stance undoes."""
    if edge_id is not None:
        first, second = _edge(state, edge_id)
        relation = _RELATIONS[stance] if stance else None
        earlier = state.latest(RelationCorrected).get(id_of(first, second))
        if relation is None and not (earlier and earlier.event.relation):
            raise UsageError(f"{edge_id} has no correction to undo.")
        return RelationCorrected(
            first=first, second=second, relation=relation, content=Note(text=reason)
        )
    if stance == "refutes":
        raise UsageError(
            "A synthesis has no hypothesis to refute. Give a source `neutral` to set its theses "
            "aside or `supports` to put them back, or correct an edge between two theses."
        )
    usable = [row for row in library(state).rows if row.id in library(state).usable]
    source = source_named(source_id or "", usable, f"Run {state.run} uses no source {source_id!r}.")
    if stance is None and not is_set_aside(state, source):
        raise UsageError(f"{source_id} has no correction to undo.")
    return SourceSetAside(source_id=source, aside=stance == "neutral", content=Note(text=reason))


def _edge(state: State, name: str) -> KeyPair:
    if found := next((pair for pair in relations(state) if id_of(*pair) == name), None):
        return found
    keys = {thesis.id: key for key, thesis in theses(state).items()}
    cuts = ((name[:at], name[at + 1 :]) for at, mark in enumerate(name) if mark == ":")
    for one, other in cuts:
        if one != other and one in keys and other in keys:
            if not any({keys[one], keys[other]} <= set(c.theses) for c in clusters(state)):
                raise UsageError(
                    f"{one} and {other} are in different clusters, so they are never compared."
                )
            return ordered(keys[one], keys[other])
    raise NotFoundError(
        f"Run {state.run} has no edge {name!r}. Give an id from `edges`, or two theses as T01:T05."
    )
