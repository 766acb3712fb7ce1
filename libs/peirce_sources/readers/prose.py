"""What plain text, Markdown, Word and HTML share: a title and blocks, with few fields."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from peirce_sources.building import Block, build_document
from peirce_sources.cleaning import clean
from peirce_sources.contents import Record, UnreadableError
from peirce_sources.identifiers import find_doi
from peirce_sources.roles import is_abstract, role_of

_OWN_DOI = re.compile(r"\W*(?:doi\b|https?://(?:dx\.)?doi\.org/)", re.I)


def is_section_name(line: str) -> bool:
    """Whether a line with no heading style is, even so, a heading such as "2. Methods"."""
    line = line.strip()
    short = len(line.split()) <= 5 and not re.search(r"[a-z]\.$|: *\S", line)
    return short and (is_abstract(line) or role_of(line) is not None)


def prose_record(name: str, blocks: Sequence[Block], title: str = "", **fields: Any) -> Record:
    blocks = [block for block in blocks if block.text.strip()]
    if blocks and blocks[0].level and not is_section_name(blocks[0].text):
        # A heading with nothing under it is all the source says, so it stays evidence.
        if len(blocks) == 1 and not title:
            blocks = [Block(blocks[0].text)]
        elif not title or clean(blocks[0].text).lower() == clean(title).lower():
            title, blocks = blocks[0].text, blocks[1:]
    for n, block in enumerate(blocks):
        if not block.level and not block.role and is_section_name(block.text):
            blocks[n] = replace(block, level=_section_level(blocks[:n]))
        elif n < 8 and _OWN_DOI.match(block.text) and len(block.text) < 120:
            if not any(role_of(b.text) == "references" for b in blocks[:n]):
                fields["doi"] = fields.get("doi") or find_doi(block.text)
            blocks[n] = replace(block, role="boilerplate")
    document = build_document(name, title=title, blocks=blocks, **fields)
    if not document.text:
        raise UnreadableError("the file holds no text")
    return Record.of(document)


def _section_level(before: Sequence[Block]) -> int:
    return next((b.level for b in reversed(before) if b.level and is_section_name(b.text)), 1)
