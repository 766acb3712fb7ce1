"""Tells a file's format from its content. The name only settles what the content leaves open."""

import re
from pathlib import PurePath

from peirce_sources.contents import UnreadableError

HEAD_CHARS = 65_536

_REFUSED = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as .docx or .xlsx",
    b"{\\rtf": "Rich Text; save it as .docx or plain text",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"II*\x00": "an image",
    b"SQLite format 3": "a database; export the library as RIS, BibTeX or CSV",
    b"\x1f\x8b": "a gzip archive; unpack it first",
    b"7z\xbc\xaf": "a 7-Zip archive; unpack it first",
    b"Rar!\x1a": "a RAR archive; unpack it first",
    b"%!PS": "PostScript; convert it to PDF",
}
_FIRST_TAG = re.compile(r"<(?![?!])(?:[\w-]+:)?([\w-]+)")


def binary_format(data: bytes) -> str | None:
    """`pdf` or `zip`, or None for what may be text."""
    if re.search(rb"(?:^|[\r\n\xbf])\s*%PDF-\d", data[:1024]):
        return "pdf"
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "zip"
    for signature, what in _REFUSED.items():
        if data.startswith(signature):
            raise UnreadableError(f"the file is {what}")
    return None


def text_format(text: str, name: str) -> str:
    head, suffix = text[:HEAD_CHARS].lstrip(), PurePath(name).suffix.lower()
    if not head and not text.strip():
        raise UnreadableError("the file is empty")
    if suffix in (".pdf", ".docx", ".xlsx") and head.startswith("<"):
        raise UnreadableError(
            f"the file is a web page saved as {suffix}, as when a download stops at a log-in page"
        )
    if head.startswith("<") and (markup := _markup_format(head, suffix)):
        return markup
    if re.match(r"\{\s*[\"}]|\[\s*[{\]]", head) or suffix in (".json", ".jsonl", ".ndjson"):
        return "json"
    return "markdown" if suffix in (".md", ".markdown") else "text"


def _markup_format(head: str, suffix: str) -> str | None:
    first = _FIRST_TAG.search(re.sub(r"<!--.*?(?:-->|$)", "", head, flags=re.S))
    root = first[1].lower() if first else ""
    if root != "html" and re.search(r"<(?:front|article-meta)[\s>]", head):
        return "jats"
    return None
