"""Word documents, as they read with every tracked change accepted."""

import io
import re
import zipfile
from collections.abc import Iterator

import docx

from peirce_sources.building import Block
from peirce_sources.contents import Record
from peirce_sources.readers.grids import table_text
from peirce_sources.readers.prose import prose_record
from peirce_sources.readers.symbols import SYMBOL_FONT
from peirce_sources.safe_xml import Element, parse_xml

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_UNREAD = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "instrText", "txbxContent"})
_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


def read(data: bytes, name: str) -> Iterator[Record]:
    document = docx.Document(io.BytesIO(data))
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    blocks = list(_blocks(document.element.body, styles))
    title = next((block for block in blocks[:5] if block.role == "title"), None)
    blocks = [Block(b.text, level=1) if b.role == "title" else b for b in blocks if b is not title]
    if not title and blocks[1:] and re.fullmatch(r".{,250}[^.:,;]", blocks[0].text.strip()):
        blocks[0] = Block(blocks[0].text, level=1)
    yield prose_record(name, [*blocks, *_notes(data)], title=title.text if title else "")


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _setting(element: Element, *path: str) -> str | None:
    found = element.find("/".join(_W + step for step in path))
    return None if found is None else str(found.get(_W + "val", ""))


def _blocks(parent: Element, styles: dict[str, str]) -> Iterator[Block]:
    carried = ""
    for child in parent:
        if _tag(child) == "p":
            text, carried = carried + _text(child), ""
            if any(_setting(child, "pPr", "rPr", mark) is not None for mark in ("del", "moveFrom")):
                carried = text  # The paragraph mark was deleted, so the text runs on.
            elif text.strip():
                yield _paragraph(
                    text, child, styles.get(_setting(child, "pPr", "pStyle") or "", "")
                )
            for box in child.iter(_W + "txbxContent"):
                if not any(_tag(above) in _UNREAD for above in box.iterancestors()):
                    yield from _blocks(box, styles)
        elif _tag(child) == "tbl":
            if carried.strip():
                yield Block(carried)
            carried = ""
            yield Block(table_text(list(_rows(child))), role="table")
        elif _tag(child) not in _UNREAD:
            yield from _blocks(child, styles)
    if carried.strip():
        yield Block(carried)


def _paragraph(text: str, element: Element, style: str) -> Block:
    outline = _setting(element, "pPr", "outlineLvl") or ""
    if style == "title":
        return Block(text, role="title")
    if style in ("author", "date") or style.startswith("toc "):
        return Block(text, role="boilerplate")
    if "bibliography" in style:
        return Block(text, role="references")
    # A long "heading" is body text in the wrong style, and must stay quotable.
    if len(text) < 200:
        if heading := re.fullmatch(r"heading (\d)", style):
            return Block(text, level=int(heading[1]))
        if re.fullmatch("[0-8]", outline):
            return Block(text, level=int(outline) + 1)
    return Block(text)


def _rows(table: Element) -> Iterator[list[str]]:
    for row in table.iter(_W + "tr"):
        if next(row.iterancestors(_W + "tbl")) is table and _setting(row, "trPr", "del") is None:
            cells: list[str] = []
            for cell in row.iter(_W + "tc"):
                if next(cell.iterancestors(_W + "tr")) is row:
                    span = int(_setting(cell, "tcPr", "gridSpan") or 1)
                    cells += [_text(cell), *[""] * min(span - 1, 50)]
            yield cells


def _text(element: Element) -> str:
    text = ""
    for child in element:
        tag = _tag(child)
        if tag == "t":
            text += child.text or ""
        elif tag == "sym":
            code = chr(int(child.get(_W + "char", "20"), 16) & 0xFF)
            text += SYMBOL_FONT.get(code, code) if child.get(_W + "font") == "Symbol" else " "
        elif tag not in _UNREAD:
            inner = _CHARACTERS.get(tag) or _text(child)
            raised = tag == "r" and _setting(child, "rPr", "vertAlign") == "superscript"
            exponent = raised and text[-1:].isdigit() and re.match(r"[−–-]?\d", inner)
            text += f"^{inner}" if exponent else f"{inner} " if tag == "p" else inner
    return text


def _notes(data: bytes) -> Iterator[Block]:
    package = zipfile.ZipFile(io.BytesIO(data))
    for part in ("word/footnotes.xml", "word/endnotes.xml"):
        if part in package.namelist():
            texts = [_text(note) for note in parse_xml(package.read(part).decode("utf-8-sig"))]
            if any(text.strip() for text in texts):
                yield Block("Notes", level=1)
                yield from map(Block, texts)
