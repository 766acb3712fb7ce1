"""What the reports of verify say, in any format. The text returned is not yet escaped."""

from collections.abc import Mapping
from dataclasses import dataclass

from peirce_contracts.documents import Quote
from peirce_contracts.results.runs import SourceRow
from peirce_contracts.results.verify import Correction, Evidence, VerifyResult
from peirce_gateway.reports.plain import count

CAVEAT = "This is a count of studies, not a meta-analysis: it weighs neither size nor quality."
_COMPARATORS = {
    "named": "against the named comparator",
    "placebo": "against placebo",
    "usual_care": "against usual care",
    "no_treatment": "against no treatment",
    "active": "against another treatment",
}
_FLOW = {
    "counted": "counted",
    "no_vote": "without a vote",
    "screened_out": "screened out",
    "duplicate": "duplicate",
    "failed": "failed",
    "pending": "not judged yet",
}


@dataclass(frozen=True)
class Section:
    title: str
    rows: list[Evidence]


def sections(result: VerifyResult) -> list[Section]:
    """Screened-out sources and duplicates are left to the flow, and to the evidence table."""
    groups: dict[str, list[Evidence]] = {
        title: [] for title in ("For", "Against", "Reviews, not counted", "No vote", "Failed")
    }
    for row in result.evidence:
        if row.counted:
            groups["For" if row.stance == "supports" else "Against"].append(row)
        elif row.outcome == "no_vote":
            groups["Reviews, not counted" if row.reason_code == "review" else "No vote"].append(row)
        elif row.outcome == "failed":
            groups["Failed"].append(row)
    return [Section(title, rows) for title, rows in groups.items() if rows]


def sources_by_id(result: VerifyResult) -> Mapping[str, SourceRow]:
    """Of the copies of one text, the one that was kept."""
    return {row.id: row for row in sorted(result.sources, key=lambda r: r.status != "duplicate")}


def tally(result: VerifyResult) -> str:
    verdict = result.verdict
    if not verdict.supports + verdict.refutes:
        return "No study has a vote."
    sparse = " That is sparse evidence." if verdict.sparse else ""
    studies = count(verdict.supports, "study", "studies")
    return f"{studies} for, {verdict.refutes:,} against.{sparse}"


def flow(result: VerifyResult) -> str:
    numbers = result.flow.model_dump()
    parts = [f"{numbers[field]:,} {words}" for field, words in _FLOW.items() if numbers[field]]
    return count(result.flow.found, "source") + (f": {', '.join(parts)}." if parts else ".")


def name(source: SourceRow) -> str:
    return (source.title or source.key) + (f" ({source.year})" if source.year else "")


def facts(row: Evidence) -> list[str]:
    """The design, the comparator and the judgement, as far as they are known."""
    judged = row.finding and f"{row.finding.replace('_', ' ')}, confidence {row.confidence:.2f}"
    parts = (
        row.design if row.design != "other" else None,
        _COMPARATORS.get(row.comparator or ""),
        judged and f"finding: {judged}",
    )
    return [part for part in parts if part]


def place(quote: Quote) -> str:
    return ", ".join(part for part in (quote.section, quote.page and f"p. {quote.page}") if part)


def shown_effect(row: Evidence, quotes: list[Quote]) -> Quote | None:
    """The effect, unless one of these quotes holds it already."""
    effect = row.effect
    if effect is None or any(q.start <= effect.start and effect.end <= q.end for q in quotes):
        return None
    return effect


def override(correction: Correction) -> str:
    reason = f": {correction.reason}" if correction.reason else "."
    return (
        f"Corrected from {correction.was} to {correction.stance} by "
        f"{correction.actor or 'someone'} on {correction.time[:10]}{reason}"
    )
