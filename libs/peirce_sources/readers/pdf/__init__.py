"""PDF. pdfminer supplies the glyphs, and the modules here rebuild the paper from their places.

The order is glyphs, lines, tabular and boxes, paragraphs, outline.
"""

import logging
import math
import re
from collections.abc import Iterator, Sequence

from peirce_sources.building import Block, build_document
from peirce_sources.contents import Record, UnreadableError
from peirce_sources.identifiers import find_arxiv_id, find_doi
from peirce_sources.readers.fields import split_authors
from peirce_sources.readers.pdf import outline
from peirce_sources.readers.pdf.boxes import (
    Box,
    boxes_of,
    in_reading_order,
    running_heads,
    usual_leading,
)
from peirce_sources.readers.pdf.glyphs import UNKNOWN, Sheet, metadata, open_pdf, sheets
from peirce_sources.readers.pdf.lines import Line, lines_of
from peirce_sources.readers.pdf.paragraphs import Joiner, Paragraph, paragraphs_of, rejoined
from peirce_sources.readers.pdf.tabular import tables_of
from peirce_sources.roles import role_of

# It warns of harmless oddities in most publishers' files.
logging.getLogger("pdfminer").setLevel(logging.CRITICAL)

_YEAR = re.compile(
    r"(?:©|Copyright|Published|Cite this|Accepted)\D{0,40}(?:\d\d? \w+ )?((?:19|20)\d\d)\b"
)
_STAMP = re.compile(r"RETRACTED(?: ARTICLE)?")


def read(data: bytes, name: str) -> Iterator[Record]:
    pdf = open_pdf(data)
    pages: list[tuple[Sheet, list[Line]]] = []
    for sheet in sheets(pdf):
        pages.append((sheet, lines_of(sheet.glyphs)))
        sheet.glyphs = []
    warnings = _check_legible(pages)
    joiner = Joiner(line for _, lines in pages for line in lines)
    paragraphs, margins = _paragraphs(pages, joiner)
    stated, body = metadata(pdf), outline.body_style(paragraphs)
    title = outline.take_title(paragraphs, body, stated.get("title", ""))
    outline.mark_asides(paragraphs, body)
    outline.mark_headings(paragraphs, body)
    if gaps := _gaps(margins):
        warnings.append(f"pages of the paper are missing before {_pages(sorted(gaps))} of the file")
    paragraphs = rejoined(paragraphs, joiner, gaps)
    abstract = outline.take_abstract(paragraphs, body)

    imprint = "\n".join([margins[1], margins.get(2, ""), *_front_matter(paragraphs)])
    year = _YEAR.search(imprint) or re.search(r"\b((?:19|20)\d\d)[;,]", imprint)
    sideways = pages[0][0].sideways
    stamped = _STAMP.search(sideways) or any(_STAMP.fullmatch(line.text) for line in pages[0][1])
    document = build_document(
        name,
        title=title,
        blocks=_blocks(abstract, paragraphs),
        doi=find_doi(f"{stated.get('doi', '')} {stated.get('subject', '')}") or find_doi(imprint),
        arxiv_id=find_arxiv_id(sideways),
        year=year[1] if year else None,
        # A word processor fills the field with whoever saved the file.
        authors=split_authors(stated.get("author", "")) if title == stated.get("title") else (),
        standing="retracted" if stamped else "unchecked",
        warnings=warnings,
    )
    yield Record.of(document)


def _paragraphs(
    pages: Sequence[tuple[Sheet, list[Line]]], joiner: Joiner
) -> tuple[list[Paragraph], dict[int, str]]:
    """The text in reading order, and each page's running heads."""
    leading = usual_leading(lines for _, lines in pages)
    laid_out: list[tuple[Sheet, list[Box]]] = []
    for sheet, lines in pages:
        tables = tables_of(lines)
        cells = {line for table in tables for line in table.lines}
        laid_out.append((sheet, tables + boxes_of([x for x in lines if x not in cells], leading)))
    heads = running_heads(laid_out)
    if len(heads) == sum(len(boxes) for _, boxes in laid_out):
        heads = set()
    paragraphs: list[Paragraph] = []
    margins: dict[int, str] = {}
    for sheet, boxes in laid_out:
        margins[sheet.number] = "\n".join(box.text for box in boxes if box in heads)
        bottom = math.inf
        for n, box in enumerate(in_reading_order([box for box in boxes if box not in heads])):
            found = list(paragraphs_of(box, sheet.number, joiner))
            found[0].opens_column = n == 0 or box.bottom > bottom or box.top > bottom + 9
            paragraphs += found
            bottom = box.bottom
    return paragraphs, margins


