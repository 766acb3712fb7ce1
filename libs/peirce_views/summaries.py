"""A line about each run, from its envelopes, without loading its sources."""

from peirce_contracts.envelope import Envelope
from peirce_contracts.events.runs import RunStarted
from peirce_contracts.results.runs import RunSummary
from peirce_runtime.log.folding import opened
from peirce_runtime.state import State
from peirce_runtime.stores.protocol import Store


async def summaries(store: Store, limit: int | None = None) -> list[RunSummary]:
    heads = await store.heads()
    firsts = [
        Envelope.model_validate_json(text) for run in heads for text in await store.read(run, 0, 1)
    ]
    starts = sorted((e for e in firsts if e.type == RunStarted.type), key=lambda e: e.time)
    return [await _summary(store, start, heads[start.run]) for start in starts[::-1][:limit]]


async def _summary(store: Store, start: Envelope, last: int) -> RunSummary:
    digest = start.contentdigest or ""
    state = State(start.run)
    state.apply(start, opened(start, (await store.get([digest])).get(digest)))
    brief = state.brief
    # A completed run nearly always ends with the event that says so. Others need every envelope.
    for after in (max(1, last - 1), 1):
        while texts := await store.read(start.run, after):
            after += len(texts)
            for envelope in map(Envelope.model_validate_json, texts):
                state.apply(envelope, envelope.event())
        if state.status != "running":
            break
    return RunSummary(
        run_id=start.run,
        job=state.job,
        status=state.status,
        started=start.time,
        about=brief.hypothesis or brief.question or brief.topic or "",
        events=last,
    )
