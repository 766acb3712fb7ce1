"""From a principle to its theses, and to the tensions that were settled on the way."""

from collections.abc import Mapping

from peirce_contracts.results.audit import Step
from peirce_contracts.results.synthesize import (
    Principle,
    SynthesizeResult,
    TensionRow,
    Thesis,
    ThesisEdge,
)
from peirce_views.provenance import Trail, group

_THRESHOLDS = {
    "universal": ("consensus", "cluster_sources"),
    "resolved": ("resolved_factor",),
    "conditional": ("conditional_confidence",),
    "extension": ("extension_threshold", "extension_factor"),
}


def steps(trail: Trail, result: SynthesizeResult) -> list[Step]:
    theses = {thesis.id: _thesis(trail, thesis) for thesis in result.theses}
    edges = {edge.id: _edge(edge) for edge in result.edges}
    tensions = {row.id: _tension(trail, row, edges) for row in result.tensions}
    shown = {tension for principle in result.principles for tension in principle.tensions}
    reasons = result.validation.reasons
    uncovered = [
        Step(kind="excluded", text=f"{one}: {reasons.get(one, 'uncovered')}", because=[theses[one]])
        for one in result.validation.uncovered
    ]
    silent = [
        Step(kind="excluded", text=f"{trail.name(s.source_id)}: {s.reason}", source_id=s.source_id)
        for s in result.silent
    ]
    others = [
        group("tensions", "Other tensions", (t for key, t in tensions.items() if key not in shown)),
        group("uncovered", "Theses that no principle covers", uncovered),
        group("silent", "Sources that gave no thesis", silent),
        group("corrections", "Corrected", (edges[e.id] for e in result.edges if e.correction)),
    ]
    principles = [_principle(trail, one, theses, tensions) for one in result.principles]
    return principles + [step for step in others if step.because]


def _principle(
    trail: Trail, principle: Principle, theses: Mapping[str, Step], tensions: Mapping[str, Step]
) -> Step:
    caveat = group("caveat", "In its caveat", (theses[one] for one in principle.caveat_theses))
    return Step(
        kind="principle",
        text=f"{principle.id} ({principle.type}, {principle.confidence:g}): {principle.claim}",
        details={"id": principle.id},
        because=[
            trail.rule(principle.derivation, *_THRESHOLDS[principle.type], "confidence_floor"),
            *(theses[one] for one in principle.theses),
            *(tensions[one] for one in principle.tensions),
            *([caveat] if caveat.because else []),
        ],
    )


def _thesis(trail: Trail, thesis: Thesis) -> Step:
    facts = (thesis.source, thesis.source_type, thesis.year, f"confidence {thesis.confidence:g}")
    return Step(
        kind="thesis",
        text=f"{thesis.id} ({', '.join(str(fact) for fact in facts if fact)}): {thesis.claim}",
        source_id=thesis.source_id,
        because=[trail.quote(thesis.source_id, thesis.quote), trail.source(thesis.source_id)],
    )


def _tension(trail: Trail, tension: TensionRow, edges: Mapping[str, Step]) -> Step:
    outcome = f"{tension.winner} wins by {tension.method}" if tension.winner else tension.method
    rule = trail.rule(
        "authority, then recency, then specificity, then consensus", "authority_gap", "recency_gap"
    )
    return Step(
        kind="tension",
        text=f"{tension.sides[0].lead} against {tension.sides[1].lead}: {outcome}",
        because=[
            rule,
            *(Step(kind="resolution", text=step.explanation) for step in tension.steps),
            *(edges[one] for one in tension.edges if one in edges),
        ],
    )


def _edge(edge: ThesisEdge) -> Step:
    fixed = edge.correction
    how = (
        f"corrected from {fixed.was or 'unjudged'} by {fixed.actor}: {fixed.reason}"
        if fixed
        else f"by {edge.basis}, confidence {edge.confidence:g}"
    )
    return Step(
        kind="correction" if fixed else "judgement",
        text=f"{edge.theses[0]} and {edge.theses[1]}: {edge.relation}, {how}",
        seq=fixed.seq if fixed else None,
        details={"edge": edge.id},
    )
