"""The count of the votes that a verify run shows."""

from peirce_contracts.events.sources import SourcesIdentified, SourcesLinked
from peirce_contracts.events.verify import (
    Count,
    Flip,
    InclusionDecided,
    StanceCorrected,
    VerdictReached,
    Votes,
    VotesCounted,
)
from peirce_runtime.state import Fact, State
from peirce_views.format1 import verify as format1
from peirce_views.library import library

UNCOUNTED = Count(
    label="insufficient",
    supports=0,
    refutes=0,
    sparse=True,
    votes=Votes(),
    flip=Flip(votes=0, label="insufficient", text="The votes have not been counted yet."),
)


def final(state: State) -> VerdictReached | None:
    """The verdict, if no input has come since. No later rule or erasure alters it."""
    reached = state.last(VerdictReached)
    return reached.event if reached and reached.seq > state.revision else None


def latest_count(state: State) -> Count:
    """The verdict service's latest, unless a person's input or a lost source has overtaken it."""
    counts: list[Fact[Count] | None] = [state.last(VerdictReached), state.last(VotesCounted)]
    last = max(filter(None, counts), key=lambda fact: fact.seq, default=None)
    decided = filter(None, (state.last(InclusionDecided), state.last(SourcesLinked)))
    if any(last is None or fact.seq > last.seq for fact in decided):
        return UNCOUNTED
    if last is None:
        return UNCOUNTED if state.all(SourcesIdentified) else format1.shown(state, None)
    if last.event.votes is None:
        return format1.shown(state, final(state))
    return last.event if final(state) or _holds(state, last) else UNCOUNTED


def _holds(state: State, count: Fact[Count]) -> bool:
    corrected, usable = state.last(StanceCorrected), library(state).usable
    voters = count.event.supporting + count.event.refuting
    return all(one in usable for one in voters) and not (corrected and corrected.seq > count.seq)
