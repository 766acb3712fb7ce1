"""Files given to a run, and the sources read from them."""

from pydantic import Field

from peirce_contracts.documents import Document, NoticeKind
from peirce_contracts.event import Decision, Event
from peirce_contracts.events.audit import doi_tag
from peirce_contracts.events.runs import Note
from peirce_contracts.model import Model


class FilePlace(Model):
    name: str
    path: str
    error: str | None = None


class FileAdded(Event):
    """A file was given. `digest` finds its bytes, and is None if it could not be taken in."""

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


class Noticed(Model):
    """The source `notice_id` retracts, corrects or questions the source `source_id`."""

    source_id: str
    notice_id: str
    kind: NoticeKind


class SourcesIdentified(Event):
    """Which of the sources read so far are one paper or one study, and which are notices.

    `copies` lists each paper that has several records, the fullest first, and `reasons` says why
    each was merged. `studies` names a source's study, where that is not the source's own id, and
    `study_reasons` says why a source was joined to another paper's study.
    """

    type = "peirce.sources.identified"

    copies: tuple[tuple[str, ...], ...] = ()
    reasons: dict[str, str] = Field(default_factory=dict)
    studies: dict[str, str] = Field(default_factory=dict)
    study_reasons: dict[str, str] = Field(default_factory=dict)
    notices: dict[str, NoticeKind] = Field(default_factory=dict)
    noticed: tuple[Noticed, ...] = ()


class SourcesLinked(Decision):
    """A person said that these sources report one study, or with `linked` false withdrew that."""

    type = "peirce.sources.linked"

    source_ids: tuple[str, ...]
    linked: bool = True
    content: Note | None = None

    def derives_from(self) -> tuple[str, ...]:
        return self.source_ids
