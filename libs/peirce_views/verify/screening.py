"""The sources that verify works on.

Retracted and excluded sources are among them, and lose their vote only at the count. So leaving
one out changes no request, and neither the run nor a fork of it calls a model.
"""

from collections.abc import Mapping

from peirce_contracts.events.verify import SourcesScreened
from peirce_runtime.state import State
from peirce_views.decisions import inclusions
from peirce_views.library import Source, library


def candidates(state: State) -> Mapping[str, Source]:
    return library(state).distinct


def shortlisted(state: State) -> Mapping[str, Source]:
    """The sources that passed screening or that a person included, in the order of their ids."""
    included = (source for source, decided in inclusions(state).items() if decided.included)
    sources = candidates(state)
    return {source: sources[source] for source in sorted({*passed_screening(state), *included})}


def passed_screening(state: State) -> Mapping[str, Source]:
    """The sources that passed the latest screening, in the order of their ids."""
    screened, sources = state.last(SourcesScreened), candidates(state)
    if screened is None:
        return {}
    kept = sources if screened.event.kept is None else screened.event.kept
    return {source: sources[source] for source in sorted(kept) if source in sources}
