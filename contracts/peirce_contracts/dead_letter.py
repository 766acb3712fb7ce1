"""What is published on `peirce-dead.SERVICE.*` when a service gives up on a message."""

from pydantic import Field

from peirce_contracts.model import Model


class DeadLetter(Model):
    """It holds no text of a source, and no copy of the message."""

    id: int = Field(default=0, description="Its sequence number in the dead-letter stream.")
    service: str
    run: str | None = Field(description="None if the message named no run.")
    subject: str
    stream_seq: int = Field(description="The message's sequence number in its own stream.")
    cause: str = Field(description="A failure code, or the name of an error.")
    time: str
