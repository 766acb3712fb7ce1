"""The calls that services make to readers. Cheap to import."""

import asyncio
from typing import ClassVar

from peirce_contracts.calls import Reply
from peirce_runtime.requests import Context, Request
from peirce_sources.contents import FileContents

# Raise it whenever a reader's output changes, so that recorded readings are not reused.
READERS_VERSION = "1"


class ReadFile(Request):
    """Read a stored file. The reply is `FileContents`, or a failure if none of it can be read."""

    kind: ClassVar[str] = "read_file"
    lane: ClassVar[str] = "reader"

    file_digest: str
    name: str

    def version(self) -> str:
        return READERS_VERSION

    async def perform(self, context: Context) -> Reply:
        from peirce_sources.isolation import read_isolated

        data = await context.file(self.file_digest)
        if data is None:
            return Reply.failed("erased", "the file has been erased")
        contents = await read_isolated(data, self.name)
        if contents.format == "unreadable":
            return Reply.failed("unreadable", contents.records[0].error or "")
        return await asyncio.to_thread(_reply, contents)


def _reply(contents: FileContents) -> Reply:
    ids = dict.fromkeys(record.document.id for record in contents.records if record.document)
    return Reply.of(contents, sources=tuple(ids))
