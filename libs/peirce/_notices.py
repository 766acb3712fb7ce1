"""Retracting and erasing a source, in every run that uses it."""

import asyncio
import re
import secrets
from collections.abc import Iterable

from peirce._core import POLL_SECONDS, Core, required
from peirce._naming import AmbiguousSourceError, papers_identified
from peirce_contracts.errors import NotFoundError, PeirceError
from peirce_contracts.events.audit import (
    SOURCE_STREAM,
    NoticeCarried,
    NoticeDetails,
    NoticePosted,
    doi_tag,
)
from peirce_contracts.events.sources import SourceRead
from peirce_contracts.results.audit import AffectedRun, Receipt
from peirce_runtime import guests
from peirce_runtime.log.folding import pages
from peirce_runtime.service import Task
from peirce_runtime.state import Fact, State
from peirce_sources.identifiers import find_doi, find_pmid
from peirce_sources.identity import Paper, titles_agree
from peirce_views.library import copies, library
from peirce_views.notices import notice_key
from peirce_views.runs import changes

SHORTEST_ID, ID_LENGTH = 8, 20
_ID = re.compile(f"[0-9a-f]{{{ID_LENGTH}}}")
_START_OF_ID = re.compile(f"[0-9a-f]{{{SHORTEST_ID},}}")
_MISSING = (
    "The log holds no source with the id {!r}, nor with that DOI or PMID, or it was erased. "
    "`peirce explain RUN` shows the ids."
)
OUT_OF_REACH = [
    "Backups of the log.",
    "Bundles and reports that were exported earlier.",
    "Whatever outside consumers, model providers and search engines were sent or have kept.",
    "The original files, and their names and paths, which stay in the runs.",
    "The source's id, a plain hash of its content: who holds the document can tell it was used.",
]
OUT_OF_REACH_IN_MONGO = "MongoDB's oplog, journal and freed blocks, until it overwrites them."


async def retract(self: Core, source_id: str, reason: str, wait: bool = True) -> Receipt:
    """The source, and any with its DOI, stops counting in every run, now and later."""
    details = NoticeDetails(reason=required("reason", reason))
    source_ids, doi = await _copies(self, await _source_id(self, source_id))
    notice = NoticePosted(kind="retraction", source_ids=source_ids, doi_tag=doi, content=details)
    return await _post(self, notice, wait)


async def erase(self: Core, source_id: str, wait: bool = True) -> Receipt:
    """Delete the source's text, its duplicates' and all that derives from them, for good."""
    store, source_id = self._system.store, await _source_id(self, source_id)
    stream = await self._system.journal.state(SOURCE_STREAM)
    erasures = (f for f in reversed(stream.all(NoticePosted)) if f.event.kind == "erasure")
    earlier = next((fact for fact in erasures if source_id in fact.event.source_ids), None)
    if earlier:
        source_ids = earlier.event.source_ids
        contents = set((earlier.event.content or NoticeDetails()).contents)
    else:
        source_ids, _ = await _copies(self, source_id)
        # Forbidden first, so that nothing can join the list once it is made.
        for one in source_ids:
            await store.forbid(one)
        contents = {pair for one in source_ids for pair in await store.tagged(one)}
    states = await _states_of(self, contents)
    unsourced = await guests.untagged_content(store, states)
    if earlier and str(earlier.seq) in stream.latest(NoticeCarried) and not unsourced:
        return await _receipt(self, earlier, wait)
    # Erasing again finds only what an earlier version missed. Later content is not from the source.
    for state in () if earlier else states:
        unsourced |= await guests.close_run_tags(store, state)
    contents |= unsourced | await guests.every_use(store, {one for one, _ in unsourced})
    details = NoticeDetails(contents=tuple(sorted(contents)))
    notice = NoticePosted(kind="erasure", source_ids=source_ids, content=details)
    return await _post(self, notice, wait)


async def _source_id(client: Core, given: str) -> str:
    """The start of an id, a DOI or a PMID will do, if it fits only one paper in the whole log."""
    if _ID.fullmatch(given):
        return given
    found = await _starting_with(client, given) | await _identified_by(client, given)
    if not found:
        raise NotFoundError(_MISSING.format(given))
    first = min(found)
    if len(found) > 1 and not found.keys() <= set((await _copies(client, first))[0]):
        raise AmbiguousSourceError(given, found)
    return first


