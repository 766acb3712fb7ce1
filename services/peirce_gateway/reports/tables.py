"""Evidence, theses and sources as CSV."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from peirce_contracts.results.runs import SourceList, SourceRow
from peirce_contracts.results.synthesize import SynthesizeResult
from peirce_contracts.results.verify import Evidence, VerifyResult
from peirce_gateway.reports.sources import sources_by_id
from peirce_gateway.reports.text import printable
from peirce_sources.decisions import export_mark

_EVIDENCE = (
    *("source_id", "key", "title", "year", "doi"),
    *("outcome", "counted", "stance", "finding", "confidence", "reason"),
    *("study", "design", "comparator", "effect", "quote", "page", "section", "other_quotes"),
    *("corrected_by", "corrected_from", "correction_reason"),
    *("included", "pmid", "as_exported"),
)
_THESES = (
    *("id", "source", "source_type", "year", "topic", "claim_type", "claim", "confidence"),
    *("context", "page", "quote", "principles"),
)
_SOURCES = ("id", "key", "path", "status", "reason", "text", "standing", "title", "year", "doi")


def evidence_table(result: VerifyResult) -> str:
    """It has a row for every record found, duplicates included. `review` takes it back."""
    kept = sources_by_id(result)
    rows = [_evidence(kept[row.source_id], row) for row in result.evidence]
    for copy in (row for row in result.sources if row is not kept[row.id]):
        unjudged = {"stance": "unjudged", "counted": False, "outcome": "duplicate"}
        rows.append(dict(copy) | unjudged | {"source_id": copy.id})
    return _csv(_EVIDENCE, (row | {"as_exported": export_mark(row)} for row in rows))


def _evidence(source: SourceRow, row: Evidence) -> dict[str, object]:
    values = dict(source) | dict(row) | {"effect": row.effect and row.effect.text}
    if row.quotes:
        best, *others = row.quotes
        values |= {"quote": best.text, "page": best.page, "section": best.section}
        values["other_quotes"] = "\n".join(quote.text for quote in others)
    if row.correction:
        values["corrected_by"] = row.correction.actor
        values["corrected_from"] = row.correction.was
        values["correction_reason"] = row.correction.reason
    if row.inclusion:
        values["included"] = "yes" if row.inclusion.included else "no"
    return values


def thesis_table(result: SynthesizeResult) -> str:
    """It can be edited, and given back with `--theses`."""
    topics = {id_: cluster.topic for cluster in result.clusters for id_ in cluster.theses}
    rows = (
        {
            **dict(thesis),
            "topic": topics.get(thesis.id) or thesis.topic or result.topic,
            "page": thesis.quote.page,
            "quote": thesis.quote.text,
            "principles": " ".join(one.id for one in result.principles if thesis.id in one.covers),
        }
        for thesis in result.theses
    )
    return _csv(_THESES, rows)


def source_table(found: SourceList) -> str:
    # Without the byte order mark, Excel takes UTF-8 for another encoding.
    return "\ufeff" + _csv(_SOURCES, map(dict, found.sources))


def _csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula, so that gets an apostrophe."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) or text.startswith("\t") else text
