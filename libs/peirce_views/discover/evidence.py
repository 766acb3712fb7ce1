"""The sources that were read for or against a hypothesis, and those that it cites."""

from collections.abc import Sequence

from peirce_contracts.events.verify import Votes
from peirce_contracts.ideas import Citation
from peirce_contracts.results.discover import Weighed
from peirce_runtime.state import State
from peirce_text.citations import cite, one_for_each_source
from peirce_views.ballots import Ballot, ballot
from peirce_views.discover.hypotheses import HypothesisVersion
from peirce_views.discover.work import cause
from peirce_views.format1.votes import stance_of
from peirce_views.library import library


def ballots(state: State, version: HypothesisVersion) -> list[Ballot]:
    usable = library(state).usable
    return [
        ballot(usable[source], read, one.event.stance or stance_of(read), quoted=bool(read.quotes))
        for source, one in version.weighing.items()
        if one.event and (read := one.event.content)
    ]


def evidence(version: HypothesisVersion, votes: Votes) -> list[Weighed]:
    rows = []
    for source, one in version.weighing.items():
        if one.failed:
            why = f"unjudged: the judgement failed: {cause(one.failed)}"
            rows.append(Weighed(source_id=source, stance="unjudged", reason=why))
        elif one.event and (reading := one.event.content):
            vote = votes.of.get(source)
            rows.append(
                Weighed(
                    source_id=source,
                    stance=one.event.stance or stance_of(reading),
                    finding=reading.finding,
                    confidence=reading.confidence,
                    counted=vote is not None and vote.reason is None,
                    reason=votes.reasons.get(vote.reason or "") if vote else "not counted yet",
                    quotes=list(reading.quotes),
                )
            )
    return rows


def citations(version: HypothesisVersion, votes: Votes) -> Sequence[Citation]:
    """What a hypothesis and its near-duplicates cite. A user's cites the sources that back it."""
    found = [c for written in (version.written, *version.twins) for c in written.draft.citations]
    if version.written.origin == "user":
        backing = (row for row in evidence(version, votes) if row.counted and row.quotes)
        found += [cite(row.source_id, row.quotes[0]) for row in backing if row.stance == "supports"]
    return one_for_each_source(found)
