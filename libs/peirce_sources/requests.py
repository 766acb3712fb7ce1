"""The calls that services make to readers and literature engines. Cheap to import."""

import asyncio
from typing import ClassVar

from peirce_contracts.calls import Failure, Reply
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
        # `peirce sources` leaves what it has read here.
        if previewed := (await context.cached([self.digest()])).get(self.digest()):
            return await asyncio.to_thread(Reply.model_validate_json, previewed)
        contents = await read_isolated(data, self.name)
        if contents.format == "unreadable":
            return Reply.failed("unreadable", contents.records[0].error or "")
        return await asyncio.to_thread(reply_of, contents)


def reply_of(contents: FileContents) -> Reply:
    ids = dict.fromkeys(record.document.id for record in contents.records if record.document)
    return Reply.of(contents, sources=tuple(ids))


class SearchLiterature(Request):
    """One query to one engine. The reply is `Hits`, beside a failure if they are incomplete."""

    kind: ClassVar[str] = "search"
    reusable: ClassVar[bool] = False

    engine: str
    query_text: str
    results: int
    full_texts: int

    async def perform(self, context: Context) -> Reply:
        from peirce_sources.search.engine import search

        hits, error = await search(self.engine, self.query_text, self.results, self.full_texts)
        reply = Reply.of(hits, sources=tuple(dict.fromkeys(d.id for d in hits.documents)))
        failure = Failure(code=error.code, message=str(error)) if error else None
        return reply.model_copy(update={"failure": failure})


class CheckStanding(Request):
    """Whether papers have been retracted or corrected. The reply is `Standings`."""

    kind: ClassVar[str] = "check_standing"
    reusable: ClassVar[bool] = False

    dois: tuple[str, ...]

    async def perform(self, context: Context) -> Reply:
        from peirce_sources.search.standing import look_up

        return Reply.of(await look_up(self.dois))
