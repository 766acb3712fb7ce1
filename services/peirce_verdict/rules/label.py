"""The verdict from the votes, and how near it is to another."""

from peirce_contracts.events.verify import Count, Flip, Label, Votes
from peirce_contracts.settings.verify import VerdictSettings


def verdict(votes: Votes, rules: VerdictSettings) -> Count:
    supporting, refuting = votes.cast("supports"), votes.cast("refutes")
    supports, refutes, cast = len(supporting), len(refuting), len(supporting + refuting)
    share = f"{supports}/{cast} = {supports / cast:.2f}" if cast else "undefined"
    return Count(
        label=label(supports, refutes, rules),
        supports=supports,
        refutes=refutes,
        sparse=cast < rules.sparse_below,
        supporting=supporting,
        refuting=refuting,
        votes=votes,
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
