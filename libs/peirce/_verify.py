"""Verifying a hypothesis, correcting its judgements, and searching a run's sources."""

import asyncio
import re
from collections.abc import Sequence
from typing import Unpack, cast, get_args

from peirce._core import Core, Options, required
from peirce._intake import Sources, expand
from peirce_contracts.errors import NotFoundError, PeirceError, UsageError
from peirce_contracts.event import Event
from peirce_contracts.events.runs import Brief, Note
from peirce_contracts.events.verify import EdgeCorrected, GivenStance, StanceCorrected
from peirce_contracts.results.runs import SourceRow
from peirce_contracts.results.verify import Match, Matches, VerifyResult
from peirce_runtime.files import StoreContext
from peirce_runtime.state import State
from peirce_views.claims import claims_and_edges
from peirce_views.library import library
from peirce_views.screening import shortlisted

MAX_MATCHES = 100
_SHORTLIST = 60
_QUESTION = re.compile(
    r"does\s|(?:do|did|is|are|was|were|can|could|will|would|should|has|have|may|might"
    r"|what|which|who|when|where|why|how)\s.*[?？]$",
    re.IGNORECASE,
)


class Verify(Core):
    async def start_verify(
        self, hypothesis: str, sources: Sources = (), **options: Unpack[Options]
    ) -> str:
        """The new run's id, at once. Without sources it is `insufficient` until given some."""
        brief = Brief(hypothesis=statement(hypothesis))
        return await self._start("verify", "verdict", brief, sources, **options)

    async def verify(
        self, hypothesis: str, sources: Sources = (), **options: Unpack[Options]
    ) -> VerifyResult:
        """Judge each relevant source against the hypothesis, and count one vote for each study."""
        statement(hypothesis)
        files = await asyncio.to_thread(expand, sources)
        if not (files or options.get("search") or (options.get("settings") or {}).get("search")):
            raise UsageError(
                "There is nothing to verify the hypothesis against. Give files or folders as "
                "sources, or literature engines to search (--search)."
            )
        run = await self.start_verify(hypothesis, files, **options)
        return await self._finish(run, VerifyResult)

    async def correct(
        self,
        run: str,
        source_id: str | None = None,
        *,
        edge: str | None = None,
        stance: str | None = None,
        reason: str,
        undo: bool = False,
        wait: bool = True,
    ) -> VerifyResult:
        """Override the stance of a source or of an edge, or `undo` that. No model is called.

        A source is named by its id, the start of its id, or its key.
        """
        if (source_id is None) == (edge is None):
            raise UsageError("Name either a source or an edge to correct.")
        given, note = _stance(stance, undo), Note(text=required("reason", reason))

        def decide(state: State) -> Sequence[Event]:
            if state.job != "verify":
                raise UsageError(f"Run {state.run} is a {state.job} run. Only verify has stances.")
            event = (
                _correct_source(state, source_id or "", given, note)
                if edge is None
                else _correct_edge(state, edge, given, note)
            )
            earlier = state.latest(type(event)).get(event.subject())
            if undo and (earlier is None or earlier.event.stance is None):
                raise UsageError(f"{event.subject()} has no correction to undo.")
            return [event]

        await self._command(run, decide)
        return cast(VerifyResult, await (self.wait(run) if wait else self.show(run)))

    async def vector_search(self, run: str, query: str, limit: int = 10) -> Matches:
        """The passages of a run's usable sources that are nearest to `query`. It logs nothing."""
        from peirce_models.retrieval import Entry, Retrieve, Retrieved

        query = required("query", query)
        if not 1 <= limit <= MAX_MATCHES:
            raise UsageError(f"The limit must be from 1 to {MAX_MATCHES}, not {limit}.")
        state = await self._state(run)
        judged = shortlisted(state)
        # Where the words decide nothing, passages of the sources nearest the hypothesis go first.
        sources = sorted(library(state).usable.values(), key=lambda s: (s.id not in judged, s.id))
        places = {
            f"{source.id}:{fragment.start}-{fragment.end}": (source.document, fragment)
            for source in sources
            for fragment in source.document.fragments
            if fragment.is_evidence
        }
        if not places:
            return Matches(results=[])
        entries = tuple(
            Entry(id=name, source=document.id, lead=document.passage(fragment))
            for name, (document, fragment) in places.items()
        )
        request = Retrieve(queries=(query,), entries=entries, shortlist=_SHORTLIST + limit)
        reply = await request.perform(StoreContext(self._system.journal))
        if reply.failure:
            raise PeirceError(reply.failure.message)
        matches = []
        for hit in reply.read(Retrieved).rankings[0][:limit]:
            document, fragment = places[hit.id]
            matches.append(
                Match(
                    id=hit.id,
                    source_id=document.id,
                    title=document.title or None,
                    similarity=hit.similarity,
                    score=hit.score,
                    **document.quote(fragment.start, fragment.end).model_dump(),
                )
            )
        return Matches(results=matches)


def statement(hypothesis: str) -> str:
    """A question has no direction, so no source could support or refute it."""
    hypothesis = required("hypothesis", hypothesis)
    if not any(character.isalpha() for character in hypothesis):
        raise UsageError("The hypothesis has no words.")
    if _QUESTION.match(hypothesis):
        raise UsageError(
            "That is a question, and verify tests a statement. Restate it as the answer that you "
            'want tested: "Aspirin prevents stroke" for "Does aspirin prevent stroke?". For an '
            "open question, use discover."
        )
    return hypothesis


def _stance(stance: str | None, undo: bool) -> GivenStance | None:
    if undo:
        if stance is not None:
            raise UsageError("Give either a stance or undo, not both.")
        return None
    if (given := str(stance).strip().lower()) not in get_args(GivenStance):
        instead = "" if stance is None else f", not {stance!r}"
        raise UsageError(f"The stance must be supports, refutes or neutral{instead}.")
    return cast(GivenStance, given)


def _correct_source(
    state: State, name: str, stance: GivenStance | None, note: Note
) -> StanceCorrected:
    row = _source_named(state, name)
    if row.id not in library(state).usable:
        cause = f"{row.status}: {row.reason}" if row.reason != row.status else row.status
        raise UsageError(
            f"Source {row.id} can have no vote, whatever its stance "
            f"({cause if row.reason else row.status})."
        )
    return StanceCorrected(source_id=row.id, stance=stance, content=note)


def _source_named(state: State, name: str) -> SourceRow:
    rows = sorted(library(state).rows, key=lambda row: row.status != "duplicate")
    found = {row.id: row for row in rows if row.id == name}
    found = found or {row.id: row for row in rows if row.key == name}
    found = found or {row.id: row for row in rows if len(name) >= 4 and row.id.startswith(name)}
    if not found:
        raise NotFoundError(
            f"Run {state.run} has no source {name!r}. `peirce show {state.run}` lists them."
        )
    if len(found) > 1:
        raise UsageError(f"{name!r} could be any of the sources {', '.join(sorted(found)[:5])}.")
    return next(iter(found.values()))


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
