"""From a verdict to its votes."""

from peirce_contracts.events.verify import Grounds, SourceJudged, VerdictReached
from peirce_contracts.results.audit import Step
from peirce_contracts.results.verify import Correction, Evidence, Inclusion, Link, VerifyResult
from peirce_views.provenance import Trail, group
from peirce_views.verify.counts import latest_count


def steps(trail: Trail, result: VerifyResult) -> list[Step]:
    verdict = result.verdict
    rule = trail.rule(
        latest_count(trail.state).basis or "none has been applied yet",
        "supported_at",
        "refuted_at",
        "min_confidence",
        "sparse_below",
    )
    counted = [_source(trail, row) for row in result.evidence if row.counted]
    judged = [row for row in result.evidence if row.outcome in ("no_vote", "failed", "pending")]
    screened = [
        Step(kind="excluded", text=trail.name(row.source_id), source_id=row.source_id)
        for row in result.evidence
        if row.outcome == "screened_out"
    ]
    edges = [
        _correction(edge.correction, f"Edge {edge.id}") for edge in result.edges if edge.correction
    ]
    conclusion = Step(
        kind="verdict",
        text=f"{verdict.label.upper()}: {result.hypothesis}",
        seq=trail.seq_of(VerdictReached),
        details=verdict.model_dump(mode="json"),
        because=[rule, Step(kind="flip", text=verdict.flip.text), *counted],
    )
    others = [
        group("no_vote", "Without a vote", (_source(trail, row) for row in judged)),
        group("screened_out", "Screened out as unrelated", screened),
        group("corrections", "Corrected edges", edges),
        group("links", "Linked as one study", (_link(trail, link) for link in result.links)),
    ]
    return [conclusion, *(step for step in others if step.because)]


def _source(trail: Trail, row: Evidence) -> Step:
    fact = trail.state.latest(SourceJudged).get(row.source_id)
    because = [_correction(row.correction, "The stance")] if row.correction else []
    if row.inclusion:
        because.append(_inclusion(row.inclusion))
    if fact and row.finding:
        quotes = (fact.event.content or Grounds()).quotes
        because.append(
            Step(
                kind="judgement",
                text=f"Finding {row.finding} at confidence {row.confidence}; design {row.design}, "
                f"comparator {row.comparator}",
                seq=fact.seq,
                source_id=row.source_id,
                details=fact.envelope.data,
                because=[*(trail.quote(row.source_id, q) for q in quotes), *trail.call(fact)],
            )
        )
    name = trail.name(row.source_id)
    return Step(
        kind="vote" if row.counted else "excluded",
        text=f"{row.stance.capitalize()}: {name}" if row.counted else f"{name}: {row.reason}",
        source_id=row.source_id,
        details={"stance": row.stance, "reason": row.reason_code},
        because=[*because, trail.source(row.source_id)],
    )


def _correction(correction: Correction, what: str) -> Step:
    return Step(
        kind="correction",
        text=f"{what} was corrected from {correction.was} to {correction.stance} by "
        f"{correction.actor}: {correction.reason or 'the reason was erased'}",
        seq=correction.seq,
        quote=correction.quote,
        details=correction.model_dump(mode="json"),
    )


def _inclusion(decided: Inclusion) -> Step:
    return Step(
        kind="inclusion",
        text=f"{'Included' if decided.included else 'Excluded'} by {decided.actor}: "
        f"{decided.reason or 'the reason was erased'}",
        seq=decided.seq,
        details=decided.model_dump(mode="json"),
    )


def _link(trail: Trail, link: Link) -> Step:
    return Step(
        kind="link",
        text=f"Linked by {link.actor}" + (f": {link.reason}" if link.reason else ""),
        seq=link.seq,
        details=link.model_dump(mode="json"),
        because=[
            Step(kind="report", text=trail.name(one), source_id=one, because=[trail.source(one)])
            for one in link.source_ids
        ],
    )
