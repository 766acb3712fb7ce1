"""The inclusions, exclusions and links that people have decided, and that are in force."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from peirce_contracts.event import AboutSource, Event
from peirce_contracts.events.sources import SourcesLinked
from peirce_contracts.events.verify import InclusionDecided
from peirce_contracts.results.verify import Inclusion, Link
from peirce_runtime.state import Fact, State, derived
from peirce_views.library import library

A = TypeVar("A", bound=AboutSource)


def person(fact: Fact[Event]) -> str | None:
    """Who gave an input. In a fork, that may not be who committed it."""
    return getattr(fact.event, "by", None) or fact.envelope.actor


def latest_by_paper(state: State, kind: type[A]) -> dict[str, Fact[A]]:
    """A decision follows its paper when a fuller copy comes to stand for it."""
    copies = library(state).copies
    return {
        copies[fact.event.source_id][0]: fact
        for fact in state.all(kind)
        if fact.event.source_id in copies
    }


@derived()
def inclusions(state: State) -> Mapping[str, Inclusion]:
    return {
        source: Inclusion(
            included=fact.event.included,
            actor=person(fact),
            reason=fact.event.content.text if fact.event.content else None,
            time=fact.envelope.time,
            seq=fact.seq,
        )
        for source, fact in latest_by_paper(state, InclusionDecided).items()
        if fact.event.included is not None
    }


def excluded_by_people(state: State) -> set[str]:
    return {source for source, decided in inclusions(state).items() if not decided.included}


def links(state: State, copies: Mapping[str, Sequence[str]]) -> list[Link]:
    """Each link, between the fullest of the `copies` of its papers. Erased papers drop out."""
    found: list[Link] = []
    for fact in state.all(SourcesLinked):
        event = fact.event
        papers = sorted({copies[one][0] for one in event.source_ids if one in copies})
        if event.linked:
            reason = event.content.text if event.content else None
            when, who = fact.envelope.time, person(fact)
            found.append(Link(source_ids=papers, actor=who, reason=reason, time=when, seq=fact.seq))
        elif len(papers) > 1 or len(event.source_ids) == 1:
            found = unlinked(found, papers)
    return [link for link in found if len(link.source_ids) > 1]


def unlinked(before: Iterable[Link], papers: Sequence[str]) -> list[Link]:
    """Several papers leave the links that join any two of them. One paper leaves all its links."""

    def rest(link: Link) -> Link:
        others = [one for one in link.source_ids if one not in papers]
        joined = len(link.source_ids) - len(others) >= min(2, len(papers))
        return link.model_copy(update={"source_ids": others}) if joined else link

    return list(map(rest, before))
