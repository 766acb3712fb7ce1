"""From a reading to a stance, and from stances to one vote for each study."""

from collections.abc import Iterable
from dataclasses import dataclass

from peirce_contracts.readings import Design, Reading, Stance
from peirce_contracts.results.verify import NoVote


def stance_of(reading: Reading) -> Stance:
    """Doing as well as another active treatment says nothing of whether there is an effect."""
    if reading.finding == "no_difference" and reading.comparator != "active":
        return "supports" if reading.denies_effect else "refutes"
    if reading.finding == "as_stated":
        return "supports"
    return "refutes" if reading.finding == "opposite" else "neutral"


@dataclass(frozen=True, slots=True, kw_only=True)
class Ballot:
    """A judged source, as far as the vote is concerned. `corrected` marks a person's stance."""

    source_id: str
    study: str
    stance: Stance
    confidence: float
    design: Design = "other"
    two_sided: bool = False
    matched_active: bool = False
    quoted: bool = True
    corrected: bool = False


def objection(ballot: Ballot, min_confidence: float) -> NoVote | None:
    """Why a source can't vote, whatever the others say. A person overrules the judge's doubts."""
    doubted = not ballot.corrected
    objections: tuple[tuple[NoVote, bool], ...] = (
        ("notice", ballot.design == "notice"),
        ("unjudged", ballot.stance == "unjudged"),
        ("protocol", doubted and ballot.design == "protocol"),
        ("two_sided", doubted and ballot.two_sided),
        ("active_comparator", doubted and ballot.matched_active),
        ("neutral", ballot.stance == "neutral"),
        ("unquoted", doubted and not ballot.quoted),
        ("low_confidence", doubted and ballot.confidence < min_confidence),
    )
    return next((code for code, holds in objections if holds), None)


def count(ballots: Iterable[Ballot], min_confidence: float) -> dict[str, NoVote | None]:
    """For each source, why it has no vote, or None if it casts its study's."""
    ordered = sorted(ballots, key=lambda b: (not b.corrected, -b.confidence, b.source_id))
    reasons = {ballot.source_id: objection(ballot, min_confidence) for ballot in ordered}
    eligible = [ballot for ballot in ordered if reasons[ballot.source_id] is None]
    primary = _one_each(ballot for ballot in eligible if ballot.design != "review")
    reviews = [ballot for ballot in eligible if ballot.design == "review"]
    if None in primary.values():
        return reasons | primary | {review.source_id: "review" for review in reviews}
    return reasons | primary | _one_each(reviews)


def _one_each(best_first: Iterable[Ballot]) -> dict[str, NoVote | None]:
    """A study whose reports disagree has no vote, until a person has settled it."""
    studies: dict[str, list[Ballot]] = {}
    for ballot in best_first:
        studies.setdefault(ballot.study, []).append(ballot)
    reasons: dict[str, NoVote | None] = {}
    for reports in studies.values():
        best = reports[0]
        agreed = all(r.stance == best.stance for r in reports if r.corrected == best.corrected)
        for report in reports:
            reasons[report.source_id] = "same_study" if agreed else "study_disagrees"
        if agreed:
            reasons[best.source_id] = None
    return reasons
