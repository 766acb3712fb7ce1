"""Identifiers in their one canonical spelling, however an exporter wrote them."""

import re
import unicodedata
from urllib.parse import unquote

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}/[^\s\"]+")
_ARXIV = re.compile(
    r"arxiv(?:\.org/(?:abs|pdf)/|[:.]\s*)(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})", re.I
)
_PMID = re.compile(
    r"(?:pmid:?\s*|\S*(?:pubmed\.ncbi\.nlm\.nih\.gov|/pubmed)/)?([1-9]\d{0,8})(?:\.0|/)?", re.I
)
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:\d{4})?(?!\d)")
_REGISTRATION = re.compile(
    r"\b(?:NCT ?\d{8}|ISRCTN ?\d{8}|UMIN ?\d{9}|ACTRN ?\d{14}|DRKS ?\d{8}|IRCT ?\d{8,}N\d+"
    r"|ChiCTR-?(?:[A-Z]{2,4}-)?\d{8,10}|CTRI/\d{4}/\d{2,3}/\d{6}|NTR ?\d{3,4}|KCT\d{7}"
    r"|PACTR\d{15,16}|TCTR\d{11}|jRCTs?\d{9,10}|20\d\d-\d{6}-\d\d)\b"
)


def find_doi(text: str | None) -> str | None:
    """The first DOI in `text`, in lower case, without a resolver or trailing punctuation."""
    if not text:
        return None
    is_url = "://" in text
    match = _DOI.search(unquote(text) if is_url or "%2" in text else text)
    if not match:
        return None
    doi = match.group().replace("\\_", "_").lower()
    if is_url:
        doi = re.sub(r"[?&].*|/(?:abstract|full|e?pdf|meta)$|\.pdf$", "", doi)
    doi = doi.rstrip(".,;:'’”")
    for opening, closing in ("()", "[]", "{}", "<>"):
        if doi.endswith(closing) and doi.count(closing) > doi.count(opening):
            doi = doi[:-1].rstrip(".,;:")
    return doi if doi.partition("/")[2] else None


def find_pmid(text: str | None) -> str | None:
    """A spreadsheet may have dressed the number as 30,922,926 or 3.0922926E+07."""
    text = unicodedata.normalize("NFKC", text or "").strip()
    if re.fullmatch(r"\d{1,3}(?:[,. ']\d{3})+", text):
        text = re.sub(r"\D", "", text)
    elif (exact := re.fullmatch(r"(\d)\.(\d+)[eE]\+?0?(\d)", text)) and len(exact[2]) == int(
        exact[3]
    ):
        text = exact[1] + exact[2]
    match = _PMID.fullmatch(text)
    return match.group(1) if match else None


def find_arxiv_id(text: str | None) -> str | None:
    """Without its version, since all versions are one paper."""
    match = _ARXIV.search(text) if text else None
    return match.group(1).lower() if match else None


def find_year(text: str | None) -> int | None:
    match = _YEAR.search(text) if text else None
    return int(match.group(1)) if match else None


def find_registrations(text: str) -> list[str]:
    """Trial registration numbers, in order of first mention."""
    return list(dict.fromkeys(found.replace(" ", "") for found in _REGISTRATION.findall(text)))
