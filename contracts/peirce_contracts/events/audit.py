"""What happens to a source after it was read, and what that does to conclusions."""

import hashlib
from typing import Literal

from pydantic import Field, JsonValue

from peirce_contracts.event import AboutSource, Event
from peirce_contracts.events.runs import Note
from peirce_contracts.model import Model

SOURCE_STREAM = "sources"
"""The stream of notices for all runs. The aggregator carries each to the runs it affects."""

DIGEST_PREFIX = 16


def doi_tag(doi: str) -> str:
    """Stands for a DOI where text may not be kept."""
    return "doi:" + hashlib.sha256(doi.lower().encode()).hexdigest()[:20]


class NoticeDetails(Model):
    """`contents` lists the id and run of everything that an erasure deletes."""

    reason: str = ""
    contents: tuple[tuple[str, str], ...] = ()


class NoticePosted(Event):
    """A person retracted or erased a source. `source_ids` are all known copies of it."""

    type = "peirce.notice.posted"

    kind: Literal["retraction", "erasure"]
    source_ids: tuple[str, ...]
    doi_tag: str | None = None
    content: NoticeDetails | None = None

    def subject(self) -> str:
        return self.source_ids[0]

    def derives_from(self) -> tuple[str, ...]:
        return self.source_ids if self.kind == "retraction" else ()


class NoticeCarried(Event):
    """Every run that the notice at seq `notice` affects has been told."""

    type = "peirce.notice.carried"

    notice: int
    runs: tuple[str, ...]

    def subject(self) -> str:
        return str(self.notice)


class SourceRetracted(AboutSource):
    """The source no longer counts. `by` is who said so, and the content is their reason."""

    type = "peirce.source.retracted"
    revises = True

    by: str | None = None
    content: Note | None = None


class SourceErased(Event):
    """The source's text is gone. `digests` holds the start of each digest that went with it."""

    type = "peirce.source.erased"
    revises = True

    source_id: str
    by: str | None = None
    digests: tuple[str, ...] = ()

    def subject(self) -> str:
        return self.source_id


class ConclusionChanged(Event):
    """The run concluded otherwise than it last did, or than the run that it was forked from.

    `before` and `after` hold only what differs. `causes` names the kinds of input in between.
    """

    type = "peirce.conclusion.changed"

    job: str
    before: dict[str, JsonValue]
    after: dict[str, JsonValue]
    causes: tuple[str, ...] = Field(default=())
