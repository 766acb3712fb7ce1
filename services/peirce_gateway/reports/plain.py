"""Keeps other people's text from being read as markup, an escape sequence or a formula."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|#~&$]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def line(text: str | None) -> str:
    """For the terminal: on one line, with no control character."""
    return printable(" ".join((text or "").split()))


def markdown(text: str | None) -> str:
    entities = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
    return _MARKDOWN.sub(lambda found: entities.get(found[0], f"\\{found[0]}"), line(text))


def cell(text: str | None) -> str:
    """For CSV: a spreadsheet would run a cell that starts like a formula."""
    text = text or ""
    formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if formula else text


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def console(*, stderr: bool = False) -> "Console":
    """It reads no markup in strings. Style with `rich.text.Text`."""
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    made.width = min(made.width, 110) if made.is_terminal else 100
    return made
