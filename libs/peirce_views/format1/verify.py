"""The verdict of a verify run in format 1. Never change this."""

from peirce_contracts.events.verify import Count, Flip, Label
from peirce_contracts.settings.verify import JudgeSettings, VerdictSettings
from peirce_runtime.state import State
from peirce_views.format1.votes import votes as counted
from peirce_views.verify.judgements import ballots


def count(state: State) -> Count:
    votes = counted(ballots(state), state.settings(JudgeSettings).min_confidence)
    supporting, refuting = votes.cast("supports"), votes.cast("refutes")
    found = _verdict(len(supporting), len(refuting), state.settings(VerdictSettings))
    return found.model_copy(update={"votes": votes, "supporting": supporting, "refuting": refuting})


def shown(state: State, recorded: Count | None) -> Count:
    """The votes are counted again, but a recorded verdict stands."""
    now = count(state)
    if recorded is None:
        return now
    then = _verdict(recorded.supports, recorded.refutes, state.settings(VerdictSettings))
    return recorded.model_copy(update={"votes": now.votes, "flip": then.flip, "basis": then.basis})


def _verdict(supports: int, refutes: int, rules: VerdictSettings) -> Count:
    cast = supports + refutes
    share = f"{supports}/{cast} = {supports / cast:.2f}" if cast else "undefined"
    return Count(
        label=label(supports, refutes, rules),
        supports=supports,
        refutes=refutes,
        sparse=cast < rules.sparse_below,
        flip=flip(supports, refutes, rules),
        basis=f"one vote for each study; the supporting share is {share}",
    )


def label(supports: int, refutes: int, rules: VerdictSettings) -> Label:
    if not supports + refutes:
        return "insufficient"
    share = supports / (supports + refutes)
    if share >= rules.supported_at:
        return "supported"
    return "refuted" if share <= rules.refuted_at else "contested"


def flip(supports: int, refutes: int, rules: VerdictSettings) -> Flip:
    """A vote that changes sides moves the share further than one that is added or lost."""
    now = label(supports, refutes, rules)
    for votes in range(1, supports + refutes + 1):
        for side, has, shift in (("supporting", supports, -votes), ("refuting", refutes, votes)):
            then = label(supports + shift, refutes - shift, rules)
            if votes <= has and then != now:
                changed = f"{votes} {side} {'vote' if votes == 1 else 'votes'}"
                text = f"If {changed} changed sides, the verdict would be {then}."
                return Flip(votes=votes, label=then, text=text)
    return Flip(votes=1, label="supported", text="One vote, either way, would give a verdict.")
