"""What the runtime needs of a database. SQLite and MongoDB pass the same tests of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from peirce_contracts.envelope import Envelope


class ConflictError(Exception):
    """Another commit has this seq or this key."""


@dataclass(frozen=True, slots=True)
class Commit:
    """The events that settle one task or command, written whole or not at all."""

    run: str
    key: str
    texts: Sequence[str]
    envelopes: Sequence[Envelope]

    @property
    def seq(self) -> int:
        return self.envelopes[0].seq


@dataclass(frozen=True, slots=True)
class Content:
    """Anything erasable: an event's content, a recorded reply, a file or a cache entry.

    `tags` are the ids of the sources that it derives from. `run` and `key` say which task stored
    it. `request` is set on a reply that an equal request may reuse.
    """

    id: str
    body: bytes
    salt: str = ""
    tags: Sequence[str] = ()
    run: str = ""
    key: str = ""
    request: str | None = None


class Reader(Protocol):
    """Enough to fold or replay a run. A bundle is one too."""

    async def read(self, run: str, after: int = 0, limit: int = 5000) -> list[str]:
        """The JSON text of the events that follow seq `after`, in order: `limit` at most."""

    async def get(self, ids: Sequence[str]) -> dict[str, Content]:
        """The content with these ids, where it exists. Its `tags` need not be loaded."""


class Store(Reader, Protocol):
    async def append(self, commit: Commit) -> None:
        """Write durably, or raise ConflictError."""

    async def heads(self) -> dict[str, int]:
        """The last seq of every stream."""

    async def put(self, contents: Sequence[Content]) -> set[str]:
        """Store what isn't there yet. Returns the ids refused for a forbidden tag."""

    async def tags(self, ids: Sequence[str]) -> dict[str, list[str]]: ...

    async def tag(self, content_id: str, tags: Sequence[str]) -> None:
        """Add tags to stored content. If one is forbidden, the content is deleted."""

    async def recording(self, request: str) -> Content | None: ...

    async def tagged(self, tag: str) -> list[tuple[str, str]]:
        """The id and run of all content with this tag."""

    async def untagged(self) -> list[tuple[str, str, str]]:
        """The id, run and key of all content that has no tag."""

    async def forbid(self, tag: str) -> None:
        """Refuse new content with this tag, for ever."""

    async def erase(self, tag: str, also: Sequence[str] = ()) -> None:
        """Forbid the tag, then delete its content and these ids, leaving no copy in free space."""

    async def acquire(self, name: str, owner: str, seconds: float) -> bool:
        """Take or renew a lease, unless another owner holds it."""

    async def release(self, name: str, owner: str) -> None: ...

    async def loose(self, after: float, before: float) -> list[tuple[str, str]]:
        """The id and run of content stored for a commit between these times. No recording is."""

    async def swept_until(self) -> float: ...

    async def sweep(self, ids: Sequence[str], until: float) -> None:
        """Delete this content, and note that all stored before `until` has been looked at."""

    async def close(self) -> None: ...
