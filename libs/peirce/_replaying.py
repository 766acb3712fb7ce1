"""Replaying a run, and moving it between logs as a bundle."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from peirce._core import Core
from peirce_contracts.envelope import Envelope
from peirce_contracts.errors import IntegrityError, NotFoundError, UsageError
from peirce_contracts.event import Event
from peirce_contracts.events.audit import DIGEST_PREFIX, SOURCE_STREAM, NoticePosted, SourceErased
from peirce_contracts.events.sources import SourceRead
from peirce_contracts.jobs import job_named
from peirce_contracts.results.audit import BundleInfo, Difference, ReplayReport
from peirce_runtime.guests import guests_content, names_no_source
from peirce_runtime.installed import installed_services
from peirce_runtime.log.bundle import Bundle, write_bundle
from peirce_runtime.log.folding import PAGE
from peirce_runtime.log.replay import check_chain, check_files, decide_again
from peirce_runtime.log.signing import parse_signer, signing_key
from peirce_runtime.service import Task
from peirce_runtime.state import State
from peirce_runtime.stores.protocol import Commit, ConflictError, Content, Reader
from peirce_views.conclusions import conclusion
from peirce_views.notices import retractions, standing_papers
from peirce_views.runs import versions

File = str | os.PathLike[str] | BinaryIO


async def replay(
    self: Core, run: str | os.PathLike[str], head: str | None = None, signer: str | None = None
) -> ReplayReport:
    """Check a run's chain and decide it again, with no call. `run` may be a bundle's path."""
    if is_bundle(run):
        return await replay_bundle(run, head, signer)
    if signer:
        raise UsageError("Only a bundle has a signer. Export the run, and replay the bundle.")
    return await replay_run(self, str(run), head)


async def replay_run(self: Core, run: str, head: str | None = None) -> ReplayReport:
    """As `replay`, but `run` is never taken for a path."""
    store = self._system.store
    if not await store.read(run, 0, 1):
        similar = [name for name in await store.heads() if name.startswith(run)]
        if len(run) < 4 or len(similar) != 1:
            raise NotFoundError(f"There is no run or bundle {run!r}.")
        run = similar[0]
    return await _replay(store, run, _head(head))


async def export(self: Core, run: str, to: File) -> BundleInfo:
    """Write the run as one signed bundle, with its sources' text and recorded replies."""
    run, store = (await self._state(run)).run, self._system.store
    key = signing_key(self._system.home)
    if not isinstance(to, str | os.PathLike):
        return await write_bundle(store, run, to, key)
    with _written_whole(Path(to)) as file:
        info = await write_bundle(store, run, file, key)
    return info.model_copy(update={"path": os.fspath(to)})


async def import_bundle(self: Core, bundle: File, signer: str | None = None) -> BundleInfo:
    """Check a bundle and add its run to this log, or the part of it that the log lacks.

    Its recordings serve that run and its forks alone: no other run trusts them.
    """
    with _opened(bundle) as file:
        found = Bundle(file, parse_signer(signer) if signer else None)
        await check_chain(found, found.run)
        found.require_signature()
        if found.run in ("", SOURCE_STREAM) or not found.info.events:
            raise IntegrityError("The bundle holds no run.")
        texts = await found.read(found.run, 0, found.info.events)
        known = await _shared_start(self, found.run, texts)
        whole = [Envelope.model_validate_json(text) for text in texts]
        envelopes, erased = whole[known:], await _erased(self)
        lost = [e.subject for e in whole if e.type == SourceRead.type and e.subject in erased]
        refused = await _take_contents(self, found, envelopes, lost)
    if envelopes:
        commit = Commit(found.run, f"import@{known}", texts[known:], envelopes)
        try:
            await self._system.store.append(commit)
        except ConflictError:
            raise UsageError(f"Run {found.run} changed during the import.") from None
        await _apply_notices(self, found.run, refused)
    return found.info


async def _shared_start(client: Core, run: str, texts: Sequence[str]) -> int:
    seq = 0
    while seq < len(texts) and (page := await client._system.store.read(run, seq, PAGE)):
        for ours, theirs in zip(page, texts[seq:], strict=False):
            seq += 1
            if ours != theirs:
                raise IntegrityError(f"This log's run {run} differs from event {seq} on.")
    return seq


