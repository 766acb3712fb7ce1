"""A request is a service's only way to the outside: it describes a call, the runtime makes it."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Protocol

from pydantic import Field

from peirce_contracts.calls import Reply
from peirce_contracts.model import Model

if TYPE_CHECKING:
    from peirce_runtime.log.journal import Journal


class Context(Protocol):
    """What the runtime lends to a request while it is performed."""

    async def file(self, digest: str) -> bytes | None:
        """The bytes of a stored file, or None once it has been erased."""

    async def cached(self, keys: Sequence[str]) -> dict[str, bytes]:
        """Those of `keys` that `cache` has stored, in this run or another."""

    async def cache(self, entries: Mapping[str, tuple[bytes, Sequence[str]]]) -> None:
        """Keep derived bytes by key, each with the ids of the sources it derives from."""

    @property
    def journal(self) -> "Journal":
        """For the few requests that read or write other streams than their run's."""


class Request(Model):
    """A call that a task needs, as data. The runtime makes it, and records the reply.

    Subclass it beside the code that performs it, and import heavy libraries inside `perform`.

    `sources` must name every source whose text the request holds or derives from: erasing any of
    them deletes the recorded reply.
    """

    kind: ClassVar[str]
    reusable: ClassVar[bool] = True
    """Whether an equal request, in any run, may be answered from the recording."""
    lane: ClassVar[str] = "remote"
    """Which concurrency limit applies: `remote`, `local` (models on this CPU) or `reader`."""

    sources: tuple[str, ...] = Field(default=(), exclude=True)

    def version(self) -> str:
        """The parser or weights that would answer. A new version makes a new request."""
        return "1"

    def ceiling(self) -> float | None:
        """The most that the call can cost in USD, or None when the price is unknown."""
        return 0.0

    async def perform(self, context: Context) -> Reply:
        """Make the call. Return expected failures as `Reply.failed`; never block the loop."""
        raise NotImplementedError

    def digest(self) -> str:
        text = f"{self.kind}\0{self.version()}\0{self.model_dump_json()}"
        return hashlib.sha256(text.encode()).hexdigest()
