"""The evidence table as CSV: a row for every record found."""

import csv
import io

from peirce_contracts.results.runs import SourceRow
from peirce_contracts.results.verify import Evidence, VerifyResult
from peirce_gateway.reports.plain import cell, printable
from peirce_gateway.reports.verify_words import sources_by_id

_SOURCE = ("key", "title", "year", "doi")
_JUDGEMENT = ("outcome", "counted", "stance", "finding", "confidence", "reason")
_STUDY = ("study", "design", "comparator")
COLUMNS = (
    "source_id",
    *_SOURCE,
    *_JUDGEMENT,
    *_STUDY,
    *("effect", "quote", "page", "section", "other_quotes"),
    *("corrected_by", "corrected_from", "correction_reason"),
)


def evidence_table(result: VerifyResult) -> str:
    kept = sources_by_id(result)
    rows = [_row(kept[row.source_id], row) for row in result.evidence]
    rows += [_row(copy, _copy(copy)) for copy in result.sources if copy is not kept[copy.id]]
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    return text.getvalue()


def _copy(source: SourceRow) -> Evidence:
    return Evidence(
        source_id=source.id,
        stance="unjudged",
        counted=False,
        outcome="duplicate",
        reason=source.reason,
    )


def _row(source: SourceRow, row: Evidence) -> dict[str, object]:
    values = {
        "source_id": row.source_id,
        **{column: getattr(source, column) for column in _SOURCE},
        **{column: getattr(row, column) for column in (*_JUDGEMENT, *_STUDY)},
        "effect": row.effect.text if row.effect else None,
    }
    if row.quotes:
        best, *others = row.quotes
        values |= {"quote": best.text, "page": best.page, "section": best.section}
        values["other_quotes"] = "\n".join(quote.text for quote in others)
    if row.correction:
        values["corrected_by"] = row.correction.actor
        values["corrected_from"] = row.correction.was
        values["correction_reason"] = row.correction.reason
    return values


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return cell(printable(value)) if isinstance(value, str) else value
