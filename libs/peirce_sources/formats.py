"""Tells a file's format from its content. The name only settles what the content leaves open."""

import re
from pathlib import PurePath

from peirce_sources.archives import office_format
from peirce_sources.contents import UnreadableError
from peirce_sources.readers.fields import field_name

_HEAD_CHARS = 65_536
_REFUSED = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as .docx or .xlsx",
    b"{\\rtf": "Rich Text; save it as .docx or plain text",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"II*\x00": "an image",
    b"SQLite format 3": "a database; export the library as RIS, BibTeX or CSV",
    b"7z\xbc\xaf": "a 7-Zip archive; unpack it first",
    b"Rar!\x1a": "a RAR archive; unpack it first",
    b"%!PS": "PostScript; convert it to PDF",
    b"version https://git-lfs": "a Git LFS pointer, not the document; run `git lfs pull`",
}
_FIRST_TAG = re.compile(r"<(?![?!])(?:[\w-]+:)?([\w-]+)[\s/>]")
_HTML_ROOTS = ("html", "head", "body", "meta", "title", "div", "p", "h1", "h2", "article", "main")
# A format's opening line, and a second line that confirms it.
_TAGGED = {
    "medline": (r"PMID ?- *\d|PMC - PMC\d", r"(?:TI|AB|AU|OWN) *- "),
    "ris": (r"[ \t]*TY[ \t]{1,2}-\s|<\d+>\s*\n\w\w  - |ER  -", r"[ \t]*\w\w[ \t]{1,2}-"),
    "wos": (r"(?-i:PT [A-Z]) *$", r"(?:AU|TI) \S"),
    "endnote": (r"%0 \w", r"%[TA] \S"),
    "refworks": (r"(?-i:RT (?:Journal|Book|Conference|Dissertation|Generic|Report|Web))", r"T1 \S"),
    "cochrane": (r"Record #\d+ of \d+", r"TI: \S"),
    "bibtex": (r"[ \t]*@(?!comment)[a-z]+\s*[{(]", r".*\b(?:title|author|year|journal)\s*="),
}


def binary_format(data: bytes) -> str | None:
    """`pdf`, `docx`, `xlsx` or `gzip`, or None for what may be text."""
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return office_format(data)
    if data.startswith(b"\x1f\x8b"):
        return "gzip"
    if re.search(rb"(?:^|[\r\n\xbf])[ \t]*%PDF-", data[:1024]):
        return "pdf"
    for signature, what in _REFUSED.items():
        if data.startswith(signature):
            raise UnreadableError(f"the file is {what}")
    return None


def text_format(text: str, name: str) -> str:
    head, suffix = text.lstrip()[:_HEAD_CHARS], PurePath(name).suffix.lower()
    if not head:
        raise UnreadableError("the file is empty")
    format_ = _by_content(head, suffix)
    if suffix in (".pdf", ".docx", ".xlsx") and format_ in (None, "html"):
        what = "a web page, as when a download stops at a log-in page" if format_ else "plain text"
        raise UnreadableError(f"the file is named {suffix}, but holds {what}")
    if not format_ and suffix in (".ris", ".nbib", ".bib", ".enw", ".ciw", ".nxml"):
        raise UnreadableError(f"the file is named {suffix}, but holds no record in that format")
    if not format_ and re.match(r"1[.:] ", head) and len(re.findall(r"PMID: \d+", head)) > 1:
        raise UnreadableError(
            'the file is PubMed\'s "Abstract" or "Summary" text, whose records have no fields; '
            'save the search with Format "PubMed"'
        )
    return format_ or ("markdown" if suffix in (".md", ".markdown") else "text")


def _by_content(head: str, suffix: str) -> str | None:
    if head.startswith("<") and (markup := _markup_format(head, suffix)):
        return markup
    if re.match(r"\{\s*[\"}]|\[\s*[{\]]", head):
        return "json"
    for format_, (opening, second) in _TAGGED.items():
        first = re.search(f"^(?:{opening})", head, re.M | re.I)
        if not first or not re.search(f"^{second}", head, re.M | re.I):
            continue
        if not _is_quoted_in_prose(head[: first.start()], format_, suffix):
            return format_
    if suffix in (".csv", ".tsv", ".tab") or _has_header(head):
        return "csv"
    if suffix in (".json", ".jsonl", ".ndjson"):
        return "json"
    return "html" if suffix in (".html", ".htm", ".xhtml") else None


def _is_quoted_in_prose(before: str, format_: str, suffix: str) -> bool:
    """A paper or README may end with its own BibTeX entry."""
    if suffix in (".ris", ".nbib", ".bib", ".enw", ".ciw"):
        return False
    prose = re.sub(r"(?m)^(?:\s*%|\w\w  - ).*", "", before).strip()
    return len(prose) > (
        0 if suffix in (".md", ".markdown") else 300 if format_ == "bibtex" else 2000
    )


def _has_header(head: str) -> bool:
    if re.search(r'^"TITLE",', head[:2000], re.M):
        return True
    for line in [line for line in head.split("\n") if line.strip()][:10]:
        for separator in ",\t;":
            cells = [cell.strip(' "') for cell in line.split(separator)]
            fields = set(map(field_name, cells)) - {None}
            wordy = any(len(cell.split()) > 6 for cell in cells) or line.endswith((".", ","))
            if len(fields) > 1 and fields & {"title", "abstract"} and not wordy:
                return True
    return False


def _markup_format(head: str, suffix: str) -> str | None:
    first = _FIRST_TAG.search(re.sub(r"<!--.*?(?:-->|$)", "", head, flags=re.S))
    root = first[1].lower() if first else ""
    if root == "html" or head[:14].lower() == "<!doctype html":
        return "html"
    if root.startswith(("pubmed", "medlinecitation")):
        return "pubmed"
    if re.search(r"<(?:front|article-meta)[\s>]", head):
        return "jats"
    if root in ("xml", "records") and "<record" in head:
        return "endnote_xml"
    if root == "article" and (head.startswith(("<?xml", "<!DOCTYPE")) or suffix.endswith("xml")):
        return "jats"
    if head.startswith("<?xml") or suffix == ".xml":
        raise UnreadableError(
            f"the XML (root element <{root}>) is not JATS, PubMed or EndNote XML, or is cut short"
        )
    return "html" if root in _HTML_ROOTS and suffix not in (".md", ".markdown") else None
