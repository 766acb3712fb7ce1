"""Finds tables of numbers among a page's lines, so that they are read row by row."""

import re
from collections.abc import Iterator, Sequence

from peirce_sources.readers.grids import table_text
from peirce_sources.readers.pdf.boxes import Box
from peirce_sources.readers.pdf.lines import Line

CAPTION = re.compile(r"(table|fig(?:ure)?\.?) ?([A-Z]?\d+|[IVX]+)\b", re.I)
_NUMBER = re.compile(r"[<>≤≥~(−–+$-]? ?\.?\d(?:[^A-Za-z]|to|vs?){0,40}[a-z]?")
_CELL_CHARS = 32


def tables_of(lines: Sequence[Line]) -> list[Box]:
    groups: list[list[list[Line]]] = []
    for row in _number_rows(lines):
        home = next((group for group in groups if _follows(group[-1], row)), None)
        if home:
            home.append(row)
        else:
            groups.append([row])
    tables: list[Box] = []
    free = list(lines)
    for group in groups:
        enough = len(group) > 2 or (len(group) == 2 and len(group[0]) > 2)
        if enough and {line for row in group for line in row} <= set(free):
            tables.append(_table(group, free))
            taken = set(tables[-1].lines)
            free = [line for line in free if line not in taken]
    return tables


def _same_baseline(lines: Sequence[Line]) -> Iterator[list[Line]]:
    row: list[Line] = []
    for line in sorted(lines, key=lambda line: -line.baseline):
        if row and row[0].baseline - line.baseline > 0.4 * line.size:
            yield sorted(row, key=lambda line: line.left)
            row = []
        row.append(line)
    if row:
        yield sorted(row, key=lambda line: line.left)


def _number_rows(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """A label, a number, and the short cells that follow."""
    for row in _same_baseline(lines):
        first = next((n for n in range(1, len(row)) if _NUMBER.fullmatch(row[n].text)), None)
        if first is None:
            continue
        row, first = _of_one_size(row, row[first])
        start = max(first - 1, 0)
        while start and len(row[start].text) < _CELL_CHARS > len(row[start - 1].text):
            start -= 1
        end = next((n for n in range(first, len(row)) if len(row[n].text) > 45), len(row))
        if end - start > 1:
            yield row[start:end]


def _of_one_size(row: list[Line], cell: Line) -> tuple[list[Line], int]:
    kept = [line for line in row if abs(line.size - cell.size) < 0.08 * cell.size]
    return kept, kept.index(cell)


def _follows(above: list[Line], row: list[Line]) -> bool:
    close = above[0].baseline - row[0].baseline < 7 * row[0].size
    aligned = any(a.left < b.right and b.left < a.right for a in above[1:] for b in row[1:])
    return close and aligned and abs(above[1].size - row[1].size) < 0.5


def _table(group: list[list[Line]], lines: Sequence[Line]) -> Box:
    cells = [line for row in group for line in row]
    size, top, bottom = group[0][1].size, group[0][1].baseline, group[-1][1].baseline
    left, right = min(c.left for c in cells) - 2 * size, max(c.right for c in cells) + 4 * size
    inside = [x for x in lines if left < x.left and x.right < right and abs(x.size - size) < 0.7]
    body = list({*cells, *(x for x in inside if bottom - size / 2 < x.baseline < top + size / 2)})
    widest = max(group, key=len)
    columns = [(cell.left, cell.right) for cell in widest]
    header: list[Line] = []
    for row in reversed(list(_same_baseline([x for x in inside if x.baseline > top + size / 2]))):
        lowest = max((x.baseline for x in header), default=top)
        prose = len(row) == 1 and row[0].left < columns[0][1] and row[0].right > columns[1][0]
        if row[0].baseline - lowest > 2.6 * size or prose or CAPTION.match(row[0].text):
            break
        header = row + header
    rows = [_cells(header, columns, spanning=True)]
    for row in _same_baseline(sorted(body, key=lambda line: line.left)):
        made = _cells(row, columns, spanning=False)
        if rows[1:] and not any(made[1:]) and not made[0][:1].isupper():
            rows[-1][0] += f" {made[0]}"  # A label that runs on to a second line.
        else:
            rows.append(made)
    return Box([*header, *body], table_text(rows))


def _cells(lines: list[Line], columns: list[tuple[float, float]], *, spanning: bool) -> list[str]:
    cells = [""] * len(columns)
    for line in lines:
        overlaps = [min(line.right, right) - max(line.left, left) for left, right in columns]
        under = [n for n, overlap in enumerate(overlaps) if overlap > 0]
        for n in under if spanning and under else under[:1] or [overlaps.index(max(overlaps))]:
            cells[n] = f"{cells[n]} {line.text}".strip()
    return cells
