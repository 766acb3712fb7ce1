"""Exports with a record a row: Zotero, Scopus, Embase, PubMed, Rayyan, Covidence and the like."""

from collections.abc import Iterator

from peirce_sources import limits
from peirce_sources.contents import Record, UnreadableError
from peirce_sources.readers.fields import field_name, mapped_record
from peirce_sources.tables import Row, Table, headed, no_header, read_sheets

_TEXT_FIELDS = {"title", "abstract", "text"}
_ADVICE = "a title, abstract or text column is needed"


def read(content: bytes | str, name: str) -> Iterator[Record]:
    sheets = read_sheets(content, field_name)
    if len(sheets) == 1 and _is_vertical(sheets[0][1]):
        yield from _vertical(sheets[0][1], name)
        return
    tables = [table for sheet, rows in sheets if (table := headed(rows, field_name, sheet))]
    if not tables:
        raise UnreadableError(f"{no_header(sheets)}; {_ADVICE}")
    usable = [table for table in tables if _TEXT_FIELDS & set(map(field_name, table.header))]
    if not usable:
        raise UnreadableError(
            f"{_ADVICE}, and the columns are: {', '.join(tables[0].header)[:200]}"
        )
    # A sheet of notes may hold the word "Title"; a sheet of records names several fields.
    usable = [table for table in usable if len(_columns(table)) > 1] or usable[:1]
    if refusal := limits.too_many(sum(len(table.rows) for table in usable)):
        raise UnreadableError(refusal)
    count = 0
    for table in usable:
        columns = _columns(table)
        for row in table.rows:
            count += 1
            key = f"{name}#{count}"
            if row.error:
                yield Record(key=key, error=row.error)
                continue
            record = mapped_record([(table.header[n], row.cells[n]) for n in columns], key)
            if record.error:
                record = Record(key=record.key, error=f"row {row.number}: {record.error}")
            yield record


def _columns(table: Table) -> list[int]:
    return [n for n, heading in enumerate(table.header) if field_name(heading)]


def _is_vertical(rows: list[Row]) -> bool:
    """Embase can export a field a row, with its name in the first column."""
    down = {field_name(row.cells[0]) for row in rows[:60]} - {None}
    across = max((len(set(map(field_name, row.cells)) - {None}) for row in rows[:60]), default=0)
    return "title" in down and len(down) >= 3 and across < 3


def _vertical(rows: list[Row], name: str) -> Iterator[Record]:
    records: list[list[tuple[str, object]]] = []
    for row in rows:
        label, values = row.cells[0], [cell for cell in row.cells[1:] if cell]
        if label.lower() == "title":
            records.append([])
        if records:
            records[-1].append((label, values))
    for number, fields in enumerate(records, 1):
        yield mapped_record(fields, f"{name}#{number}")
