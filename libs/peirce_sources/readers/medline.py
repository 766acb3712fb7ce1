"""MEDLINE tagged text, which PubMed saves as .nbib or .txt."""

import re
from collections.abc import Iterator
from typing import Any

from Bio import Medline

from peirce_contracts.documents import Notice, NoticeKind, Standing
from peirce_sources.building import build_document
from peirce_sources.contents import Record
from peirce_sources.identifiers import find_doi

_TAG = re.compile(r"(?=[A-Za-z ]{4}[-–] |[A-Z]{2,4} *-(?: |$)|PMID-)([A-Za-z]{2,4}) *[-–] ?(.*)")
_NOTICE_OF: dict[str, NoticeKind] = {"ROF": "retraction", "EFR": "correction", "ECF": "concern"}


def read(text: str, name: str) -> Iterator[Record]:
    for number, lines in enumerate(_chunks(text), 1):
        entry = Medline.read(iter(lines))  # type: ignore[no-untyped-call]
        yield _record(entry, f"{name}#{number}")


def _chunks(text: str) -> Iterator[list[str]]:
    """Biopython ends a record at a blank line and nowhere else, which edited files break."""
    lines: list[str] = []
    seen: set[str] = set()
    after_blank = False
    for line in text.replace("\xa0", " ").split("\n"):
        if match := _TAG.match(line):
            tag = match[1].upper()
            if tag in seen and (tag == "PMID" or (tag in ("PMC", "OWN", "TI") and after_blank)):
                yield lines
                lines, seen = [], set()
            seen.add(tag)
            lines.append(f"{tag:4}- {match[2] or ''}")
        elif lines and line.strip() and (line[0].isspace() or not after_blank):
            lines.append(f"      {line.strip()}")
        after_blank = not line.strip() or (after_blank and not match and not line[0].isspace())
    if lines:
        yield lines


def _record(entry: dict[str, Any], fallback_key: str) -> Record:
    def text(*tags: str) -> str:
        value = next((entry[tag] for tag in tags if entry.get(tag)), "")
        return value if isinstance(value, str) else " ".join(value)

    standing: Standing = "retracted" if "RIN" in entry else "unchecked"
    if standing == "unchecked" and ("EIN" in entry or "CRI" in entry):
        standing = "corrected"
    marked = re.search(r"(\S+) \[doi\]", f"{text('AID')} {text('LID')}")
    document = build_document(
        text("PMID", "PMC").strip() or fallback_key,
        title=text("TI", "BTI", "TT"),
        abstract=text("AB", "OAB"),
        doi=marked[1] if marked else text("SO"),
        pmid=text("PMID"),
        year=text("DP"),
        authors=entry.get("FAU") or entry.get("AU") or entry.get("CN", ()),
        venue=text("JT", "TA"),
        publication_types=entry.get("PT", ()),
        registrations=[text("SI")],
        standing=standing,
        notices=[n for tag, kind in _NOTICE_OF.items() for n in _notices(kind, text(tag))],
        warnings=["an expression of concern has been published"] if "ECI" in entry else [],
    )
    return Record.of(document)


def _notices(kind: NoticeKind, citations: str) -> Iterator[Notice]:
    for citation in re.findall(r".+?(?:PMID: \d+|$)", citations):
        pmid = re.search(r"PMID: (\d+)", citation)
        yield Notice(kind=kind, doi=find_doi(citation), pmid=pmid[1] if pmid else None)
