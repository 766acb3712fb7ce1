"""The claims of a verify run, and the edges between studies."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from peirce_contracts.documents import Quote
from peirce_contracts.events.audit import SourceErased
from peirce_contracts.events.verify import (
    ClaimsExtracted,
    EdgeCorrected,
    EdgeJudged,
    NeighboursChosen,
)
from peirce_contracts.results.verify import Claim, Contradiction, Edge, Passage
from peirce_contracts.settings.verify import JudgeSettings
from peirce_runtime.state import State, derived
from peirce_views.decisions import excluded_by_people
from peirce_views.library import Source, library
from peirce_views.verify.judgements import correction, judgements


@dataclass(frozen=True, slots=True)
class Extracted:
    id: str
    source_id: str
    text: str
    quote: Quote
    seq: int


def short_id(prefix: str, *parts: object) -> str:
    return prefix + hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:11]


def edge_id(neighbour_id: str, claim_id: str) -> str:
    return short_id("e", neighbour_id, claim_id)


@derived()
def extracted(state: State) -> Mapping[str, Extracted]:
    """Every claim whose text is still there, whether or not its source counts."""
    return {
        claim_id: Extracted(claim_id, source, claim.text, claim.quote, fact.seq)
        for source, fact in sorted(state.latest(ClaimsExtracted).items())
        if fact.event.content and source not in state.latest(SourceErased)
        for claim_id, claim in zip(fact.event.claim_ids, fact.event.content.claims, strict=True)
    }


def passage(source: Source, quote: Quote) -> Passage:
    """The fragment that holds the quote, or the run of them if it spans several."""
    touched = [f for f in source.document.fragments if f.start < quote.end and f.end > quote.start]
    start = min([quote.start, *(fragment.start for fragment in touched)])
    end = max([quote.end, *(fragment.end for fragment in touched)])
    whole = source.document.quote(start, end)
    return Passage(id=f"{source.id}:{start}-{end}", source_id=source.id, **whole.model_dump())


def claims_and_edges(state: State) -> tuple[list[Claim], list[Edge]]:
    """The graph of the usable sources. A retracted paper neither makes a claim nor bears on one."""
    usable, judged = library(state).usable, judgements(state)
    standing = (usable.keys() & judged.keys()) - excluded_by_people(state)
    live = {claim.id: claim for claim in extracted(state).values() if claim.source_id in standing}
    homes = {c.id: passage(usable[c.source_id], c.quote).id for c in live.values()}
    origins = [
        Edge(
            id=edge_id(claim.id, claim.id),
            relation="origin",
            fragment_id=homes[claim.id],
            source_id=claim.source_id,
            claim_id=claim.id,
            quote=claim.quote,
        )
        for claim in live.values()
    ]
    edges = list(_cross_study(state, live, homes))
    studies: dict[tuple[str, str], set[str]] = {}
    for edge in edges:
        if edge.counted:
            study = usable[edge.source_id].study
            studies.setdefault((edge.claim_id, edge.relation), set()).add(study)
    return [_claim(claim, homes[claim.id], studies) for claim in live.values()], origins + edges


def _cross_study(
    state: State, live: Mapping[str, Extracted], homes: Mapping[str, str]
) -> Iterator[Edge]:
    """An edge that a person corrected stays, even once a nearer study has taken its place."""
    chosen, usable = state.last(NeighboursChosen), library(state).usable
    neighbours = chosen.event.neighbours if chosen else {}
    threshold = state.settings(JudgeSettings).min_confidence
    for name, fact in sorted(state.latest(EdgeJudged).items()):
        judged = fact.event
        claim, other = live.get(judged.claim_id), live.get(judged.neighbour_id)
        corrected = correction(state.latest(EdgeCorrected).get(name), judged.stance)
        if not claim or not other or not (corrected or other.id in neighbours.get(claim.id, ())):
            continue
        if usable[claim.source_id].study == usable[other.source_id].study:
            continue
        relation = corrected.stance if corrected else judged.stance
        sure = corrected is not None or (judged.confidence or 0) >= threshold
        yield Edge(
            id=name,
            relation=relation,
            fragment_id=homes[other.id],
            source_id=other.source_id,
            claim_id=claim.id,
            quote=other.quote,
            confidence=judged.confidence,
            counted=sure and relation in ("supports", "refutes"),
            correction=corrected,
        )


def _claim(claim: Extracted, home: str, studies: Mapping[tuple[str, str], set[str]]) -> Claim:
    supports, refutes = (len(studies.get((claim.id, side), ())) for side in ("supports", "refutes"))
    return Claim(
        id=claim.id,
        source_id=claim.source_id,
        fragment_id=home,
        text=claim.text,
        quote=claim.quote,
        supports=supports,
        refutes=refutes,
        support_ratio=round(supports / (supports + refutes), 4) if supports + refutes else None,
    )


def contradictions(state: State, edges: Iterable[Edge]) -> list[Contradiction]:
    """Pairs of claims joined by a refuting edge, the surest first. Each pair is listed once."""
    pairs: dict[tuple[str, str], list[Edge]] = {}
    for edge in edges:
        if edge.counted and edge.relation == "refutes":
            other = state.latest(EdgeJudged)[edge.id].event.neighbour_id
            pairs.setdefault((min(edge.claim_id, other), max(edge.claim_id, other)), []).append(
                edge
            )
    found = [_contradiction(extracted(state), pair, own) for pair, own in pairs.items()]
    return sorted(found, key=lambda one: (-one.confidence, one.claim_ids))


def _contradiction(
    claims: Mapping[str, Extracted], pair: tuple[str, str], edges: Sequence[Edge]
) -> Contradiction:
    return Contradiction(
        claim_ids=pair,
        source_ids=(claims[pair[0]].source_id, claims[pair[1]].source_id),
        edge_ids=[edge.id for edge in edges],
        confidence=max(1.0 if edge.correction else edge.confidence or 0.0 for edge in edges),
    )