def _gaps(margins: dict[int, str]) -> set[int]:
    """The pages whose printed number, as in "Page 9 of 11", jumps ahead."""
    gaps, skipped = set(), 0
    for page, text in margins.items():
        if printed := re.search(r"(?i)page (\d{1,4}) of \d", text):
            if int(printed[1]) - page > skipped and page > 1:
                gaps.add(page)
            skipped = int(printed[1]) - page
    return gaps


def _front_matter(paragraphs: Sequence[Paragraph]) -> Iterator[str]:
    """Where a paper's own DOI stands. One in its text or references is another paper's."""
    for paragraph in paragraphs:
        if paragraph.page > 1 or (paragraph.level and role_of(paragraph.text) == "references"):
            return
        if paragraph.role == "boilerplate" or re.match(
            r"(?i)doi\b|https?://\S*doi", paragraph.text
        ):
            yield paragraph.text


def _blocks(abstract: Sequence[Paragraph], rest: Sequence[Paragraph]) -> Iterator[Block]:
    if abstract:
        yield Block("Abstract", level=1, page=abstract[0].page)
        yield from (Block(p.text, level=2 if p.level else 0, page=p.page) for p in abstract)
        yield Block("", level=1)
    in_references, table = False, None
    for p in rest:
        if p.level:
            role = role_of(p.text)
            # A line of a reference can look like a heading, and must not end the list.
            if (
                in_references
                and not role
                and not re.search(r"(?i)appendi|annex|supplement|^\w\W", p.text)
            ):
                yield Block(p.text, page=p.page)
                continue
            yield Block(p.text, level=1 if in_references else p.level, page=p.page)
            in_references = role == "references"
        else:
            table = (p.section or table) if p.role == "table" else None
            yield Block(p.text, role=p.role, page=p.page, section=p.section or table)


def _check_legible(pages: Sequence[tuple[Sheet, list[Line]]]) -> list[str]:
    """Raises if the text can't be trusted at all. Returns warnings about parts of it."""
    texts = {sheet.number: " ".join(line.text for line in lines) for sheet, lines in pages}
    text = " ".join(texts.values()).strip()
    scanned = [s.number for s, _ in pages if s.has_image and len(texts[s.number]) < 20]
    damaged = [sheet.number for sheet, _ in pages if sheet.damaged]
    if not text and (damaged or not pages):
        raise UnreadableError("the PDF is damaged: no page can be read")
    if not text or len(scanned) > 0.8 * len(pages):
        raise UnreadableError("the PDF has no text layer, as in a scan; run OCR on it first")
    if _is_garbled(text):
        raise UnreadableError("the PDF's text is garbled: its fonts name no letters; run OCR on it")
    lost = [
        n
        for n, page in texts.items()
        if re.search(rf"{UNKNOWN} ?\.?\d|[a-z]{UNKNOWN}|{UNKNOWN}[a-z]", page)
    ]
    notes = {
        "no text layer, as in a scan or a full-page figure": scanned,
        "damaged, so text may be missing": damaged,
        f"a font hides some characters, shown as {UNKNOWN}; minus signs may be among them": lost,
    }
    return [f"{_pages(numbers)}: {note}" for note, numbers in notes.items() if numbers]


def _pages(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 8} more" if numbers[8:] else ""
    return f"page{'s' if numbers[1:] else ''} {', '.join(map(str, numbers[:8]))}{more}"


def _is_garbled(text: str) -> bool:
    solid = text.replace(" ", "")
    if solid.count(UNKNOWN) > 0.1 * len(solid) + 2:
        return True
    if len(solid) < 200:
        return False
    latin = re.findall("[a-z]", solid.lower())
    vowels = sum(letter in "aeiouy" for letter in latin)
    odd = len(re.findall(r"[^\w.,()%=<>±−–/:;-]|[\x80-\xff]", solid))
    return odd > 0.4 * len(solid) or (len(latin) > len(solid) / 2 and vowels < 0.22 * len(latin))
