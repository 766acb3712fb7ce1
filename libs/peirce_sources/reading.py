"""Reads one file's bytes into records, in this process."""

import importlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from peirce_sources import limits
from peirce_sources.archives import gunzip
from peirce_sources.cleaning import clean
from peirce_sources.contents import FileContents, Record, UnreadableError
from peirce_sources.decoding import decode
from peirce_sources.formats import binary_format, text_format

__all__ = ["FileContents", "Record", "is_quick", "read_bytes"]

# Imported on demand, since some parsers take a second to load.
_READERS = {
    "bibtex": "bibtex",
    "csv": "spreadsheet",
    "docx": "word",
    "endnote_xml": "endnote_xml",
    "html": "web",
    "jats": "jats",
    "json": "json_records",
    "markdown": "text",
    "medline": "medline",
    "pdf": "pdf",
    "pubmed": "pubmed",
    "text": "text",
    "xlsx": "spreadsheet",
}
_RIS_DIALECTS = ("ris", "wos", "endnote", "refworks", "cochrane")
_SLOW_TEXT_FORMATS = ("bibtex", "html")
_QUICK_BYTES = 2**20
_RECORD_STARTS = {
    "bibtex": "\n@",
    "json": "\n{",
    "medline": "\nPMID-",
    "pubmed": "<PubmedArticle>",
    "ris": "\nTY  -",
    "wos": "\nPT ",
}


def read_bytes(data: bytes, name: str) -> FileContents:
    """Every record in the file. Never raises: an unreadable file is one record with an error."""
    name, format_ = clean(name), "file"
    try:
        format_, content = _opened(data, name)
        if refusal := limits.too_many(_records_at_least(format_, content)):
            raise UnreadableError(refusal)
        records = tuple(islice(_reader(format_)(content, name), limits.MAX_RECORDS + 1))
        if refusal := limits.too_many(len(records)):
            raise UnreadableError(refusal)
        if not records:
            raise UnreadableError(f"the file looks like {format_}, but holds no records")
    except UnreadableError as error:
        return FileContents.unreadable(name, clean(str(error)))
    except MemoryError:
        return FileContents.unreadable(name, "reading the file needs too much memory")
    except Exception as error:  # Parsers raise anything at all on damaged input.
        cause = clean(f"{type(error).__name__}: {error}")[:200]
        return FileContents.unreadable(name, f"the {format_} content is damaged ({cause})")
    return FileContents(format=format_, records=records)


def is_quick(data: bytes, name: str) -> bool:
    """Whether the file is small and simple enough to read without a worker process."""
    if len(data) > _QUICK_BYTES:
        return limits.too_large(len(data)) is not None
    try:
        return not binary_format(data) and text_format(decode(data), name) not in _SLOW_TEXT_FORMATS
    except UnreadableError:
        return True


def _opened(data: bytes, name: str) -> tuple[str, bytes | str]:
    if refusal := limits.too_large(len(data)):
        raise UnreadableError(refusal)
    format_ = binary_format(data)
    if format_ == "gzip":
        data, name = gunzip(data), name.removesuffix(".gz")
        format_ = binary_format(data)
    if format_ == "gzip":
        raise UnreadableError("the file is compressed twice; unpack it first")
    if format_:
        return format_, data
    text = decode(data)
    return text_format(text, name), text


def _records_at_least(format_: str, content: bytes | str) -> int:
    """A count that needs no parsing, so that too large an export is refused at once."""
    start = _RECORD_STARTS.get(format_)
    return f"\n{content}".count(start) if start and isinstance(content, str) else 0


def _reader(format_: str) -> Callable[..., Iterator[Record]]:
    module = "ris" if format_ in _RIS_DIALECTS else _READERS[format_]
    read = importlib.import_module(f"peirce_sources.readers.{module}").read
    return partial(read, dialect=format_) if module == "ris" else partial(read)
