"""From a ranked hypothesis to its scores, citations and evidence."""

from peirce_contracts.documents import Quote
from peirce_contracts.ideas import Citation
from peirce_contracts.results.audit import Step
from peirce_contracts.results.discover import DiscoverResult, Hypothesis, Weighed
from peirce_views.provenance import Trail, group

CRITERIA = ("specificity", "connection_validity", "novelty", "feasibility", "grounding")


def steps(trail: Trail, result: DiscoverResult) -> list[Step]:
    rule = trail.rule(
        "the composite is the weighted mean of the scores that could be measured; rank by it, then "
        "by connection validity, then by specificity",
        *(f"weight_{name}" for name in CRITERIA),
        "lowest_score",
        "borderline_at",
        "pass_at",
    )
    ranked = [_hypothesis(trail, hypothesis) for hypothesis in result.hypotheses]
    return [group("ranking", f"Hypotheses for: {result.question}", [rule, *ranked])]


def _hypothesis(trail: Trail, hypothesis: Hypothesis) -> Step:
    scores = hypothesis.scores
    marks = [
        Step(
            kind="score",
            text=f"{name.replace('_', ' ')} {getattr(scores, name) or 'not measured'}: "
            f"{scores.explanations.get(name, '')}",
        )
        for name in CRITERIA
    ]
    parts = [
        group("scores", f"Composite {scores.composite}: {hypothesis.reason}", marks),
        group("citations", "Cites", (_citation(trail, c) for c in hypothesis.citations)),
        group(
            "unverified",
            "Unverified references, which count for nothing",
            (Step(kind="reference", text=text) for text in hypothesis.unverified_references),
        ),
        group("evidence", "Evidence", (_weighed(trail, row) for row in hypothesis.evidence)),
    ]
    return Step(
        kind="hypothesis",
        text=f"{hypothesis.rank}. {hypothesis.title} ({hypothesis.verdict}, {hypothesis.origin})",
        details={"id": hypothesis.id, "statement": hypothesis.statement},
        because=[part for part in parts if part.because],
    )


def _citation(trail: Trail, citation: Citation) -> Step:
    first = Quote(text=citation.quote, start=citation.start, end=citation.end, page=citation.page)
    quotes = [trail.quote(citation.source_id, quote) for quote in (first, *citation.also)]
    return Step(
        kind="citation",
        text=trail.name(citation.source_id),
        source_id=citation.source_id,
        because=[*quotes, trail.source(citation.source_id)],
    )


def _weighed(trail: Trail, row: Weighed) -> Step:
    aside = "" if row.counted else f" (not counted: {row.reason})"
    quotes = [trail.quote(row.source_id, quote) for quote in row.quotes]
    return Step(
        kind="judgement",
        text=f"{row.stance.capitalize()}: {trail.name(row.source_id)}{aside}",
        source_id=row.source_id,
        details={"finding": row.finding, "confidence": row.confidence},
        because=[*quotes, trail.source(row.source_id)],
    )