async def _take_contents(
    client: Core, bundle: Bundle, envelopes: Sequence[Envelope], lost: Sequence[str]
) -> list[Content]:
    """Returns what was refused, being from one of the run's `lost`, or erased, sources."""
    keys = {e.contentdigest: e.taskkey for e in envelopes if e.contentdigest}
    digests, refused, by_guests = list(keys), [], guests_content(envelopes)

    def tags(content: Content) -> Sequence[str]:
        from_any = content.id in by_guests and names_no_source(content.tags)
        return [*content.tags, *lost] if from_any else content.tags

    for start in range(0, len(digests), PAGE):
        contents = [
            Content(c.id, c.body, c.salt, tags(c), c.run, keys[c.id])
            for c in (await bundle.get(digests[start : start + PAGE])).values()
        ]
        ids = await client._system.store.put(contents)
        refused += [content for content in contents if content.id in ids]
    return refused


async def _erased(client: Core) -> dict[str, str | None]:
    """Who erased each source that this log has erased."""
    notices = (await client._system.journal.state(SOURCE_STREAM)).all(NoticePosted)
    erasures = (fact for fact in notices if fact.event.kind == "erasure")
    return {one: fact.envelope.actor for fact in erasures for one in fact.event.source_ids}


async def _apply_notices(client: Core, run: str, refused: Sequence[Content]) -> None:
    notices = (await client._system.journal.state(SOURCE_STREAM)).all(NoticePosted)
    erased = await _erased(client)
    gone = {
        source_id: tuple(c.id[:DIGEST_PREFIX] for c in refused if source_id in c.tags)
        for source_id in erased
    }

    def decide(state: State) -> Sequence[Event]:
        return [
            *(SourceErased(source_id=s, by=erased[s], digests=d) for s, d in gone.items() if d),
            *(one.event() for one in retractions(notices, standing_papers(state))),
        ]

    if await client._command(run, decide):
        await client.wait(run)


def is_bundle(name: str | os.PathLike[str]) -> bool:
    return not isinstance(name, str) or os.path.isfile(name) or name.lower().endswith(".jsonl")


async def replay_bundle(
    bundle: File, head: str | None = None, signer: str | None = None
) -> ReplayReport:
    """Replay a bundle's run. This opens no database, and needs no model and no network."""
    head, signer = _head(head), parse_signer(signer) if signer else None
    with _opened(bundle) as file:
        try:
            found = Bundle(file, signer)
            report = await _replay(found, found.run, head)
            if report.intact:
                found.require_signature()
        except IntegrityError as error:
            return _broken(None, error)
    return report.model_copy(update={"signer": found.info.signer if found.signed else None})


async def _replay(log: Reader, run: str, head: str | None) -> ReplayReport:
    try:
        chain = await check_chain(log, run, head)
        await check_files(log, chain)
        found = await decide_again(log, run, chain, installed_services())
    except IntegrityError as error:
        return _broken(run, error)
    state = found.state
    skipped = {task.kind for key in found.unchecked if (task := Task.from_key(key))}
    checked = skipped.isdisjoint(job_named(state.job).concluding) and (found.decided or not skipped)
    return ReplayReport(
        run_id=run,
        job=state.job,
        intact=True,
        reproduced=bool(checked) and not found.differences,
        erased=found.erased,
        unchecked=found.unchecked,
        differences=found.differences,
        events=chain.events,
        decided=found.decided,
        head=chain.head,
        pinned_at=chain.pinned_at,
        code_version=state.started.code_version if state.job else None,
        versions=versions(state),
        conclusion=conclusion(state),
    )


def _broken(run: str | None, error: IntegrityError) -> ReplayReport:
    named = re.match(r"Event (\d+)", str(error))
    difference = Difference(seq=int(named[1]) if named else None, message=str(error))
    return ReplayReport(run_id=run, intact=False, reproduced=False, differences=[difference])


def _head(head: str | None) -> str | None:
    if head is not None and not re.fullmatch(r"[0-9a-f]{64}", head := head.strip().lower()):
        raise UsageError("The head must be the 64 hex digits that a report prints.")
    return head


@contextmanager
def _opened(file: File) -> Iterator[BinaryIO]:
    if not isinstance(file, str | os.PathLike):
        yield file
        return
    try:
        opened = Path(file).open("rb")  # noqa: SIM115
    except OSError as error:
        raise UsageError(f"Can't read the bundle {os.fspath(file)}: {error.strerror}.") from None
    with opened:
        yield opened


@contextmanager
def _written_whole(path: Path) -> Iterator[BinaryIO]:
    """A failed export leaves any earlier file as it was."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    except OSError as error:
        raise UsageError(f"Can't write {path}: {error.strerror}.") from None
    finally:
        if os.path.exists(partial):
            partial.unlink()
