"""Sources as a listing and a spreadsheet, and those that a result rests on as citations."""

import csv
import io
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from peirce_contracts.errors import UsageError
from peirce_contracts.results.runs import RunResult, SourceList, SourceRow
from peirce_gateway.reports.plain import cell, count, line
from peirce_sources.citations import bibtex, ris

_TEXT = {"full": "full text", "abstract": "abstract", "title": "title only"}
_COLUMNS = ("id", "key", "path", "status", "reason", "text", "standing", "title", "year", "doi")


def listing(rows: Sequence[SourceRow]) -> str:
    """Plain lines, since laying out a table of 100,000 rows takes minutes."""
    width = max(30, min(shutil.get_terminal_size((120, 0)).columns, 160) - 52)
    lines = []
    for path, own in groupby(rows, key=lambda row: row.path):
        lines.append(line(path))
        for row in own:
            if row.status in ("failed", "erased"):
                lines.append(
                    f"  {row.status:<9} {line(': '.join(filter(None, [row.key, row.reason])))}"
                )
                continue
            title = line(row.title)
            title = title if len(title) <= width else f"{title[: width - 1]}…"
            extent = _TEXT[row.text or "title"]
            lines.append(f"  {row.status:<9} {row.id}  {extent:<10}  {row.year or '':<4}  {title}")
            if row.reason:
                lines.append(f"{'':12}{line(row.reason)}")
    return "\n".join([*lines, "", _summary(rows)])


def _summary(rows: Sequence[SourceRow]) -> str:
    statuses = Counter(row.status for row in rows)
    extents = Counter(str(row.text) for row in rows if row.status == "read")
    kinds = ", ".join(f"{extents[k]:,} {name}" for k, name in _TEXT.items() if extents[k])
    parts = [f"{statuses.pop('read', 0):,} read" + (f" ({kinds})" if kinds else "")]
    parts += [f"{number:,} {status}" for status, number in sorted(statuses.items())]
    files = count(len({row.path for row in rows}), "file")
    return f"{count(len(rows), 'record')} in {files}: {', '.join(parts)}."


def table(found: SourceList) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(_COLUMNS)
    writer.writerows(
        [cell(str(getattr(r, name) or "")) for name in _COLUMNS] for r in found.sources
    )
    return "\ufeff" + out.getvalue()  # Without the mark, Excel takes UTF-8 for another encoding.


def _read(found: SourceList | RunResult) -> list[SourceRow]:
    return [row for row in found.sources if row.status == "read"]


_FORMATS: dict[str, Callable[[SourceList], str]] = {
    ".bib": lambda found: bibtex(_read(found)),
    ".csv": table,
    ".json": lambda found: found.model_dump_json(indent=2) + "\n",
    ".ris": lambda found: ris(_read(found)),
}


def format_of(path: Path, inputs: Sequence[str]) -> Callable[[SourceList], str]:
    if path.suffix.lower() not in _FORMATS:
        raise UsageError(f"Can't write {path}: sources writes {', '.join(_FORMATS)}.")
    if any(path.resolve() == Path(given).expanduser().resolve() for given in inputs):
        raise UsageError(f"Can't write {path}: it is one of the sources.")
    return _FORMATS[path.suffix.lower()]


def counted(result: Any) -> list[SourceRow]:
    """The sources that voted, that a hypothesis cites, or whose theses a principle rests on."""
    if result.job == "verify":
        ids = {item.source_id for item in result.evidence if item.counted}
    elif result.job == "discover":
        ids = {c.source_id for hypothesis in result.hypotheses for c in hypothesis.citations}
    else:
        used = {thesis for principle in result.principles for thesis in principle.theses}
        ids = {thesis.source_id for thesis in result.theses if thesis.id in used}
    return [row for row in _read(result) if row.id in ids]


CITATIONS: dict[str, Callable[[Any], str]] = {
    ".bib": lambda result: bibtex(counted(result)),
    ".ris": lambda result: ris(counted(result)),
}
