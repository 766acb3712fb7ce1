"""What happens to a source after it was read."""

from peirce_contracts.event import Event
from peirce_contracts.events.runs import Note

SOURCE_STREAM = "sources"
"""The stream that records these events for all runs. The aggregator carries them to each."""


class SourceRetracted(Event):
    type = "peirce.source.retracted"
    revises = True

    source_id: str
    content: Note | None = None

    def subject(self) -> str:
        return self.source_id


class SourceErased(Event):
    type = "peirce.source.erased"
    revises = True

    source_id: str

    def subject(self) -> str:
        return self.source_id
