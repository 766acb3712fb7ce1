"""A user's own table, in CSV, TSV, XLSX, JSON or JSON Lines, as rows with known columns."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar

from peirce_sources.cleaning import clean
from peirce_sources.contents import UnreadableError
from peirce_sources.decoding import decode
from peirce_sources.tables import Table, read_tables

T = TypeVar("T")
Columns = Mapping[str, Sequence[str]]
"""Each column's name, with other names that people give it."""

_BLANK = re.compile(r"[-–—?]*|#?n/?a|n\.? ?d\.?|none|null|nan|unknown", re.I)
_SHARE = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,2})?) ?(%?)", re.I)


@dataclass(frozen=True)
class Entry:
    """`place` is where its owner will find it, such as "row 7". Errors name it and the column."""

    place: str
    cells: Mapping[str, str]

    def fault(self, column: str, problem: str) -> UnreadableError:
        return UnreadableError(f"{self.place}, column {column}: {problem}")

    def text(self, column: str) -> str:
        if not (value := self.cells.get(column)):
            raise self.fault(column, "it is empty" if column in self.cells else "it is missing")
        return value

    def optional(self, column: str) -> str | None:
        value = self.cells.get(column, "")
        return None if _BLANK.fullmatch(value) else value

    def choice(self, column: str, value: str, choices: Mapping[T, Sequence[str]]) -> T:
        for choice, others in choices.items():
            if squeezed(value) in map(squeezed, (str(choice), *others)):
                return choice
        raise self.fault(column, f"{value[:60]!r} is none of {', '.join(map(str, choices))}")

    def share(self, column: str, value: str) -> float:
        """A share, written as 0.95, 0,95 or 95%."""
        found = _SHARE.fullmatch(_narrow(value).removeprefix("'").replace("−", "-"))
        if found is None:
            raise self.fault(column, f"{value[:60]!r} is not a number")
        number = Decimal(found[1].replace(",", ".")) / (100 if found[2] else 1)
        if not 0 <= number <= 1:
            hint = f"; for a percentage, write {value}%" if 2 <= number <= 100 else ""
            raise self.fault(column, f"{value[:60]} is not between 0 and 1{hint}")
        return float(number)

    def year(self, column: str) -> int | None:
        """Also from a date, and from a number that a spreadsheet formatted as 2,015 or 2015.0."""
        if (value := self.optional(column)) is None:
            return None
        value = _narrow(value)
        number = re.fullmatch(r"'?([12])[,. '’]?(\d{3})(?:[.,]0+|[a-z])?", value)
        dated = re.findall(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)", value)
        if number and int(number[1] + number[2]) < 2200:
            return int(number[1] + number[2])
        if len(dated) == 1 and not re.fullmatch(r"-?[\d]+[.,]?\d*", value):
            return int(dated[0])
        raise self.fault(column, f"{value[:60]!r} is not a year")


def squeezed(name: str) -> str:
    """Blind to letter case, spaces, underscores and a note in brackets."""
    return re.sub(r"\(.*\)|['’]s\b|[\W_]+", "", _narrow(name).casefold())


def read_entries(data: bytes, columns: Columns, required: Sequence[str]) -> list[Entry]:
    """The format is told from the content."""
    binary = data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
    text = "" if binary else decode(data).strip()
    if re.match(r'\[\s*[{\]]|\{\s*["}]', text):
        return list(_from_json(text, columns))
    names = _names(columns)
    tables = read_tables(data, lambda cell: squeezed(cell) in names)
    whole = [t for t in tables if set(required) <= _places(t.header, columns).keys()]
    # Another sheet of a workbook may hold notes, but one that nearly fits is a mistake.
    near = [t for t in tables if len(_places(t.header, columns)) >= max(2, len(required) - 1)]
    chosen = [t for t in tables if t in whole or t in near] or tables[:1]
    return [entry for t in chosen for entry in _from_table(t, columns, required, len(tables) > 1)]


def entries_of(records: Sequence[Any], columns: Columns) -> list[Entry]:
    return [_entry(f"row {n}", record, columns) for n, record in enumerate(records, 1)]


def _narrow(text: str) -> str:
    """East Asian keyboards type full-width letters and digits."""
    return unicodedata.normalize("NFKC", text)


def _names(columns: Columns) -> set[str]:
    return {squeezed(name) for column, others in columns.items() for name in (column, *others)}


def _places(header: Sequence[str], columns: Columns) -> dict[str, int]:
    """A column's own name wins over its other names."""
    cells = [squeezed(cell) for cell in header]
    found = {}
    for column, others in columns.items():
        if name := next((n for n in map(squeezed, (column, *others)) if n in cells), None):
            found[column] = cells.index(name)
    return found


def _from_table(
    table: Table, columns: Columns, required: Sequence[str], name_sheet: bool
) -> Iterator[Entry]:
    sheet = f"sheet {table.sheet}, " if name_sheet else ""
    places = _places(table.header, columns)
    head = f"{sheet}row {table.header_row}"
    if missing := [column for column in required if column not in places]:
        shown = ", ".join(filter(None, table.header))[:200]
        raise UnreadableError(f"{head}: the header has no column {missing[0]}. It has: {shown}")
    for column, place in places.items():
        if list(map(squeezed, table.header)).count(squeezed(table.header[place])) > 1:
            raise UnreadableError(f"{head}: the header has the column {column} twice")
    for row in table.rows:
        if row.error:
            raise UnreadableError(f"{sheet}{row.error}")
        cells = {column: clean(row.cells[place]) for column, place in places.items()}
        if any(cells.values()):
            yield Entry(f"{sheet}row {row.number}", cells)


def _from_json(text: str, columns: Columns) -> Iterator[Entry]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        if text.startswith("[") or not text.partition("\n")[0].rstrip().endswith("}"):
            raise UnreadableError(f"it is not valid JSON: {error}") from None
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                yield _entry(f"row {number}", _line(number, line), columns)
        return
    if isinstance(value, dict):
        lists = [v for v in value.values() if isinstance(v, list) and _are_records(v)]
        if len(lists) == 1:
            value = lists[0]
        elif value and _are_records(list(value.values())):
            value = [{"source": name, **record} for name, record in value.items()]
    yield from entries_of(value if isinstance(value, list) else [value], columns)


def _are_records(values: list[Any]) -> bool:
    return all(isinstance(value, dict) for value in values)


def _line(number: int, line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is nested too deeply")
        raise UnreadableError(f"row {number} is not valid JSON: {cause}") from None


def _entry(place: str, record: Any, columns: Columns) -> Entry:
    if not isinstance(record, Mapping):
        raise UnreadableError(f"{place} is not an object with named columns")
    values = list(record.values())
    cells = {}
    for column, at in _places([str(name) for name in record], columns).items():
        parts = values[at] if isinstance(values[at], list) else [values[at]]
        if any(isinstance(part, Mapping | list) for part in parts):
            raise UnreadableError(f"{place}, column {column}: it must be text or a number")
        text = "; ".join(str(part) for part in parts if part is not None)
        cells[column] = clean(text.encode(errors="replace").decode())
    return Entry(place, cells)
