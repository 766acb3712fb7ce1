"""Seeing what would be read from some files, and searching for more."""

import asyncio
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from peirce._core import Core, required
from peirce._intake import Sources, Upload, expand, load
from peirce_contracts.calls import Reply
from peirce_contracts.errors import UsageError
from peirce_contracts.events.audit import SOURCE_STREAM, NoticePosted, doi_tag
from peirce_contracts.events.search import QueryTexts, SearchesQueued
from peirce_contracts.jobs import job_named
from peirce_contracts.results.runs import RunResult, SourceList
from peirce_contracts.settings.base import RunSettings, engine_names
from peirce_runtime.stores.files import StoreContext, file_content
from peirce_sources.catalogue import Entry, StandingReport, catalogue, records
from peirce_sources.contents import FileContents
from peirce_sources.identity import identify
from peirce_sources.requests import ReadFile, reply_of
from peirce_sources.search.queries import parse

DEFAULT_ENGINES = ["openalex", "europepmc"]
MOST_QUERIES = 50


async def sources(
    self: Core, sources: Sources, progress: Callable[[int, int], None] | None = None
) -> SourceList:
    """What a run would read: a row for every record found. It starts no run.

    `progress` is told how many files are done, and of how many.
    """
    files = await asyncio.to_thread(expand, sources)
    if not files:
        raise UsageError("There are no sources to read.")
    lane, done = asyncio.Semaphore(os.cpu_count() or 1), 0

    async def read(origin: int, file: Path | Upload) -> list[Entry]:
        nonlocal done
        async with lane:
            place, data = await asyncio.to_thread(load, file)
            if data is None:
                contents = FileContents.unreadable(place.name, place.error or "")
            else:
                contents = await _contents(self, data, place.name)
        done += 1
        if progress:
            progress(done, len(files))
        return [
            Entry(origin, r.document.id, r.key, place.path, r.document)
            if r.document
            else Entry(origin, f"failed-{origin}-{n}", r.key, place.path, error=r.error)
            for n, r in enumerate(contents.records)
        ]

    found = await asyncio.gather(*(read(n, file) for n, file in enumerate(files, 1)))
    entries, told = await _with_notices(self, [entry for own in found for entry in own])
    listed = asyncio.to_thread(lambda: catalogue(entries, identify(*records(entries)), told))
    return SourceList(sources=(await listed).rows)


async def queue_searches(
    self: Core,
    run: str,
    queries: str | Sequence[str],
    engines: str | Sequence[str] | None = None,
    wait: bool = True,
) -> RunResult:
    """Search for more sources. Each query is joined by one that looks for refutation.

    `engines` are the run's by default, or OpenAlex and Europe PMC if it has none.
    """
    state = await self._state(run)
    if not job_named(state.job).takes_sources:
        raise UsageError(f"Run {state.run} integrates hypotheses, and takes no sources.")
    texts = [required("query", q) for q in ([queries] if isinstance(queries, str) else queries)]
    if not 0 < len(texts) <= MOST_QUERIES:
        raise UsageError(f"Give 1 to {MOST_QUERIES} queries, not {len(texts)}.")
    for text in texts:
        if not parse(text):
            raise UsageError(f"The query {text!r} has no word to look for.")
    try:
        names = engine_names(engines if isinstance(engines, str) else ",".join(engines or ()))
    except ValueError as error:
        raise UsageError(f"Can't search: {error}.") from None
    names = names or state.settings(RunSettings).engines or DEFAULT_ENGINES
    content = QueryTexts(queries=tuple(dict.fromkeys(texts)))
    await self._command(run, lambda _: [SearchesQueued(engines=tuple(names), content=content)])
    return await (self.wait(run) if wait else self.show(run))


async def _contents(client: Core, data: bytes, name: str) -> FileContents:
    """From a run's recording or the cache, where erasure reaches it, or else read afresh."""
    digest, _ = await asyncio.to_thread(file_content, data)
    key = ReadFile(file_digest=digest, name=name).digest()
    context = StoreContext(client._system.journal)
    recording = await client._system.store.recording(key)
    if stored := recording.body if recording else (await context.cached([key])).get(key):
        return Reply.model_validate_json(stored).read(FileContents)
    from peirce_sources.isolation import read_isolated

    contents = await read_isolated(data, name)
    if (reply := await asyncio.to_thread(reply_of, contents)).sources:
        await context.cache({key: (reply.model_dump_json().encode(), reply.sources)})
    return contents


async def _with_notices(
    client: Core, entries: list[Entry]
) -> tuple[list[Entry], dict[str, StandingReport]]:
    """The entries less the text of erased sources, and the standing of retracted ones."""
    stream = await client._system.journal.state(SOURCE_STREAM)
    erased: set[str] = set()
    reasons: dict[str | None, str] = {}
    for notice in (fact.event for fact in stream.all(NoticePosted)):
        if notice.kind == "erasure":
            erased.update(notice.source_ids)
        else:
            reason = notice.content.reason if notice.content else "retracted"
            reasons |= dict.fromkeys(filter(None, (*notice.source_ids, notice.doi_tag)), reason)
    told: dict[str, StandingReport] = {}
    for entry in entries if reasons else ():
        doi = entry.document.doi if entry.document else None
        if why := reasons.get(entry.id) or reasons.get(doi_tag(doi) if doi else None):
            told[entry.id] = "retracted", why
    return [Entry(e.origin, e.id, e.id, e.path) if e.id in erased else e for e in entries], told
