"""The CloudEvents 1.0 envelope in which every event is stored and published."""

from typing import Any, Literal

from pydantic import Field

from peirce_contracts.event import Event, UnknownEvent, build_event, is_own_type
from peirce_contracts.model import Model


class Envelope(Model):
    """The attributes from `run` to `hash` are CloudEvents extensions."""

    specversion: Literal["1.0"] = "1.0"
    id: str = Field(description="`RUN:SEQ`.")
    source: str = Field(description="`peirce/` and the service that wrote it.")
    type: str
    subject: str | None = None
    time: str
    datacontenttype: str = "application/json"
    run: str
    seq: int = Field(description="Its place in the run: from 1, with no gaps.")
    schemaversion: int = 1
    taskkey: str = Field(description="The task or command that it settles. Shared by a commit.")
    readseq: int = Field(description="The last event folded when it was decided.")
    causationid: str | None = Field(default=None, description="The event that made the task due.")
    rule: int | None = Field(default=None, description="The version of the rule that decided it.")
    actor: str | None = Field(default=None, description="Who gave the command.")
    revises: bool | None = Field(default=None, description="True for a new input to the run.")
    traceparent: str | None = None
    contentdigest: str | None = Field(default=None, description="SHA-256 of salt and content.")
    withheld: bool | None = Field(
        default=None, description="True if its content was refused, as from an erased source."
    )
    data: dict[str, Any]
    prevhash: str
    hash: str = Field(description="SHA-256 of the envelope's JSON text without this attribute.")

    def event(self, content: Any = None) -> Event:
        """The typed event, upcast to the current version."""
        fields = self.data if content is None else {**self.data, "content": content}
        try:
            return build_event(self.type, self.schemaversion, fields)
        except Exception:
            if self.actor or is_own_type(self.type):
                raise
            # An outside service that can't read its old events must not make the run unreadable.
            return UnknownEvent(event_type=self.type, data=self.data)
