"""CSV, TSV and XLSX as people save them: any separator or encoding, notes above the header."""

import csv
import datetime
import io
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from peirce_sources import limits
from peirce_sources.archives import office_format
from peirce_sources.contents import UnreadableError
from peirce_sources.decoding import decode

Recogniser = Callable[[str], object]

_SEPARATORS = ",\t;|"
_HEADER_WITHIN = 60


@dataclass(frozen=True)
class Row:
    """`number` is the row as a spreadsheet shows it. With an `error`, cells may be misplaced."""

    number: int
    cells: tuple[str, ...]
    error: str | None = None


@dataclass(frozen=True)
class Table:
    """Every row is as wide as the header. Cells are trimmed text; empty rows are left out."""

    header: tuple[str, ...]
    rows: tuple[Row, ...]
    sheet: str | None = None
    header_row: int = 1


def read_tables(data: bytes | str, recognises: Recogniser) -> list[Table]:
    """One table for each visible sheet that has a header; a CSV file is one sheet.

    The header is the early row with the most cells for which `recognises` returns a true value.
    Raises UnreadableError, naming the cause, when the file is no table or no sheet has a header.
    """
    sheets = read_sheets(data, recognises)
    tables = [table for name, rows in sheets if (table := headed(rows, recognises, name))]
    if not tables:
        raise no_header(sheets)
    return tables


def read_sheets(data: bytes | str, recognises: Recogniser) -> list[tuple[str | None, list[Row]]]:
    """Each sheet's name and its rows that are not empty, before any header is looked for."""
    if isinstance(data, bytes) and data.startswith(b"PK\x03\x04"):
        if office_format(data) != "xlsx":
            raise UnreadableError("the file is a Word document, not a table")
        return list(_workbook(data))
    if isinstance(data, bytes) and data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnreadableError("the file is an old or protected workbook; save it as .xlsx or CSV")
    text = data if isinstance(data, str) else decode(data)
    return [(None, list(_delimited(text, _separator(text, recognises))))]


def no_header(sheets: list[tuple[str | None, list[Row]]]) -> UnreadableError:
    first = next((rows[0] for _, rows in sheets if rows), None)
    if first is None:
        return UnreadableError("the table is empty")
    shown = ", ".join(first.cells)[:120]
    return UnreadableError(f"no row names the columns (row {first.number} holds: {shown})")


def headed(rows: list[Row], recognises: Recogniser, sheet: str | None = None) -> Table | None:
    scores = [_score(row, recognises) for row in rows[:_HEADER_WITHIN]]
    if not any(scores):
        return None
    at = scores.index(max(scores))
    header, body = rows[at].cells, rows[at + 1 :]
    while not header[-1] and not any(any(row.cells[len(header) - 1 :]) for row in body):
        header = header[:-1]
    if body and next(filter(None, body[-1].cells)).lower().rstrip(":") in (
        "total",
        "totals",
        "sum",
    ):
        body.pop()
    fitted = (_fitted(row, len(header), ragged=sheet is not None) for row in body)
    return Table(header, tuple(r for r in fitted if r.cells != header), sheet, rows[at].number)


def _separator(text: str, recognises: Recogniser) -> str:
    head = text[:200_000]

    def fit(separator: str) -> tuple[float, int]:
        """How many columns the header names, weighed by the share of rows as wide as it."""
        rows = list(islice(_delimited(head, separator), _HEADER_WITHIN))
        if not rows:
            return 0, 0
        header = max(rows, key=lambda row: _score(row, recognises))
        alike = sum(len(row.cells) == len(header.cells) for row in rows) / len(rows)
        return _score(header, recognises) * (0.25 + alike), len(header.cells)

    return max(_SEPARATORS, key=fit)


def _score(row: Row, recognises: Recogniser) -> int:
    return sum(bool(recognises(cell)) for cell in set(row.cells) if 0 < len(cell) < 80)


def _fitted(row: Row, width: int, *, ragged: bool) -> Row:
    error = row.error
    if any(row.cells[width:]) and not ragged:
        error = error or (
            f"row {row.number} has {len(row.cells)} cells and the header {width}; "
            "a cell that holds the separator needs quotes"
        )
    return Row(row.number, (row.cells + ("",) * width)[:width], error)


def _delimited(text: str, separator: str) -> Iterator[Row]:
    """A stray quote costs its own row, and does not swallow the rows below."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))
    lines = io.StringIO(text, newline="\n").readlines()
    at = number = 0
    while at < len(lines):
        rest = map(lines.__getitem__, range(at, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=True)
        error, number = None, number + 1
        try:
            cells = next(reader)
            at += reader.line_num
        except csv.Error:
            line, at = lines[at].rstrip("\n"), at + 1
            # Web of Science's tab-separated files never quote, so their quotes are text.
            quoting: int = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
            cells = next(csv.reader([line], delimiter=separator, quoting=quoting))  # type: ignore[arg-type]
            if separator != "\t" and line.count('"') % 2:
                error = f"row {number} has a quote that is never closed, or is cut short"
        trimmed = tuple(map(_trimmed, cells))
        if any(trimmed):
            yield Row(number, trimmed, error)


def _trimmed(cell: str) -> str:
    cell = cell.strip()
    guarded = cell.startswith('="') and re.fullmatch(r'="(.*)"', cell)
    return guarded[1] if guarded else cell


def _workbook(data: bytes) -> Iterator[tuple[str | None, list[Row]]]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = [(s.title, _sheet(s)) for s in book.worksheets if s.sheet_state == "visible"]
    except (UnreadableError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error type of its own for damage.
        raise UnreadableError(f"the workbook is damaged ({str(error)[:100]})") from None
    yield from sheets


def _sheet(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # Exporters often state a wrong size, which would cut rows off.
    rows = []
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if any(cells := tuple(map(_cell_text, values))):
            rows.append(Row(number, cells))
    return rows


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value).replace("_x000D_", "").strip()
