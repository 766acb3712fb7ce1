"""A person's corrections of a run's judgements."""

from collections.abc import Sequence
from typing import cast, get_args

from peirce._core import Core, required
from peirce._naming import source_of_run
from peirce._thesis_corrections import correction
from peirce_contracts.errors import NotFoundError, UsageError
from peirce_contracts.event import Event
from peirce_contracts.events.runs import Note
from peirce_contracts.events.verify import EdgeCorrected, GivenStance, QuotedNote, StanceCorrected
from peirce_contracts.results.runs import RunResult, SourceRow
from peirce_runtime.state import State
from peirce_text.quotes import MIN_WORDS, locate
from peirce_views.library import library
from peirce_views.verify.claims import claims_and_edges
from peirce_views.verify.judgements import corrections, given_quote, judgements


async def correct(
    self: Core,
    run: str,
    source_id: str | None = None,
    *,
    edge: str | None = None,
    stance: str | None = None,
    quote: str | None = None,
    reason: str,
    undo: bool = False,
    wait: bool = True,
) -> RunResult:
    """Override the stance of a source or of an edge, or `undo` that.

    A `quote`, copied from the source, replaces the judge's. Given alone, it confirms the stance.
    A source is named by its id, the start of its id, its key, its DOI or its PMID. In a
    synthesis, an edge joins two theses, and a `neutral` source is set aside.
    """
    if (source_id is None) == (edge is None):
        raise UsageError("Name either a source or an edge to correct.")
    if quote is not None and (undo or edge is not None):
        raise UsageError("A quote goes with a source's stance, and not with an edge or an undo.")
    given = None if quote is not None and stance is None else _stance(stance, undo)
    note = Note(text=required("reason", reason))

    def decide(state: State) -> Sequence[Event]:
        if state.job == "synthesize":
            if quote is not None:
                raise UsageError(f"Run {state.run} is a synthesis, whose quotes can't be replaced.")
            names = {"source_id": source_id, "edge_id": edge}
            return [correction(state, **names, stance=given, reason=note.text)]
        if state.job != "verify":
            raise UsageError(f"Run {state.run} is a {state.job} run, and has no stances.")
        event = (
            _correct_source(state, source_id or "", given, note.text, quote)
            if edge is None
            else _correct_edge(state, edge, given, note)
        )
        if undo and event.subject() not in _corrected(state):
            raise UsageError(f"{event.subject()} has no correction to undo.")
        return [event]

    await self._command(run, decide)
    return await (self.wait(run) if wait else self.show(run))


def _stance(stance: str | None, undo: bool) -> GivenStance | None:
    if undo:
        if stance is not None:
            raise UsageError("Give either a stance or undo, not both.")
        return None
    if (given := str(stance).strip().lower()) not in get_args(GivenStance):
        instead = "" if stance is None else f", not {stance!r}"
        raise UsageError(f"The stance must be supports, refutes or neutral{instead}.")
    return cast(GivenStance, given)


def _corrected(state: State) -> set[str]:
    edges = state.latest(EdgeCorrected)
    return {*corrections(state), *(name for name, fact in edges.items() if fact.event.stance)}


def _correct_source(
    state: State, name: str, stance: GivenStance | None, reason: str, quote: str | None
) -> StanceCorrected:
    row = source_of_run(state, name)
    require_a_say(state, row)
    if quote is not None:
        stance = stance or stance_to_keep(state, row.id)
    return stance_corrected(state, row.id, stance, reason, quote)


def require_a_say(state: State, row: SourceRow) -> None:
    if row.id not in library(state).usable:
        instead = f" Correct {row.duplicate_of} instead." if row.duplicate_of else ""
        cause = row.reason if row.status == "read" else row.status
        raise UsageError(f"Source {row.id} has no vote whatever its stance ({cause}).{instead}")


def stance_to_keep(state: State, source_id: str) -> GivenStance:
    """A person who gives only a quote confirms the stance that the source has."""
    given, judged = corrections(state).get(source_id), judgements(state).get(source_id)
    stance = given.event.stance if given else judged.stance if judged else None
    if stance is None or stance == "unjudged":
        raise UsageError(f"Source {source_id} has no stance yet, so give one with the quote.")
    return stance


def stance_corrected(
    state: State, source_id: str, stance: GivenStance | None, reason: str, quote: str | None
) -> StanceCorrected:
    """With no `quote`, the one that a person gave earlier stays."""
    document = library(state).known[source_id].document
    if quote is None:
        found = given_quote(corrections(state).get(source_id), document) if stance else None
    elif (found := locate(document, quote)) is None:
        raise UsageError(
            f"The quote {quote[:60]!r} is not in source {source_id}. Copy {MIN_WORDS} or more "
            "whole words exactly, from outside its references."
        )
    note = QuotedNote(text=reason, quote=found)
    return StanceCorrected(source_id=source_id, stance=stance, content=note)


def _correct_edge(state: State, name: str, stance: GivenStance | None, note: Note) -> EdgeCorrected:
    claims, edges = claims_and_edges(state)
    edge = next((edge for edge in edges if edge.id == name), None)
    if edge is None:
        raise NotFoundError(
            f"Run {state.run} has no edge {name!r}. `peirce show {state.run} --json` lists them."
        )
    if edge.relation == "origin":
        raise UsageError(f"Edge {name} says where a claim came from, and has no stance to correct.")
    claimant = next(claim.source_id for claim in claims if claim.id == edge.claim_id)
    return EdgeCorrected(
        edge_id=name, source_ids=(edge.source_id, claimant), stance=stance, content=note
    )
