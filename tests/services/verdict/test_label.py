import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_contracts.events.verify import Vote, Votes
from peirce_contracts.settings.verify import VerdictSettings
from peirce_verdict.rules.label import flip, label, verdict

RULES = VerdictSettings()
counts = st.integers(0, 30)


@pytest.mark.parametrize(
    ("supports", "refutes", "expected", "sparse", "flips", "to"),
    [
        (0, 0, "insufficient", True, 1, "supported"),
        (1, 0, "supported", True, 1, "refuted"),
        (1, 1, "contested", True, 1, "refuted"),
        (3, 0, "supported", False, 1, "contested"),
        (4, 1, "supported", False, 1, "contested"),
        (5, 0, "supported", False, 2, "contested"),
        (3, 1, "contested", False, 1, "supported"),
        (5, 5, "contested", False, 3, "refuted"),
        (2, 8, "refuted", False, 1, "contested"),
        (0, 10, "refuted", False, 3, "contested"),
    ],
)
def test_the_verdict_follows_the_share_of_votes(supports, refutes, expected, sparse, flips, to):
    stances = ["supports"] * supports + ["refutes"] * refutes
    cast = {str(n): Vote(stance=stance, design="trial") for n, stance in enumerate(stances)}
    silent = Vote(stance="supports", design="review", reason="review")
    found = verdict(Votes(of=cast | {"review": silent}), RULES)
    assert (found.label, found.sparse) == (expected, sparse)
    assert (found.flip.votes, found.flip.label) == (flips, to)


@given(counts, counts)
def test_swapping_the_sides_mirrors_the_verdict(supports, refutes):
    mirror = {"supported": "refuted", "refuted": "supported"}
    found = label(supports, refutes, RULES)
    assert label(refutes, supports, RULES) == mirror.get(found, found)


@given(counts, counts, st.floats(0, 0.49), st.floats(0.5, 1))
def test_fewer_changes_of_any_kind_never_alter_the_label(supports, refutes, low, high):
    rules = VerdictSettings(refuted_at=low, supported_at=high)
    reached = {(supports, refutes)}
    steps = [(1, -1), (-1, 1), (1, 0), (-1, 0), (0, 1), (0, -1)]
    for _ in range(flip(supports, refutes, rules).votes - 1):
        reached |= {(s + a, r + b) for s, r in reached for a, b in steps if min(s + a, r + b) >= 0}
    assert {label(s, r, rules) for s, r in reached} == {label(supports, refutes, rules)}
