"""The scores and the ranking that the verdict service recorded."""

from collections.abc import Sequence

from peirce_contracts.events.discover import HypothesesRanked, HypothesisScored
from peirce_contracts.events.sources import SourcesIdentified
from peirce_contracts.events.verify import Votes
from peirce_runtime.state import State
from peirce_views.discover.hypotheses import HypothesisVersion, board
from peirce_views.format1 import discover as format1


def scored(state: State, version: HypothesisVersion) -> HypothesisScored | None:
    """A version's recorded scores, with the reasons that a log of format 1 leaves out."""
    event = version.scored
    return format1.explained(state, version, event) if event and event.votes is None else event


def votes(state: State, version: HypothesisVersion) -> Votes:
    """The votes on a version. There are none until it is scored, except in a log of format 1."""
    if version.scored:
        return version.scored.votes or format1.cast(state, version)
    return Votes() if state.all(SourcesIdentified) else format1.cast(state, version)


def standings(state: State) -> list[tuple[HypothesisVersion, Sequence[HypothesisVersion]]]:
    """The version of each hypothesis that stands, with all of its versions, in the order of rank.

    Until they are ranked, or once an erasure has taken one away, they go by their scores.
    """
    lineages = board(state)
    named = {version.written.id: (version, lineage) for lineage in lineages for version in lineage}
    ranked = state.last(HypothesesRanked)
    names = ranked.event.hypothesis_ids if ranked and ranked.seq > state.revision else ()
    if len(names) != len(lineages) or not named.keys() >= set(names):
        names = format1.rank(state).hypothesis_ids
    return [named[name] for name in names]
