"""Compressed containers, opened only when what they expand to is within the limit."""

import gzip
import io
import zipfile
import zlib

from peirce_sources import limits
from peirce_sources.contents import UnreadableError

_OTHER_PARTS = {
    "ppt/presentation.xml": "a PowerPoint file; save it as PDF",
    "xl/workbook.bin": "a binary Excel workbook; save it as .xlsx or CSV",
    "META-INF/container.xml": "an EPUB book; convert it to PDF or .docx",
    "content.xml": "an OpenDocument file; save it as .docx, .xlsx or CSV",
}


def office_format(data: bytes) -> str:
    """Whether it is `docx` or `xlsx`. Sizes can be trusted: `zipfile` never reads past them."""
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise UnreadableError("the Word, Excel or zip file is damaged or cut short") from None
    if sum(part.file_size for part in parts) > limits.MAX_EXPANDED_BYTES:
        raise _beyond(limits.MAX_EXPANDED_BYTES)
    names = {part.filename for part in parts}
    if any(name.startswith("word/document") for name in names):
        return "docx"
    if "xl/workbook.xml" in names:
        return "xlsx"
    known = (what for part, what in _OTHER_PARTS.items() if part in names)
    raise UnreadableError(f"the file is {next(known, 'a zip archive; unpack it first')}")


def gunzip(data: bytes) -> bytes:
    try:
        expanded = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise UnreadableError("the gzip file is damaged or cut short") from None
    if len(expanded) > limits.MAX_FILE_BYTES:
        raise _beyond(limits.MAX_FILE_BYTES)
    return expanded


def _beyond(limit: int) -> UnreadableError:
    return UnreadableError(f"the file expands to more than {limit // 2**20} MB, the limit")
