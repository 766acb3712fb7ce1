"""The sources that verify works on.

Retracted and excluded sources are among them, and lose their vote only at the count. So leaving
one out changes no request, and neither the run nor a fork of it calls a model.
"""

from collections.abc import Mapping

from peirce_contracts.events.verify import SourcesScreened
from peirce_runtime.state import State
from peirce_views.library import Source, library


def candidates(state: State) -> Mapping[str, Source]:
    return library(state).distinct


def shortlisted(state: State) -> Mapping[str, Source]:
    """The sources that passed the latest screening, in the order of their ids."""
    screened, sources = state.last(SourcesScreened), candidates(state)
    if screened is None:
        return {}
    kept = sources if screened.event.kept is None else screened.event.kept
    return {source: sources[source] for source in sorted(kept) if source in sources}
