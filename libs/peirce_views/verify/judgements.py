"""The judgements and corrections of a verify run that are in force."""

from peirce_contracts.documents import Document, Quote
from peirce_contracts.events.verify import EdgeCorrected, QuotedNote, SourceJudged, StanceCorrected
from peirce_contracts.readings import Stance
from peirce_contracts.results.verify import Correction
from peirce_runtime.state import Fact, State
from peirce_views.ballots import Ballot, ballot
from peirce_views.decisions import excluded_by_people, latest_by_paper
from peirce_views.library import library
from peirce_views.verify.screening import shortlisted


def corrections(state: State) -> dict[str, Fact[StanceCorrected]]:
    latest = latest_by_paper(state, StanceCorrected)
    return {source: fact for source, fact in latest.items() if fact.event.stance}


def given_quote(fact: Fact[StanceCorrected] | None, document: Document) -> Quote | None:
    """A correction's quote. A fuller copy of the paper may hold it elsewhere, or not at all."""
    quote = fact.event.content.quote if fact and fact.event.content else None
    if quote is None or document.text[quote.start : quote.end] == quote.text:
        return quote
    start = document.text.find(quote.text)
    return document.quote(start, start + len(quote.text)) if start >= 0 else None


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
    note = fact.event.content
    return Correction(
        stance=fact.event.stance,
        was=was,
        actor=fact.envelope.actor,
        reason=note.text if note else None,
        time=fact.envelope.time,
        seq=fact.seq,
        quote=note.quote.text if isinstance(note, QuotedNote) and note.quote else None,
    )


def ballots(state: State) -> list[Ballot]:
    """A ballot for each source that has been judged or corrected, in the order of their ids."""
    judged, sources = judgements(state), library(state)
    given = {source: fact.event.stance for source, fact in corrections(state).items()}
    retracted = {row.id for row in sources.rows if row.status == "retracted"}
    rejected, found = excluded_by_people(state), []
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
                rejected=key in rejected,
            )
        )
    return found
