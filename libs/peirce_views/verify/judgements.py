"""The judgements and corrections of a verify run that are in force."""

from peirce_contracts.events.verify import EdgeCorrected, SourceJudged, StanceCorrected
from peirce_contracts.readings import Stance
from peirce_contracts.results.verify import Correction
from peirce_runtime.state import Fact, State
from peirce_views.ballots import Ballot, ballot
from peirce_views.library import library
from peirce_views.verify.screening import shortlisted


def corrections(state: State) -> dict[str, Fact[StanceCorrected]]:
    """Each source's correction. It follows its paper when a fuller copy comes to stand for it."""
    copies = library(state).copies
    latest = {
        copies[fact.event.source_id][0]: fact
        for fact in state.all(StanceCorrected)
        if fact.event.source_id in copies
    }
    return {source: fact for source, fact in latest.items() if fact.event.stance}


def judgements(state: State) -> dict[str, SourceJudged]:
    """The judgement of each source that is shortlisted now, or that a person has corrected."""
    kept, corrected = shortlisted(state), corrections(state)
    return {
        source: fact.event
        for source, fact in sorted(state.latest(SourceJudged).items())
        if source in kept or source in corrected
    }


def correction(
    fact: Fact[StanceCorrected] | Fact[EdgeCorrected] | None, was: Stance
) -> Correction | None:
    if fact is None or fact.event.stance is None:
        return None
    return Correction(
        stance=fact.event.stance,
        was=was,
        actor=fact.envelope.actor,
        reason=fact.event.content.text if fact.event.content else None,
        time=fact.envelope.time,
        seq=fact.seq,
    )


def ballots(state: State) -> list[Ballot]:
    """A ballot for each source that has been judged or corrected, in the order of their ids."""
    judged, sources = judgements(state), library(state)
    given = {source: fact.event.stance for source, fact in corrections(state).items()}
    retracted = {row.id for row in sources.rows if row.status == "retracted"}
    found = []
    for key in sorted({*judged, *given} & sources.known.keys()):
        one = judged.get(key) or SourceJudged(source_id=key, stance="unjudged")
        withdrawn = "retracted" if key in retracted else "excluded"
        found.append(
            ballot(
                sources.known[key],
                one,
                given.get(key) or one.stance,
                quoted=bool(one.content and one.content.quotes),
                corrected=key in given,
                withdrawn=None if key in sources.usable else withdrawn,
            )
        )
    return found
