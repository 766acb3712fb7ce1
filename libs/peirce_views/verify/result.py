"""The result of a verify run."""

from collections.abc import Iterator, Sequence

from peirce_contracts.events.verify import (
    ClaimsExtracted,
    NeighboursChosen,
    SourcesScreened,
    Votes,
)
from peirce_contracts.results.verify import Edge, Evidence, Verdict, VerifyResult
from peirce_contracts.settings.verify import JudgeSettings
from peirce_runtime.state import State
from peirce_views.decisions import links
from peirce_views.library import library
from peirce_views.runs import run_fields
from peirce_views.verify.claims import claims_and_edges, contradictions, passage
from peirce_views.verify.counts import final, latest_count
from peirce_views.verify.evidence import evidence, flow
from peirce_views.verify.judgements import judgements

NAMED = 5


def verify_result(state: State) -> VerifyResult:
    count = latest_count(state)
    found, rows = library(state), evidence(state, count.votes or Votes())
    claims, edges = claims_and_edges(state)
    quoted = [(row.source_id, quote) for row in rows for quote in row.quotes]
    quoted += [(row.source_id, row.effect) for row in rows if row.effect]
    quoted += [(claim.source_id, claim.quote) for claim in claims]
    fragments = {p.id: p for p in (passage(found.known[s], quote) for s, quote in quoted)}
    return VerifyResult(
        **run_fields(state, list(_warnings(state, rows, edges))),
        hypothesis=state.brief.hypothesis or "",
        verdict=Verdict(**dict(count), provisional=final(state) is None),
        flow=flow(len(found.rows), rows),
        evidence=rows,
        claims=claims,
        edges=edges,
        contradictions=contradictions(state, edges),
        fragments=list(fragments.values()),
        invented_quotes=_invented_quotes(state),
        links=links(state, found.copies),
    )


def _extractions(state: State) -> list[ClaimsExtracted]:
    facts = state.latest(ClaimsExtracted)
    return [facts[source].event for source in judgements(state) if source in facts]


def _invented_quotes(state: State) -> int:
    judged = sum(event.invented_quotes for event in judgements(state).values())
    return judged + sum(event.invented_quotes for event in _extractions(state))


def _warnings(state: State, rows: Sequence[Evidence], edges: Sequence[Edge]) -> Iterator[str]:
    known = library(state).known
    failed = [row for row in rows if row.reason_code == "unjudged"]
    for row in failed[:NAMED]:
        yield f"{known[row.source_id].document.key} is {row.reason}"
    if len(failed) > NAMED:
        yield f"Sources that are unjudged besides these: {len(failed) - NAMED}. See the evidence."
    if (screened := state.last(SourcesScreened)) and screened.event.over_limit:
        yield (
            f"Sources that may be relevant and were not judged: {screened.event.over_limit}. "
            "Raise judge_at_most to count them."
        )
    if excerpted := sum(event.excerpted for event in judgements(state).values()):
        yield (
            f"Sources over {state.settings(JudgeSettings).read_characters:,} characters, of which "
            f"the model read the most relevant passages: {excerpted}. To have them read whole, "
            "raise read_characters."
        )
    if invented := _invented_quotes(state):
        yield f"Quotes that the model gave and no source holds, which were dropped: {invented}."
    if unclaimed := sum(event.failure is not None for event in _extractions(state)):
        yield f"Sources whose claims could not be extracted: {unclaimed}. Their votes stand."
    if (chosen := state.last(NeighboursChosen)) and chosen.event.failure:
        yield f"Claims were not compared across studies ({chosen.event.failure}). The votes stand."
    if unjudged := sum(edge.relation == "unjudged" for edge in edges):
        yield f"Edges between studies that could not be judged: {unjudged}. The votes stand."
