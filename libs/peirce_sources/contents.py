"""What reading a file gives."""

from peirce_contracts.documents import Document
from peirce_contracts.errors import UsageError
from peirce_contracts.model import Model


class Record(Model):
    """One record found in a file: a document, or the reason why it is not one."""

    key: str
    document: Document | None = None
    error: str | None = None

    @classmethod
    def of(cls, document: Document) -> "Record":
        if document.text:
            return cls(key=document.key, document=document)
        return cls(key=document.key, error="the record has no title, abstract or text")


class FileContents(Model):
    format: str
    records: tuple[Record, ...]

    @classmethod
    def unreadable(cls, name: str, reason: str) -> "FileContents":
        return cls(format="unreadable", records=(Record(key=name, error=reason),))


class UnreadableError(UsageError):
    """A file cannot be read. The message tells its owner why."""
