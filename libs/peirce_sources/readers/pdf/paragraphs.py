"""Boxes into paragraphs, whole across line ends, columns and pages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from peirce_contracts.documents import Role
from peirce_sources.building import PAGE_TURN
from peirce_sources.cleaning import clean
from peirce_sources.readers.pdf.boxes import Box
from peirce_sources.readers.pdf.lines import Line, Style
from peirce_sources.readers.prose import is_section_name

_ENDED = re.compile(r"[.?!][\"”’)\]]* ?(?:\[?\d{1,3}(?:[ ,–-]+\d{1,3})*\]?)?$")
_UNFINISHED = re.compile(r"(?:[,(=]|\b(?:the|a|an|of|and|or|in|to|with|for|than|was|were))$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_KEPT_PREFIXES = frozenset({"self", "non", "well", "double", "single", "long", "short", "high"})

_PREFIXES = _KEPT_PREFIXES | {"pre", "post", "anti", "multi"}


@dataclass(eq=False)
class Paragraph:
    """`fills` is whether its last line reaches the margin. `level` is set for a heading."""

    text: str
    page: int
    styles: Counter[Style] = field(default_factory=Counter)
    lines: int = 1
    fills: bool = False
    role: Role | None = None
    level: int = 0
    section: str | None = None
    opens_column: bool = False

    @property
    def style(self) -> Style:
        return self.styles.most_common(1)[0][0]

    @property
    def size(self) -> float:
        return self.style[1]

    @property
    def last_page(self) -> int:
        return self.page + self.text.count(PAGE_TURN)


def is_ended(text: str) -> bool:
    tail = text[-40:]
    return _ENDED.search(tail) is not None and not re.search(r"(?<![\w)%])\d+\.\d+$|=\S+\d$", tail)


class Joiner:
    """Decides whether a hyphen at a line's end belongs to the word, from the paper's own words."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._words: set[str] = set()
        heads: list[str] = []
        count = 0
        for line in lines:
            found = _WORD.findall(clean(line.text).lower())
            broken = line.text.endswith(("-", "‐", "\xad"))
            self._words.update(found[line.text[:1].islower() : -1 if broken else None])
            heads += found[-1:] if broken else []
            count += len(line.text) > 25
        # A word processor breaks a line only at a hyphen that was typed, so after a whole word.
        pieces = sum(head not in self._words and head not in _PREFIXES for head in heads)
        self._splits_words = count < 100 or pieces > count / 60

    def join(self, before: str, after: str, turns: int = 0) -> str:
        mark = PAGE_TURN * turns
        if before.endswith("\xad"):
            return before[:-1] + mark + after
        if before.endswith(("-", "‐")) and self._is_one_word(before, after):
            return before[:-1] + mark + after
        tight = re.search(r"\S[-‐–—/]$", before[-2:]) and not (
            before.endswith("-") and re.match(r"(?:and|or|to) ", after)
        )
        signed = before.endswith(("−", "-")) and after[:1].isdigit()
        return before + ("" if tight or signed else " ") + mark + after

    def _is_one_word(self, before: str, after: str) -> bool:
        start = re.search(r"[^\W\d_]{2,}$", clean(before[-40:-1]))
        end = re.match(r"[^\W\d_]+", clean(after[:40]))
        if not start or not end:
            return False
        head, tail = start.group().lower(), end.group().lower()
        if f"{head}-{tail}" in self._words or head + tail in self._words:
            return head + tail in self._words
        if not end.group().islower() or not start.group()[1:].islower() or tail in ("and", "or"):
            return False
        compound = len(head) > 3 and len(tail) > 3 and {head, tail} <= self._words
        return self._splits_words and not compound and head not in _KEPT_PREFIXES


def paragraphs_of(box: Box, page: int, joiner: Joiner) -> Iterator[Paragraph]:
    if box.rows is not None:
        yield Paragraph(box.rows, page, box.lines[0].styles.copy(), role="table")
        return
    right = box.right
    leading = min((a.baseline - b.baseline for a, b in pairwise(box.lines)), default=0)
    held = Paragraph(box.lines[0].text, page, box.lines[0].styles.copy())
    for last, line in pairwise(box.lines):
        # Extra space above a capital starts the next item of a list, which has no full stops.
        extra = 1.1 if right - last.right > 8 * last.size else 1.2
        spaced = last.baseline - line.baseline > extra * leading and line.text[:1].isupper()
        if _breaks(held, last, line, right) or (spaced and not _UNFINISHED.search(last.text)):
            yield held
            held = Paragraph(line.text, page, line.styles.copy())
        else:
            held.text = joiner.join(held.text, line.text)
            held.styles += line.styles
            held.lines += 1
    last = box.lines[-1]
    wide = len(last.text) > 25 or (held.lines > 1 and right - box.left > 10 * last.size)
    held.fills = wide and right - last.right < max(6 * last.size, (right - box.left) / 4)
    held.fills |= _UNFINISHED.search(last.text) is not None
    yield held


def _breaks(held: Paragraph, last: Line, line: Line, right: float) -> bool:
    ended = is_ended(last.text)
    next_word = (line.right - line.left) * (len(line.text.split(" ")[0]) + 2) / len(line.text)
    short = right - last.right > next_word + last.size
    if line.style not in last.styles and last.style not in line.styles:
        return ended or short or (held.lines < 3 and not line.text[:1].islower())
    if short and held.lines == 1 and is_section_name(last.text) and not line.text[:1].islower():
        return True
    indented = 0.6 * line.size < line.left - last.left < 5 * line.size
    opens = line.text[:1].isupper() and is_section_name(line.text)
    return line.text.startswith("•") or (
        ended and (short or indented or opens) and not line.text[:1].islower()
    )


def rejoined(paragraphs: Iterable[Paragraph], joiner: Joiner, gaps: set[int]) -> list[Paragraph]:
    """Each paragraph with its rest, which is the next text in the same type, past any float.

    `gaps` are the pages before which some are missing.
    """
    done: list[Paragraph] = []
    for part in paragraphs:
        start = None if part.level or part.role or part.section else _start_of(part, done)
        if start is None or gaps.intersection(range(start.last_page + 1, part.page + 1)):
            done.append(part)
            continue
        start.text = joiner.join(start.text, part.text, part.page - start.last_page)
        start.styles += part.styles
        start.lines += part.lines
        start.fills = part.fills
    return done


def _start_of(part: Paragraph, done: list[Paragraph]) -> Paragraph | None:
    runs_on = part.text[:1].islower()
    for earlier in reversed(done[-150:]):
        if earlier.level and not runs_on:
            return None
        if earlier.level or earlier.role or earlier.section or part.page - earlier.last_page > 3:
            continue
        if (
            earlier.style[0] in {font for font, _ in part.styles}
            and abs(earlier.size - part.size) < 0.15
        ):
            # Right under it and with a capital, it is the next item of a list.
            moved = part.opens_column or earlier is not done[-1] or earlier.lines > 3
            if earlier.fills and (runs_on or (moved and not is_ended(earlier.text))):
                return earlier
            if runs_on and not is_ended(earlier.text) and len(earlier.text) > 60:
                return earlier
            # A stray label or formula may stand between the two halves.
            if len(earlier.text) > 25 or is_ended(earlier.text):
                return None
    return None
