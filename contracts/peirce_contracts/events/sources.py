"""Files given to a run, and the sources read from them."""

from peirce_contracts.documents import Document
from peirce_contracts.event import Event
from peirce_contracts.events.audit import doi_tag
from peirce_contracts.model import Model


class FilePlace(Model):
    name: str
    path: str
    error: str | None = None


class FileAdded(Event):
    """`digest` finds the stored bytes. It is None for a file that could not be taken in."""

    type = "peirce.file.added"
    revises = True

    digest: str | None
    size: int = 0
    content: FilePlace | None = None


class SourceRead(Event):
    """`origin` is the seq of the event that brought the record, and `index` its place there."""

    type = "peirce.source.read"

    source_id: str
    origin: int
    index: int
    content: Document | None = None

    def subject(self) -> str:
        return self.source_id

    def derives_from(self) -> tuple[str, ...]:
        """The DOI's tag lets a notice find every copy of the paper."""
        doi = self.content.doi if self.content else None
        return (self.source_id, doi_tag(doi)) if doi else (self.source_id,)


class Unreadable(Model):
    key: str
    reason: str


class SourceFailed(Event):
    """A file, or one record in it, could not be read."""

    type = "peirce.source.failed"

    origin: int
    index: int
    content: Unreadable | None = None
