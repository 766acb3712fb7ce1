"""Writes blocks as Markdown. No text is read as Markdown or as HTML."""

import re
from itertools import groupby

from peirce_gateway.reports import blocks as b
from peirce_gateway.reports.text import joined, line

# An underscore inside a word means nothing. A sign or a number matters only where a list may begin.
_MARKUP = re.compile(r"[\\`*\[\]<>|#~&$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def document(blocks: b.Blocks) -> str:
    return _blocks(blocks, 2) + "\n"


def _blocks(blocks: b.Blocks, level: int) -> str:
    groups = (
        joined("\n" if kind in (b.Fact, b.Item) else "\n\n", *(_block(one, level) for one in alike))
        for kind, alike in groupby(b.flatten(blocks, full=True), type)
    )
    return joined("\n\n", *groups)


def _block(block: b.Block, level: int) -> str:
    match block:
        case b.Title(text, answer):
            return joined("\n\n", f"# {_text(text)}", _text(answer))
        case b.Section(title, body):
            heading = _text(title).removesuffix(":")
            inner = _blocks(body, level + bool(heading))
            return f"{'#' * level} {heading}\n\n{inner}" if heading and inner else inner
        case b.Entry(label, title, body):
            heading = joined(" ", "#" * level, _text(label).replace("\\.", "."), _text(title))
            return joined("\n\n", heading, _blocks(body, level + 1))
        case b.Paragraph(words):
            return _text(words)
        case b.Quotation(text, origin):
            return joined(" ", ">", _text(text), _text(origin))
        case b.Fact(label, words) if text := _text(words):
            return f"- **{_text(label).removesuffix(':')}:** {text}"
        case b.Item(words, marker) if text := _text(words):
            return f"{marker} {text}"
        case b.Footnote(number, words):
            return f"[^{number}]: {_text(words)}"
        case b.Diagram(source):
            return f"```mermaid\n{source}\n```"
        case b.Table(heads) if cells := block.cells():
            lines = [map(_text, heads), ["---"] * len(heads), *(map(_text, row) for row in cells)]
            return "\n".join(f"| {' | '.join(row)} |" for row in lines)
    return ""


def _text(words: b.Words) -> str:
    return "".join(map(_span, b.spans(words, full=True))).strip()


def _span(span: b.Span) -> str:
    text = line(span.text)
    if span.style == "note":
        return f"[^{text}]"
    if span.style == "code" and re.fullmatch(r"[\w.:/-]+", text):
        return f"`{text}`"
    text = _MARKUP.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), text)
    text = _LIST_NUMBER.sub(r"\1\\\2", text)
    if not text:
        return " " if span.text else ""
    text = f"**{text}**" if span.style == "strong" else text
    return " " * span.text[0].isspace() + text + " " * span.text[-1].isspace()
