"""A paper's table as lines of text, each of which can be read and quoted alone."""

from collections.abc import Sequence

from peirce_sources.cleaning import clean
from peirce_sources.safe_xml import Element, text_of

_MAX_SPAN = 50


def table_text(rows: Sequence[Sequence[str]], header_rows: int = 1) -> str:
    """One line a row, each value after its column's heading: "Age: Drug 65; Placebo 59"."""
    rows = [[clean(cell) for cell in row] for row in rows]
    if len(rows) <= header_rows:
        header_rows = 0
    width = max(map(len, rows), default=0)
    headings = [
        " ".join(dict.fromkeys(r[n] for r in rows[:header_rows] if n < len(r) and r[n]))
        for n in range(width)
    ]
    lines = [headings[0]] if headings and headings[0] else []
    for row in rows[header_rows:]:
        values = [
            f"{headings[n]} = {cell}" if headings[n] else cell
            for n, cell in enumerate(row)
            if n and cell
        ]
        label = row[0] if row else ""
        lines.append(": ".join(filter(None, [label, "; ".join(values)])))
    return "\n".join(filter(None, lines))


def markup_table_text(table: Element) -> str:
    """For HTML's table model, which JATS shares, and for the `row` and `entry` of CALS."""
    rows = list(table.iter("tr", "row"))
    header_rows = sum(row.getparent().tag == "thead" for row in rows) or 1
    grid: list[dict[int, str]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for cell in row.iterchildren("td", "th", "entry", "cell"):
            while left in grid[top]:
                left += 1
            text, across = text_of(cell), _span(cell, "colspan")
            for below in grid[top : top + _span(cell, "rowspan")]:
                for step in range(across):
                    below[left + step] = text if not step or top < header_rows else ""
            left += across
    cells = [[row.get(n, "") for n in range(max(row, default=-1) + 1)] for row in grid]
    return table_text(cells, header_rows)


def _span(cell: Element, name: str) -> int:
    given = cell.get(name, "1")
    return min(max(int(given), 1), _MAX_SPAN) if given.isdecimal() and len(given) < 6 else 1
