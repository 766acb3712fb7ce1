"""Reads the file that `peirce discover --background` names: a document, or plain text."""

from pathlib import Path

import click

from peirce_contracts.errors import UsageError
from peirce_gateway.reports.text import short
from peirce_sources.contents import UnreadableError
from peirce_sources.decoding import decode
from peirce_sources.reading import read_bytes

DOCUMENTS = (".pdf", ".docx", ".html", ".htm", ".nxml", ".xml")
MOST_BYTES = 50 * 2**20


def read_background(name: str) -> str:
    try:
        with click.open_file(name, "rb") as file:
            data = file.read(MOST_BYTES + 1)
        if data.strip() and len(data) <= MOST_BYTES:
            return _text(name, data)
    except (OSError, ValueError, UnreadableError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UsageError(f"Can't read the background file {short(name, 80)!r}: {cause}.") from None
    raise UsageError(f"The background file {name!r} is {'too large' if data.strip() else 'empty'}.")


def _text(name: str, data: bytes) -> str:
    if not name.lower().endswith(DOCUMENTS) and not data.startswith((b"%PDF", b"PK\3\4")):
        return decode(data)
    records = read_bytes(data, Path(name).name).records
    documents = [record.document for record in records if record.document]
    if not documents:
        raise UnreadableError((records and records[0].error) or "it holds no text")
    return "\n\n".join(d.passage(f) for d in documents for f in d.fragments if f.is_evidence)
