"""The sources that verify works on.

Retracted sources are among them, and lose their vote only at the count. So a retraction changes
no request, and neither the run nor a fork of it calls a model.
"""

from collections.abc import Mapping

from peirce_contracts.events.verify import SourcesScreened
from peirce_runtime.state import State
from peirce_views.library import Library, Source, library


def candidates(state: State) -> Mapping[str, Source]:
    found = library(state)
    remembered = state.memo.get(candidates)
    if remembered is None or remembered[0] is not found:
        remembered = state.memo[candidates] = (found, _distinct(found))
    sources: Mapping[str, Source] = remembered[1]
    return sources


def _distinct(found: Library) -> dict[str, Source]:
    ids = sorted(row.id for row in found.rows if row.status in ("read", "retracted"))
    return {source_id: found.known[source_id] for source_id in ids}


def shortlisted(state: State) -> Mapping[str, Source]:
    """Those that passed the latest screening, in the order of their ids."""
    screened, sources = state.last(SourcesScreened), candidates(state)
    if screened is None:
        return {}
    if screened.event.kept is None:
        return sources
    return {kept: sources[kept] for kept in sorted(screened.event.kept) if kept in sources}
