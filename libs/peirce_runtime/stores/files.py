"""Files and cache entries in the store. Services share no file system."""

import hashlib
from collections.abc import Mapping, Sequence

from peirce_runtime.log.journal import Journal
from peirce_runtime.stores.protocol import Content


def file_content(data: bytes) -> tuple[str, Content]:
    """A file's digest, and the content that stores it."""
    digest = hashlib.sha256(data).hexdigest()
    return digest, Content(f"file:{digest}", data)


class StoreContext:
    """The `Context` of one request. It notes which files were opened.

    `default_tags` go on a cache entry that names no source.
    """

    def __init__(self, journal: Journal, default_tags: Sequence[str] = ()) -> None:
        self._default_tags = default_tags
        self.journal = journal
        self._store = journal.store
        self.opened: list[str] = []

    async def file(self, digest: str) -> bytes | None:
        name = f"file:{digest}"
        self.opened.append(name)
        content = (await self._store.get([name])).get(name)
        return content.body if content else None

    async def cached(self, keys: Sequence[str]) -> dict[str, bytes]:
        found = await self._store.get([f"cache:{key}" for key in keys])
        return {name.removeprefix("cache:"): content.body for name, content in found.items()}

    async def cache(self, entries: Mapping[str, tuple[bytes, Sequence[str]]]) -> None:
        await self._store.put(
            [
                Content(f"cache:{key}", body, tags=tags or self._default_tags)
                for key, (body, tags) in entries.items()
            ]
        )
