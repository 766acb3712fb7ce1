"""RIS and its relatives: Web of Science, EndNote, RefWorks, Ovid and Cochrane tagged text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import rispy

from peirce_sources.building import build_document
from peirce_sources.contents import Record
from peirce_sources.identifiers import find_doi, find_pmid, find_year

_BANNER = re.compile(r"\s*(?:Record #\d+ of \d+|<\d+\.? ?>)\s*")
_NOISE = re.compile(r"\s*(?:Provider: |Content: ?text/|Link to the Ovid|EF\s*$)")
# Which tags may hold each field, best first.
_RIS = {
    "title": "TI T1 CT BT ST TT",
    "abstract": "AB N2",
    "authors": "AU A1",
    "year": "PY Y1 YR DA",
    "venue": "JF T2 JO JA J2 SO",
    "doi": "DO DI DOI L3 M3 L2",
    "url": "UR US LK L2",
    "key": "ID AN UI",
    "pmid": "PM",
    "types": "M3 PT DT",
    "files": "L1 L4",
    "notes": "N1",
}


@dataclass(frozen=True)
class Dialect:
    line: re.Pattern[str]
    first: str
    tags: dict[str, str]


DIALECTS = {
    "ris": Dialect(
        re.compile(r"[ \t]{0,2}([A-Za-z][A-Za-z0-9]|DOI)(?: {2}| (?<=[A-Z\d] )|\t)-(?:\s+(.*)|$)"),
        "TY",
        _RIS,
    ),
    "wos": Dialect(
        re.compile(r"([A-Z][A-Z0-9])(?: (.*)|$)"),
        "PT",
        _RIS | {"authors": "AF AU", "key": "UT", "types": "DT", "doi": "DI"},
    ),
    "refworks": Dialect(re.compile(r"([A-Z][A-Z0-9]) (.*)"), "RT", _RIS | {"url": "UL LK"}),
    "cochrane": Dialect(re.compile(r"([A-Z]{2,3}): ?(.*)"), "ID", _RIS),
    "endnote": Dialect(
        re.compile(r"(%\S)(?: (.*)|$)"),
        "%0",
        {"title": "%T", "abstract": "%X", "authors": "%A", "year": "%D %8", "venue": "%J %B"}
        | {"doi": "%R", "url": "%U", "key": "%F %M", "types": "%9", "files": "%>", "notes": "%Z"},
    ),
}
_FROM_PUBMED = ("DP", "DB", "%W", "%~")


class _Parser(rispy.RisParser):  # type: ignore[misc]
    """Every tag is a list, since rispy otherwise keeps only the first of several `AB` lines."""

    def __init__(self, dialect: Dialect) -> None:
        tags = {"TY", "C3", "C5", "AN", *_FROM_PUBMED, *" ".join(dialect.tags.values()).split()}
        super().__init__(
            mapping={tag: tag for tag in tags},
            list_tags=tags - {"TY"},
            delimiter_tags_mapping={},
            skip_unknown_tags=True,
        )
        self._line = dialect.line

    def parse_line(self, line: str) -> tuple[str | None, str]:
        if line in ("TY", "ER"):
            return line, ""
        match = self._line.fullmatch(line)
        if not match or match[1].upper() == "TY":
            return ("XX" if match else None), line.strip()
        return match[1].upper(), (match[2] or "").strip()


def read(text: str, name: str, dialect: str = "ris") -> Iterator[Record]:
    parser, chunks = _Parser(DIALECTS[dialect]), list(_chunks(text, DIALECTS[dialect]))
    for number, (lines, closed) in enumerate(chunks, 1):
        (entry,) = parser.parse_lines(iter(["TY", *lines, "ER"]))
        cut_short = number == len(chunks) and not closed and (dialect == "wos" or chunks[0][1])
        yield _record(entry, DIALECTS[dialect], f"{name}#{number}", cut_short)


def _chunks(text: str, dialect: Dialect) -> Iterator[tuple[list[str], bool]]:
    """Each record's lines and whether it has its end tag, without which rispy would drop it."""
    lines: list[str] = []
    opened = False
    # A word processor or a web page changes the spaces and the dash after a tag.
    text = re.sub(r"(?m)^([A-Z][A-Z\d])[ \xa0]{2}[-–—]", r"\1  -", text).replace("\xa0", " ")
    for line in text.split("\n"):
        match = dialect.line.fullmatch(line)
        tag = match[1].upper() if match else "ER" if line.strip() in ("ER", "ER-") else None
        if tag == "ER" or (tag == dialect.first and opened) or _BANNER.fullmatch(line):
            if opened or len(lines) > 2:
                yield lines, tag == "ER"
            lines, opened = [], False
        if tag in ("ER", "FN", "VR", "EF") or _NOISE.match(line) or _BANNER.fullmatch(line):
            continue
        if match or (lines and line.strip()):
            lines.append(line)
            opened = opened or tag == dialect.first
    if opened or len(lines) > 2:
        yield lines, False


def _record(entry: dict[str, list[str]], dialect: Dialect, fallback: str, cut: bool) -> Record:
    def options(field: str) -> list[list[str]]:
        tags = dialect.tags.get(field, "").split()
        return [entry[tag] for tag in tags if any(entry.get(tag, ()))]

    def lines(field: str) -> list[str]:
        return next(iter(options(field)), [])

    def every(field: str) -> list[str]:
        return [line for found in options(field) for line in found]

    urls, notes = every("url"), every("notes")
    pmid = _pmid(entry, [*every("pmid"), *entry.get("C3", ()), *notes], urls)
    document = build_document(
        next(filter(None, lines("key")), pmid or fallback),
        title=" ".join(dict.fromkeys(lines("title"))),
        abstract=max(("\n".join(found) for found in options("abstract")), key=len, default=""),
        doi=next(
            filter(None, map(find_doi, [*every("doi"), *(u for u in urls if "doi" in u)])), ""
        ),
        pmid=pmid,
        year=next(filter(None, map(find_year, every("year"))), None),
        authors=lines("authors"),
        venue=" ".join(lines("venue")),
        url=next(iter(urls), None),
        publication_types=[
            *(kind for line in every("types") if not find_doi(line) for kind in line.split(";")),
            *(note for note in notes if note in _TYPES_IN_NOTES),
        ],
        attachments=every("files"),
        warnings=["the record has no end tag, so the file may be cut short"] if cut else [],
    )
    return Record.of(document)


def _pmid(entry: dict[str, list[str]], labelled: list[str], urls: list[str]) -> str | None:
    origin = " ".join(line for tag in _FROM_PUBMED for line in entry.get(tag, ())).lower()
    candidates = [*entry.get("PM", ()), *(url for url in urls if "pubmed" in url)]
    candidates += re.findall(r"\b(?:PMID|PUBMED):? ?(\d+)", " ".join(labelled))
    if "embase" in origin:
        candidates += entry.get("C5", ())
    elif re.search("nlm|pubmed|medline", origin):
        candidates += [line for tag in ("AN", "UI", "%M") for line in entry.get(tag, ())]
    return next(filter(None, map(find_pmid, candidates)), None)


# EndNote files PubMed's publication types under notes.
_TYPES_IN_NOTES = frozenset(
    {"Retracted Publication", "Retraction of Publication", "Retraction Notice", "Published Erratum"}
    | {"Review", "Systematic Review", "Meta-Analysis", "Clinical Trial Protocol"}
    | {"Randomized Controlled Trial"}
)
