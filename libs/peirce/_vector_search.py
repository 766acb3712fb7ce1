"""Searching a run's sources by meaning."""

from peirce._core import Core, required
from peirce_contracts.errors import PeirceError, UsageError
from peirce_contracts.results.verify import Match, Matches
from peirce_runtime.stores.files import StoreContext
from peirce_views.library import library
from peirce_views.verify.screening import shortlisted

MAX_MATCHES = 100
_SHORTLIST = 60


async def vector_search(self: Core, run: str, query: str, limit: int = 10) -> Matches:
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
