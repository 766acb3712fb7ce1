"""Glyphs into lines. A line never crosses the gutter between columns or between table cells."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from peirce_sources.readers.pdf.glyphs import Glyph

Style = tuple[str, float]

# All distances are in ems.
_WORD_GAP = 0.14
_COLUMN_GAP = 0.8
_WIDEST_SPACE = 10
_AFTER_MARKER = 2.5
_MARKER = re.compile(r"\[?\d{1,3}(?:\.\d{1,2})*[.)\]]?|[•▪●◦*]")
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303"}


@dataclass(eq=False)
class Line:
    text: str
    left: float
    right: float
    baseline: float
    styles: Counter[Style]

    def __post_init__(self) -> None:
        self.style = self.styles.most_common(1)[0][0]
        self.size = self.style[1]


def lines_of(glyphs: Sequence[Glyph]) -> list[Line]:
    """A page's lines from the top down, whatever order the glyphs were drawn in."""
    pieces = [piece for row in _rows(list(_runs(glyphs))) for piece in _pieces(row)]
    return _rejoined(_without_line_numbers(pieces))


def _runs(glyphs: Sequence[Glyph]) -> Iterator[list[Glyph]]:
    """Glyphs drawn one after another along a line, with their superscripts."""
    run: list[Glyph] = []
    for glyph in glyphs:
        if run:
            last = run[-1]
            em = max(glyph.size, last.size)
            if abs(glyph.baseline - last.baseline) > 0.6 * em or not (
                -em < glyph.left - last.right < _COLUMN_GAP * em
            ):
                yield run
                run = []
        if run or not glyph.text.isspace():
            run.append(glyph)
    if run:
        yield run


def _rows(runs: list[list[Glyph]]) -> Iterator[list[list[Glyph]]]:
    """Runs that share a baseline, from left to right."""
    placed = [(sorted(run, key=lambda g: g.size)[len(run) // 2], run) for run in runs]
    row: list[list[Glyph]] = []
    first: Glyph | None = None
    for typical, run in sorted(placed, key=lambda pair: -pair[0].baseline):
        if first and first.baseline - typical.baseline > 0.45 * min(typical.size, first.size * 1.5):
            yield sorted(row, key=lambda run: run[0].left)
            row, first = [], None
        row.append(run)
        first = first or typical
    if row:
        yield sorted(row, key=lambda run: run[0].left)


def _pieces(row: list[list[Glyph]]) -> Iterator[Line]:
    held: list[Glyph] = []
    for run in row:
        while run[-1].text.isspace():
            run.pop()
        gap = run[0].left - held[-1].right if held else 0
        if held and gap > _COLUMN_GAP * min(run[0].size, held[-1].size):
            yield _line(held)
            held = []
        # Some programs draw text twice, slightly apart, to make it bold.
        if not (gap < 0 and [g.text for g in held[-len(run) :]] == [g.text for g in run]):
            held += run
    if held:
        yield _line(held)


def _line(glyphs: list[Glyph]) -> Line:
    styles = Counter((g.font, round(g.size, 1)) for g in glyphs if not g.text.isspace())
    size = styles.most_common(1)[0][0][1]
    parts, last = [glyphs[0].text], glyphs[0]
    for glyph in glyphs[1:]:
        raised = glyph.size < 0.85 * last.size and glyph.baseline > last.baseline + 0.2 * last.size
        if glyph.left - last.right > _WORD_GAP * max(size, glyph.size):
            parts.append(" ")
        elif raised and last.text.isdigit() and glyph.text in "0123456789−–-":
            parts.append("^")  # Otherwise 10⁶ would read as 106.
        parts.append(glyph.text)
        last = glyph
    text = " ".join("".join(parts).split())
    text = re.sub("([´¨ˆ˜])([aeiounAEIOU])", lambda m: m[2] + _ACCENTS[m[1]], text)
    # A maths font of several publishers stores "=" under the code of "¼".
    text = re.sub(r"\b([PpnNr]|OR|HR|RR) ?¼ ?(?=[\d.−])", r"\1 = ", text)
    baseline = next(g.baseline for g in glyphs if round(g.size, 1) == size)
    return Line(text, glyphs[0].left, max(g.right for g in glyphs), baseline, styles)


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """Manuscripts number their lines in the margin."""
    words = [line for line in lines if not line.text.isdecimal()]
    margin = sorted(line.left for line in words)[len(words) // 10] if words else 0
    numbers = [x for x in lines if x.text.isdecimal() and len(x.text) < 6 and x.right < margin]
    steps = sum(int(b.text) - int(a.text) == 1 for a, b in pairwise(numbers))
    if steps < max(4, len(words) // 2):
        return lines
    return [line for line in lines if line not in set(numbers)]


def _rejoined(pieces: list[Line]) -> list[Line]:
    """A wide gap is only a stretched space, unless the lines around start where it ends."""
    by_left = sorted(pieces, key=lambda piece: piece.left)
    lefts = [piece.left for piece in by_left]

    def starts_column(piece: Line) -> bool:
        slack = 0.1 * piece.size
        near = by_left[
            bisect_left(lefts, piece.left - slack) : bisect_right(lefts, piece.left + slack)
        ]
        return sum(abs(x.baseline - piece.baseline) < 5 * piece.size for x in near) > 2

    def is_marker(line: Line, piece: Line) -> bool:
        close = piece.left - line.right < _AFTER_MARKER * piece.size
        return close and piece.text[:1].isalpha() and _MARKER.fullmatch(line.text) is not None

    def bridged(line: Line, piece: Line) -> bool:
        return any(
            0.5 * line.size < abs(other.baseline - line.baseline) < 2.5 * line.size
            and other.left <= line.right
            and other.right >= piece.left
            # Past a few ems, only the two ends of a justified line are one line.
            and (piece.left - line.right < 2.5 * line.size or abs(other.right - piece.right) < 1)
            and abs(other.size - line.size) < 0.5
            for other in pieces
        )

    lines: list[Line] = []
    for piece in pieces:
        line = lines[-1] if lines else None
        if (
            line
            and abs(line.baseline - piece.baseline) < 0.3 * piece.size
            and 0 < piece.left - line.right < _WIDEST_SPACE * piece.size
            and (is_marker(line, piece) or (not starts_column(piece) and bridged(line, piece)))
        ):
            text = f"{line.text} {piece.text}"
            lines[-1] = Line(
                text, line.left, piece.right, line.baseline, line.styles + piece.styles
            )
        else:
            lines.append(piece)
    return lines
