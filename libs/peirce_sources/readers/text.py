"""Plain text and Markdown. One reader serves both, since people mix them freely."""

import re
from collections.abc import Iterator

from peirce_sources.building import Block
from peirce_sources.cleaning import without_markup
from peirce_sources.contents import Record
from peirce_sources.readers.fields import field_name, record_fields
from peirce_sources.readers.grids import table_text
from peirce_sources.readers.prose import is_section_name, prose_record

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.S)
_FIELD = re.compile(r"^([A-Za-z][\w -]{0,20}):[ \t]*(.*(?:\n(?:[ \t]+|- ).*)*)", re.M)
_HEADER_FIELDS = ("title", "authors", "doi", "year", "venue", "url", "pmid", "source_type")
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
_RULE = re.compile(r" {0,3}(?:={3,}|-{3,}|\*{3,}|```.*|~~~.*)\s*")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+(?=\S)")
_TABLE_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\((?:[^()\s]|\([^()\s]*\))*(?: \"[^\"\n]*\")?\)")
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3}|`)(?=[^\s*_])([^*_`\n]+)(?<=\S)\1(?![\w*])")


def read(text: str, name: str) -> Iterator[Record]:
    given, body = _header(text.strip())
    fields = record_fields(given)
    blocks = list(_blocks(re.sub(r"<!--.{0,5000}?-->", "", body, flags=re.S).split("\n")))
    if not fields.get("title") and blocks[1:] and _looks_like_title(blocks[0]):
        blocks[0] = Block(blocks[0].text, level=1)
    yield prose_record(name, blocks, **fields)


def _header(text: str) -> tuple[list[tuple[str, object]], str]:
    """Fields from YAML front matter, or from opening lines such as "Title: ..."."""
    if (front := _FRONT_MATTER.match(text)) and _FIELD.search(front[1]):
        found = _FIELD.findall(front[1])
        return [(key, _yaml_value(value)) for key, value in found], text[front.end() :]
    given: list[tuple[str, object]] = []
    while (
        (line := _FIELD.match(text)) and field_name(line[1]) in _HEADER_FIELDS and given[9:] == []
    ):
        if len(line[2]) > 300:
            break
        given.append((line[1], line[2]))
        text = text[line.end() :].lstrip()
    return given, text


def _yaml_value(value: str) -> object:
    value = value.strip().lstrip(">|").strip()
    if value.startswith("- "):
        return [item.strip(" \"'") for item in re.split(r"(?:^|\n)\s*- ", value)]
    if value.startswith("[") and value.endswith("]"):
        return [item.strip(" \"'") for item in re.findall(r"\s*\"[^\"]*\"|[^,]+", value[1:-1])]
    return value[1:-1] if value[:1] in "\"'" and value[:1] == value[-1:] else value


def _looks_like_title(block: Block) -> bool:
    text = block.text.strip()
    return not block.role and len(text) < 250 and not text.endswith((".", ":", ",", ";", "!"))


def _blocks(lines: list[str]) -> Iterator[Block]:
    held: list[str] = []
    for number, line in enumerate([*lines, ""]):
        line = re.sub(r"^\s*(?:> )+", "", line)
        heading = _HEADING.match(line)
        if len(held) == 1 and re.fullmatch(r"={3,}|-{3,}", line.strip()):
            yield Block(_inline(held.pop()), level=1 if "=" in line else 2)
            continue
        ended = not held or held[-1].rstrip().endswith((".", "?", "!", ")", "]"))
        alone = (ended or number == 1) and line.lstrip()[:1].isupper()
        named = alone and is_section_name(line)
        item = _ITEM.match(line) if ended or not line.lstrip()[:1].isdigit() else None
        if heading or named or item or not line.strip() or _RULE.fullmatch(line):
            if held:
                yield _paragraph(held)
            held = [line[item.end() :]] if item else []
            if heading:
                yield Block(_inline(heading[2].rstrip("# ")), level=len(heading[1]))
            elif named:
                yield Block(line)
        else:
            held.append(line)


def _paragraph(lines: list[str]) -> Block:
    if len(lines) > 2 and "|" in lines[1] and _TABLE_RULE.fullmatch(lines[1]):
        rows = [_inline(line).strip().strip("|").split("|") for line in [lines[0], *lines[2:]]]
        return Block(table_text(rows), role="table")
    return Block(_inline(" ".join(lines)))


def _inline(text: str) -> str:
    return without_markup(_EMPHASIS.sub(r"\2", _LINK.sub(r"\1", text)))
