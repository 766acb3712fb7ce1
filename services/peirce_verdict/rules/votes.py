"""One vote for each study, and a reason for each source that has none."""

from collections.abc import Collection, Iterable

from peirce_contracts.events.verify import Vote, Votes
from peirce_contracts.readings import Design
from peirce_views.ballots import Ballot

REASONS = {
    "retracted": "retracted",
    "excluded": "excluded by the run's settings",
    "rejected": "excluded by a person",
    "notice": "a notice about another paper",
    "unjudged": "unjudged: the judgement failed",
    "protocol": "a protocol, with no results",
    "two_sided": "it seems to support both the hypothesis and its opposite",
    "active_comparator": "no difference from another active treatment",
    "neutral": "neutral: no finding for or against",
    "unquoted": "no quote for the judgement was found in the source",
    "low_confidence": "under the confidence threshold",
    "review": "a review, and primary studies are counted",
    "study_disagrees": "the reports of this study disagree",
    "same_study": "the same study votes through another source",
}


def votes(ballots: Collection[Ballot], min_confidence: float) -> Votes:
    why = count(ballots, min_confidence)
    return Votes(
        of={
            one.source_id: Vote(stance=one.stance, design=design_of(one), reason=why[one.source_id])
            for one in ballots
        },
        reasons={code: REASONS[code] for code in why.values() if code},
    )


def count(ballots: Iterable[Ballot], min_confidence: float) -> dict[str, str | None]:
    """For each source, why it has no vote, or None if it casts its study's."""
    ordered = sorted(ballots, key=lambda b: (not b.corrected, -b.confidence, b.source_id))
    reasons = {ballot.source_id: objection(ballot, min_confidence) for ballot in ordered}
    eligible = [ballot for ballot in ordered if reasons[ballot.source_id] is None]
    primary = _one_each(ballot for ballot in eligible if design_of(ballot) != "review")
    reviews = [ballot for ballot in eligible if design_of(ballot) == "review"]
    if None in primary.values():
        return reasons | primary | {review.source_id: "review" for review in reviews}
    return reasons | primary | _one_each(reviews)


def objection(ballot: Ballot, min_confidence: float) -> str | None:
    """Why a source can't vote, whatever the others say. A person overrules the judge's doubts."""
    doubted, design = not ballot.corrected, design_of(ballot)
    tied = ballot.finding == "no_difference" and ballot.comparator == "active"
    objections = {
        "rejected": ballot.rejected,
        "notice": design == "notice",
        "unjudged": ballot.stance == "unjudged",
        "protocol": doubted and design == "protocol",
        "two_sided": doubted and ballot.two_sided,
        "active_comparator": doubted and tied,
        "neutral": ballot.stance == "neutral",
        "unquoted": doubted and not ballot.quoted,
        "low_confidence": doubted and ballot.confidence < min_confidence,
    }
    return ballot.withdrawn or next((code for code, holds in objections.items() if holds), None)


def design_of(ballot: Ballot) -> Design:
    """What a record says of itself comes before what the judge made of it."""
    if ballot.notice:
        return "notice"
    if ballot.design != "protocol" and ballot.source_type == "review":
        return "review"
    if ballot.design == "review" and ballot.source_type == "primary":
        return "other"
    return ballot.design


def _one_each(best_first: Iterable[Ballot]) -> dict[str, str | None]:
    """A study whose reports disagree has no vote, until a person has settled it."""
    studies: dict[str, list[Ballot]] = {}
    for ballot in best_first:
        studies.setdefault(ballot.study, []).append(ballot)
    reasons: dict[str, str | None] = {}
    for reports in studies.values():
        best = reports[0]
        agreed = all(r.stance == best.stance for r in reports if r.corrected == best.corrected)
        for report in reports:
            reasons[report.source_id] = "same_study" if agreed else "study_disagrees"
        if agreed:
            reasons[best.source_id] = None
    return reasons
