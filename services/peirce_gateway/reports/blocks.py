"""The parts that a report is made of. `terminal` and `markdown` each draw them in their own way.

Blocks hold text as it was given, and only a renderer escapes it. A block with nothing in it is left
out, and so are None and False, so a report needs few conditions.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

Words: TypeAlias = "str | Span | OneForm | Iterable[Words] | Literal[False] | None"
Blocks: TypeAlias = "Block | OneForm | Iterable[Blocks] | Literal[False] | None"


@dataclass(frozen=True)
class Span:
    """Words in a style of their own. A `note` is a footnote's number. Markdown has no colour."""

    text: str
    style: Literal["plain", "strong", "muted", "code", "note"] = "plain"
    colour: str = ""


class Block:
    """A part of a report that begins on a line of its own."""


@dataclass(frozen=True)
class Title(Block):
    """What the report is about, and its answer if one word can give that."""

    text: str
    answer: Span | None = None


@dataclass(frozen=True)
class Section(Block):
    """Blocks under a heading. With no title, they are only set apart from their neighbours."""

    title: Words
    body: Blocks
    banner: bool = False


@dataclass(frozen=True)
class Entry(Block):
    """One of several like things, such as a study. The terminal hangs it beside its label."""

    label: Words
    title: Words
    body: Blocks


@dataclass(frozen=True)
class Paragraph(Block):
    words: Words


@dataclass(frozen=True)
class Quotation(Block):
    """A source's own words, and where they are from."""

    text: str
    origin: Words = None


@dataclass(frozen=True)
class Fact(Block):
    """A labelled value. Facts that follow one another are aligned."""

    label: str
    words: Words


@dataclass(frozen=True)
class Item(Block):
    """A line of a list."""

    words: Words
    marker: str = "-"


@dataclass(frozen=True)
class Footnote(Block):
    number: int
    words: Words


@dataclass(frozen=True)
class Table(Block):
    heads: Sequence[str]
    rows: Iterable[Sequence[str | int | None]]

    def cells(self) -> list[list[str]]:
        return [["" if cell is None else str(cell) for cell in row] for row in self.rows]


@dataclass(frozen=True)
class Diagram(Block):
    """Mermaid source, which its maker has escaped. The terminal leaves it out."""

    source: str


@dataclass(frozen=True)
class Hint(Block):
    """What to type next. It is never wrapped, so that it can be copied. Markdown leaves it out."""

    text: str


@dataclass(frozen=True)
class OneForm:
    """Blocks or words for the full form of a report alone, or for the brief form alone."""

    full: bool
    content: Any


def detail(*content: "Blocks | Words", unless: bool = False) -> Any:
    """Only for Markdown, which is the full form."""
    return content if unless else OneForm(True, content)


def brief(*content: "Blocks | Words") -> OneForm:
    """Only for the terminal, in place of some detail."""
    return OneForm(False, content)


def muted(text: str) -> Span:
    return Span(text, "muted")


def items(lines: Iterable[Words], *, numbered: bool = False) -> list[Item]:
    return [Item(words, f"{n}." if numbered else "-") for n, words in enumerate(lines, 1)]


def first(most: int, blocks: Iterable[Blocks]) -> Blocks:
    """The terminal shows so many, and says how many more there are."""
    every = list(blocks)
    rest = every[most:]
    more = bool(rest) and Hint(f"… and {len(rest):,} more; -o report.md lists them all.")
    return [every[:most], detail(rest), more]


def flatten(content: "Blocks | Words", *, full: bool) -> Iterator[Any]:
    """The blocks, or the strings and spans, that one form of the report has."""
    if isinstance(content, OneForm):
        yield from flatten(content.content if content.full == full else None, full=full)
    elif isinstance(content, str | Span | Block):
        yield from [content] if content else []
    elif content:
        for part in content:
            yield from flatten(part, full=full)


def spans(words: Words, *, full: bool) -> list[Span]:
    return [Span(part) if isinstance(part, str) else part for part in flatten(words, full=full)]