async def _starting_with(client: Core, start: str) -> dict[str, str | None]:
    store, read = client._system.store, set[str]()
    for run in await store.heads() if _START_OF_ID.fullmatch(start) else ():
        async for page in pages(store, run):
            read |= {e.subject or "" for e in page if e.type == SourceRead.type}
    return dict.fromkeys(one for one in read if one.startswith(start))


async def _identified_by(client: Core, name: str) -> dict[str, str | None]:
    """The title of each paper with this DOI or PMID. A PMID has no tag, so every run is read."""
    store = client._system.store
    if doi := find_doi(name):
        runs = {run for _, run in await store.tagged(doi_tag(doi))}
    else:
        runs = set(await store.heads() if find_pmid(name) else ())
    found: dict[str, str | None] = {}
    for run in sorted(runs - {"", SOURCE_STREAM}):
        if (state := await client._system.journal.state(run)).job:
            papers = papers_identified(name, library(state).rows)
            found |= {row.id: row.title for row in library(state).rows if row.id in papers}
    return found


async def _copies(client: Core, source_id: str) -> tuple[tuple[str, ...], str | None]:
    """The source and every copy of the same paper in any run, and its DOI's tag."""
    if not _ID.fullmatch(source_id) or not await client._system.store.tagged(source_id):
        raise NotFoundError(_MISSING.format(source_id))
    found, paper = {source_id}, None
    for state in await _states_of(client, await client._system.store.tagged(source_id)):
        if source := library(state).known.get(source_id):
            found |= copies(state, source_id)
            paper = paper if paper and paper.doi else source.document
    doi = doi_tag(paper.doi) if paper and paper.doi else None
    if paper and doi:
        for state in await _states_of(client, await client._system.store.tagged(doi)):
            for other in library(state).known.values():
                same_doi = other.document.doi == paper.doi
                if same_doi and titles_agree(Paper(paper), Paper(other.document)):
                    found |= copies(state, other.id)
    return (source_id, *sorted(found - {source_id})), doi


async def _states_of(client: Core, contents: Iterable[tuple[str, str]]) -> list[State]:
    runs = sorted({run for _, run in contents} - {"", SOURCE_STREAM})
    return [state for run in runs if (state := await client._system.journal.state(run)).job]


async def _post(client: Core, notice: NoticePosted, wait: bool) -> Receipt:
    journal, key = client._system.journal, f"command#{secrets.token_hex(8)}"
    await journal.commit(SOURCE_STREAM, key, lambda state: [notice], client._author)
    stream = await journal.state(SOURCE_STREAM)
    fact = next(f for f in stream.all(NoticePosted) if f.envelope.taskkey == key)
    carrying = Task("carry", str(fact.seq), fact.seq).key
    polls = 0
    while not (stream := await journal.state(SOURCE_STREAM)).settled(carrying):
        if (polls := polls + 1) % 20 == 0:
            await client._system.bus.wake(SOURCE_STREAM)
        await client._system.bus.changed(SOURCE_STREAM, POLL_SECONDS)
    if str(fact.seq) not in stream.latest(NoticeCarried):
        raise PeirceError(
            f"The {notice.kind} did not reach every run. Give the command again, with the id "
            f"{notice.source_ids[0]}."
        )
    return await _receipt(client, fact, wait)


async def _receipt(client: Core, fact: Fact[NoticePosted], wait: bool) -> Receipt:
    notice = fact.event
    stream = await client._system.journal.state(SOURCE_STREAM)
    runs = stream.latest(NoticeCarried)[str(fact.seq)].event.runs
    erased = notice.kind == "erasure"
    out_of_reach = OUT_OF_REACH + ([] if client._system.embedded else [OUT_OF_REACH_IN_MONGO])
    return Receipt(
        action="erased" if erased else "retracted",
        source_id=notice.source_ids[0],
        source_ids=list(notice.source_ids),
        by=fact.envelope.actor,
        time=fact.envelope.time,
        runs=list(runs),
        affected=await asyncio.gather(*(_affected(client, run, fact, wait) for run in runs)),
        deleted=len(dict(notice.content.contents)) if notice.content else 0,
        out_of_reach=out_of_reach if erased else [],
    )


async def _affected(client: Core, run: str, notice: Fact[NoticePosted], wait: bool) -> AffectedRun:
    if wait:
        await client.wait(run)
    state = await client._system.journal.state(run)
    key = notice_key(notice)
    told = next((f.seq for f in state.facts if f.envelope.taskkey == key), state.seq)
    return AffectedRun(
        run_id=run,
        job=state.job,
        status=state.status,
        head=state.head,
        changes=changes(state, after=told),
    )
