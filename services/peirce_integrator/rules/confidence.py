"""A theory is no surer than its weakest member, nor than its members are alike."""

from collections.abc import Sequence

from peirce_contracts.results.integration import Candidate


def confidence(members: Sequence[Candidate], cohesion: float) -> tuple[float | None, str]:
    """The confidence and its working. It is None when a member has no score."""
    scores = [member.composite for member in members if member.composite is not None]
    if len(scores) < len(members):
        return (
            None,
            f"Unknown: {len(members) - len(scores)} of the members have no composite score.",
        )
    lowest = min(scores)
    working = f"The lowest composite score, {lowest:g} of 5, times a cohesion of {cohesion:.2f}."
    return round(lowest / 5 * cohesion, 10), working
