"""The theses of a run as they stand, and how they relate."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import TypeVar

from peirce_contracts.documents import Document, SourceType
from peirce_contracts.event import Event
from peirce_contracts.events.synthesize import (
    Cluster,
    Comparison,
    ConsensusChecked,
    PairsChosen,
    RelationCorrected,
    SourcesDescribed,
    SourceSetAside,
    Tension,
    TensionsResolved,
    ThesesClustered,
    ThesesCompared,
    ThesesExtracted,
    ThesesSupplied,
    Variant,
    thesis_key,
)
from peirce_contracts.results.runs import SourceRow
from peirce_contracts.results.synthesize import Thesis
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_contracts.theses import Description, Statement
from peirce_runtime.state import State, derived
from peirce_views.library import library

E = TypeVar("E", bound=Event)
T = TypeVar("T")
KeyPair = tuple[str, str]

PAGE = 500
_PUBLICATION_TYPES: tuple[tuple[SourceType, re.Pattern[str]], ...] = (
    ("primary", re.compile(r"trial|study|case reports?|research.article|original", re.I)),
    ("textbook", re.compile(r"^(?:text|in)?book|^chap", re.I)),
    ("web", re.compile(r"^(?:web|blog|online)", re.I)),
)


@derived()
def theses(state: State) -> Mapping[str, Thesis]:
    """The theses of the sources that still count, by key, in the order of those sources."""
    settings, sources = state.settings(SynthesizeSettings), library(state)
    described = descriptions(state)
    found: dict[str, Thesis] = {}
    taken = {
        statement.label
        for fact in state.all(ThesesSupplied)
        for statement in (fact.event.content.theses if fact.event.content else ())
    }
    for place, row in enumerate(sources.rows, 1):
        if row.status != "read" or row.id not in sources.usable or is_set_aside(state, row.id):
            continue
        document = sources.usable[row.id].document
        given = described.get(row.id) or Description(source="")
        for index, statement in enumerate(statements(state, row.id)):
            key, number = thesis_key(row.id, index), f"T{place}.{index + 1}"
            kind = given.source_type or statement.source_type or _source_type(document)
            own = None if given.source_type else statement.quality
            qualities = (given.quality, own, getattr(settings, f"quality_{kind}", None))
            found[key] = Thesis(
                **dict(statement)
                | {
                    "id": statement.label or (key if number in taken else number),
                    "key": key,
                    "source_id": row.id,
                    "source": _name(document),
                    "source_type": kind,
                    "quality": next((q for q in qualities if q is not None), None),
                    "year": given.year or statement.year or document.year,
                    "supplied": row.id in state.latest(ThesesSupplied),
                }
            )
    return found


def statements(state: State, source_id: str) -> Sequence[Statement]:
    fact = state.latest(ThesesSupplied).get(source_id) or state.latest(ThesesExtracted).get(
        source_id
    )
    return fact.event.content.theses if fact and fact.event.content else ()


def is_set_aside(state: State, source_id: str) -> bool:
    fact = state.latest(SourceSetAside).get(source_id)
    return fact is not None and fact.event.aside


def manifest(state: State) -> Sequence[Description]:
    fact = state.last(SourcesDescribed)
    return fact.event.content.entries if fact and fact.event.content else ()


def descriptions(state: State) -> dict[str, Description]:
    """The manifest's entry for each source. One for the record wins over one for its file."""
    entries = {entry.source.casefold(): entry for entry in manifest(state)}
    found: dict[str, Description] = {}
    for row in library(state).rows if entries else ():
        if entry := next((entries[name] for name in names_of(row) if name in entries), None):
            found.setdefault(row.id, entry)
    return found


def names_of(row: SourceRow) -> list[str]:
    """What a manifest may call a source, the most exact first."""
    path = PurePath(row.path or "")
    tails = ["/".join(path.parts[at:]) for at in range(len(path.parts))]
    doi = [row.doi, f"https://doi.org/{row.doi}"] if row.doi else []
    names = [row.id, *doi, row.key, row.path, *tails, path.stem]
    return [name.casefold() for name in names if name]


def _source_type(document: Document) -> SourceType | None:
    stated = (
        kind
        for kind, pattern in _PUBLICATION_TYPES
        if any(map(pattern.search, document.publication_types))
    )
    return document.source_type or next(stated, None)


def _name(document: Document) -> str:
    if not (document.authors and document.year):
        return document.key
    first = document.authors[0]
    words = [word for word in first.split() if not re.fullmatch(r"(?:[A-Z]\.?-?){1,3}", word)]
    surname = first.partition(",")[0] if "," in first or not words else words[-1]
    return f"{surname}{' et al.' if len(document.authors) > 1 else ''} {document.year}"


def pages(items: Sequence[T], size: int = PAGE) -> list[tuple[T, ...]]:
    """The items in batches. There is always one, so an empty answer replaces an earlier one."""
    return [tuple(items[at : at + size]) for at in range(0, max(1, len(items)), size)]


def last_commit(state: State, kind: type[E]) -> list[E]:
    facts = state.all(kind)
    return [f.event for f in facts if f.envelope.taskkey == facts[-1].envelope.taskkey]


def clusters(state: State) -> list[Cluster]:
    return [one for event in last_commit(state, ThesesClustered) for one in event.clusters]


def variants(state: State) -> list[Variant]:
    return [one for event in last_commit(state, ConsensusChecked) for one in event.variants]


def tensions(state: State) -> list[Tension]:
    return [one for event in last_commit(state, TensionsResolved) for one in event.tensions]


def ordered(one: str, other: str) -> KeyPair:
    return (one, other) if one <= other else (other, one)


@derived()
def judged(state: State) -> Mapping[KeyPair, Comparison]:
    """The latest judgement of each pair, for this input or an earlier one."""
    return {
        ordered(one.first, one.second): one
        for fact in state.all(ThesesCompared)
        for one in fact.event.comparisons
    }


def choices(state: State) -> list[tuple[int, PairsChosen]]:
    """The pairs chosen for the latest clusters, each batch with its seq."""
    clustered = state.last(ThesesClustered)
    since = clustered.seq if clustered else 0
    return [(fact.seq, fact.event) for fact in state.all(PairsChosen) if fact.seq > since]


def choose(state: State, round_: int, pairs: Sequence[KeyPair], batch: int = 16) -> list[Event]:
    """Events for these pairs. One whose judgement failed before is tried again."""
    done = {pair for pair, one in judged(state).items() if one.relation != "unjudged"}
    old = [pair for pair in pairs if pair in done]
    new = [pair for pair in pairs if pair not in done]
    return [
        *(PairsChosen(round=round_, new=False, pairs=page) for page in pages(old, 2000) if page),
        *(PairsChosen(round=round_, new=True, pairs=page) for page in pages(new, batch) if page),
    ]


def relations(state: State) -> dict[KeyPair, Comparison]:
    """The judgements that count, in key order, with people's corrections laid over them."""
    known, present = judged(state), theses(state)
    found = {p: known[p] for _, event in choices(state) for p in event.pairs if p in known}
    for fact in state.latest(RelationCorrected).values():
        first, second = ordered(fact.event.first, fact.event.second)
        if relation := fact.event.relation:
            found[first, second] = Comparison(
                first=first, second=second, relation=relation, confidence=1, basis="person"
            )
    return {p: found[p] for p in sorted(found) if p[0] in present and p[1] in present}
