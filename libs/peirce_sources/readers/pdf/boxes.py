"""Lines into boxes of text, and boxes into reading order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from peirce_sources.readers.pdf.glyphs import Sheet
from peirce_sources.readers.pdf.lines import Line

_MARGIN = 0.12
_PAGE_NUMBER = re.compile(r"\W*(?:page )?\d{1,4}(?: ?(?:of|/) ?\d{1,4})?\W*", re.I)


@dataclass(eq=False)
class Box:
    """Lines under one another. `rows` is set for a table, and then holds its text."""

    lines: list[Line]
    rows: str | None = None

    @property
    def left(self) -> float:
        return min(line.left for line in self.lines)

    @property
    def right(self) -> float:
        return max(line.right for line in self.lines)

    @property
    def top(self) -> float:
        return max(line.baseline + line.size for line in self.lines)

    @property
    def bottom(self) -> float:
        return min(line.baseline for line in self.lines)

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def usual_leading(pages: Iterable[Sequence[Line]]) -> dict[float, float]:
    """For each type size, the commonest distance between lines, in ems. Drafts double it."""
    seen: dict[float, Counter[float]] = defaultdict(Counter)
    for lines in pages:
        for n, line in enumerate(lines):
            below = next((x for x in lines[n + 1 : n + 8] if _overlap(line, x)), None)
            if below and below.size == line.size and len(line.text) > 25:
                leading = round((line.baseline - below.baseline) / (line.size or 1), 1)
                if 0.9 <= leading <= 2.6:
                    seen[line.size][leading] += 1
    return {size: c.most_common(1)[0][0] for size, c in seen.items() if c.total() > 2}


def boxes_of(lines: Sequence[Line], leading: dict[float, float]) -> list[Box]:
    boxes: list[Box] = []
    within_reach: list[Box] = []
    usual = max(1.3, min(leading.values(), default=0))

    def excess(box: Box, line: Line) -> float:
        """How many ems further below the box the line is than its next line would be."""
        last = box.lines[-1]
        return (last.baseline - line.baseline) / (last.size or 1) - leading.get(last.size, usual)

    for line in lines:
        # Lines of neighbouring columns come in only rough order, so a box stays open for a while.
        within_reach = [box for box in within_reach if excess(box, line) < 2]
        above = [b for b in within_reach if excess(b, line) < 0.28 and _overlap(b.lines[-1], line)]
        if len(above) == 1 and _continues(above[0].lines[-1], line, lines):
            above[0].lines.append(line)
        else:
            boxes.append(Box([line]))
            within_reach = [*(box for box in within_reach if box not in above), boxes[-1]]
    return boxes


def _overlap(one: Line, other: Line) -> bool:
    return min(one.right + one.size, other.right) > max(one.left - one.size / 2, other.left) and (
        other.left < one.right or other.left < one.left + 3 * one.size
    )


def _continues(last: Line, line: Line, page: Sequence[Line]) -> bool:
    if abs(last.size - line.size) > 0.06 * line.size:
        return False
    # Two lines side by side under one: the columns begin here.
    return last.right - line.right < 4 * line.size or not any(
        abs(other.baseline - line.baseline) < line.size / 2 and line.right < other.left < last.right
        for other in page
    )


def running_heads(pages: Sequence[tuple[Sheet, list[Box]]]) -> set[Box]:
    """Page numbers, and what repeats in the top or bottom margin."""
    found: set[Box] = set()
    alike: dict[tuple[str, bool], list[tuple[int, Box]]] = defaultdict(list)
    for sheet, boxes in pages:
        margin = _MARGIN * (sheet.top - sheet.bottom)
        for box in boxes:
            above = box.bottom > sheet.top - margin
            if len(box.lines) > 3 or not (above or box.top < sheet.bottom + margin):
                continue
            if _PAGE_NUMBER.fullmatch(box.text):
                found.add(box)
            alike[re.sub(r"[\d\W]+", "", box.text), above].append((sheet.number, box))
    for group in alike.values():
        for _, box in group:
            same_place = {page for page, other in group if abs(other.top - box.top) < 3}
            # A sentence that differs only in its numbers is a result, not a running head.
            varies = box.text.endswith(".") and len({other.text for _, other in group}) > 1
            if len(same_place) >= (2 if len(pages) < 8 else 3) and not varies:
                found.add(box)
    return found


def in_reading_order(boxes: list[Box]) -> list[Box]:
    """Down the left of the best gutter and then down its right, between whatever spans it."""
    extents = {box: (box.left, box.right, box.top, box.bottom) for box in boxes}

    def balance(gutter: float, among: list[Box]) -> float:
        spans = [extents[box] for box in among]
        left = sum(top - bottom for _, right, top, bottom in spans if right <= gutter)
        return min(left, sum(top - bottom for start, _, top, bottom in spans if start > gutter))

    def ordered(among: list[Box], depth: int) -> list[Box]:
        gutters = sorted({round(extents[box][0]) - 1.0 for box in among})
        gutter = max(gutters, key=lambda x: balance(x, among), default=0.0)
        if depth > 6 or not balance(gutter, among):
            return among
        done: list[Box] = []
        band: list[Box] = []
        for box in [*among, None]:
            if box and not extents[box][0] <= gutter < extents[box][1]:
                band.append(box)
                continue
            left = [x for x in band if extents[x][1] <= gutter]
            right = [x for x in band if extents[x][0] > gutter]
            # A centred heading over a short line is not a second column.
            stacked = left and right and right[-1].bottom > left[0].top and len(right[0].lines) < 3
            done += band if stacked else ordered(left, depth + 1) + ordered(right, depth + 1)
            done += [box] if box else []
            band = []
        return done

    # A table with nothing beside it divides the page, however narrow it is.
    done: list[Box] = []
    above: list[Box] = []
    for box in sorted(boxes, key=lambda box: (-round(box.top), box.left)):
        _, _, top, bottom = extents[box]
        beside = (x for x in boxes if extents[x][3] < top and extents[x][2] > bottom)
        if box.rows and len(above) > 1 and all(len(x.lines) < 4 or x is box for x in beside):
            done, above = [*done, *ordered(above, 0), box], []
        else:
            above.append(box)
    return done + ordered(above, 0)
