"""Draws blocks in the terminal. No text is read as markup or as an escape sequence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import rich.table
from rich.console import Console
from rich.text import Text

from peirce_gateway.reports import blocks as b
from peirce_gateway.reports.text import printable

_STYLES = {"strong": "bold", "muted": "dim", "code": "dim"}
_RULE = Text("=" * 40, "bold")


def new_console(*, stderr: bool = False) -> Console:
    """It reads no markup in strings. Style with `rich.text.Text`."""
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    made.width = min(made.width, 110) if made.is_terminal else 100
    return made


def show(blocks: b.Blocks, console: Console | None = None) -> None:
    console = console or new_console()
    for line in _Column(console, console.width).lines(blocks):
        console.print(line, soft_wrap=True)


@dataclass(frozen=True)
class _Column:
    """The width that is left for blocks, beside any labels."""

    console: Console
    width: int

    def lines(self, blocks: b.Blocks) -> list[Text]:
        """A blank line sets each section and entry apart from what is around it."""
        lines: list[Text] = []
        was_apart = False
        for kind, alike in groupby(b.flatten(blocks, full=False), type):
            group, apart = list(alike), kind in (b.Section, b.Entry)
            margin = max(map(_label_width, group))
            for block in group:
                if own := list(self._block(block, margin)):
                    lines += [Text(), *own] if lines and (apart or was_apart) else own
                    was_apart = apart
        return lines

    def _block(self, block: b.Block, margin: int) -> Iterator[Text]:
        match block:
            case b.Title(text, answer):
                word = answer and [replace(answer, text=answer.text.upper())]
                yield from self._wrapped(_text(text, "bold"), _label(word, 2))
            case b.Section(title, body, banner) if lines := self.lines(body):
                heading = _text(title, "bold")
                if banner:
                    yield from (_RULE, Text(f"  {heading.plain.upper()}", "bold"), _RULE, Text())
                else:
                    yield from self._wrapped(heading)
                yield from lines
            case b.Entry(label, title, body):
                head = _label(label, 2)
                inner = _Column(self.console, self.width - len(head))
                yield from _beside(
                    head, [*inner._wrapped(_text(title, "bold")), *inner.lines(body)]
                )
            case b.Paragraph(words):
                yield from self._wrapped(_text(words))
            case b.Quotation(text, origin):
                quoted = Text.assemble(_text(f"“{text}”", "italic"), " ", _text(origin, "dim"))
                yield from self._wrapped(quoted)
            case b.Fact(label, words):
                yield from self._wrapped(_text(words), _label(label, margin - len(label)))
            case b.Item(words, marker):
                yield from self._wrapped(_text(words), Text(f"  {marker} "))
            case b.Footnote(number, words):
                yield from self._wrapped(_text(words), Text(f"[{number}]".ljust(5)))
            case b.Hint(text):
                yield _text(text, "dim")
            case b.Table():
                yield from self._table(block)

    def _wrapped(self, text: Text, label: Text | None = None) -> list[Text]:
        label = label or Text()
        if re.fullmatch(r"\w*", text.plain, re.ASCII):  # A hash stays whole, to be copied.
            return _beside(label, [text] if text else [])
        return _beside(label, list(text.wrap(self.console, max(20, self.width - len(label)))))

    def _table(self, table: b.Table) -> Iterator[Text]:
        """A row takes one line, and the last column is cut to fit."""
        grid = rich.table.Table(box=None, pad_edge=False, expand=True)
        for head in table.heads:
            grid.add_column(head, no_wrap=True, ratio=1 if head == table.heads[-1] else None)
        for row in table.cells():
            grid.add_row(*map(_text, row))
        for line in self.console.render_lines(grid, self.console.options.update_width(self.width)):
            yield Text.assemble(*((part.text, part.style or "") for part in line))


def _text(words: b.Words, style: str = "") -> Text:
    text = Text(style=style)
    for span in b.spans(words, full=False):
        shown = printable(re.sub(r"\s+", " ", span.text))
        shown = f"[{shown}]" if span.style == "note" else shown
        text.append(
            shown if text else shown.lstrip(), f"{_STYLES.get(span.style, '')} {span.colour}"
        )
    return text


def _label_width(block: b.Block) -> int:
    return len(block.label) + 2 if isinstance(block, b.Fact) and _text(block.words) else 0


def _label(words: b.Words, gap: int) -> Text:
    text = _text(words, "cyan")
    return text + " " * gap if text else text


def _beside(label: Text, lines: list[Text]) -> list[Text]:
    margins = [label, *[Text(" " * len(label))] * len(lines)]
    hung = [Text.assemble(margin, line) for margin, line in zip(margins, lines, strict=False)]
    for line in hung:
        line.rstrip()
    return hung
