"""Small operations on text that every kind of report uses."""

import re
from collections import Counter
from collections.abc import Iterable

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PLURALS = {"hypothesis": "hypotheses", "thesis": "theses"}


def printable(text: str) -> str:
    """With no character that could move a terminal's cursor or reorder its text."""
    return _CONTROL.sub("\ufffd", text)


def line(text: str | None) -> str:
    """Printable, and on one line."""
    return printable(" ".join((text or "").split()))


def short(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[: width - 1].rstrip()}…"


def joined(separator: str, *parts: object) -> str:
    """The parts that are not empty."""
    return separator.join(str(part) for part in parts if part)


def count(number: int, noun: str) -> str:
    """Such as "1 study" or "1,200 studies"."""
    plural = _PLURALS.get(noun) or re.sub("(?<![aeiou])y$", "ie", noun) + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def tally(values: Iterable[str]) -> str:
    """Such as "5 read, 1 failed"."""
    return ", ".join(f"{number:,} {value}" for value, number in Counter(values).items())
