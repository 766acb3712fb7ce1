"""Retractions and erasures reach the runs that exist, and those that come later."""

import pytest

from peirce import Client, PeirceError
from peirce_aggregator.service import service
from peirce_aggregator.stages.notices import NOTICES
from peirce_contracts.calls import Reply
from peirce_contracts.events.audit import SourceErased, SourceRetracted
from peirce_contracts.events.runs import RunStarted, StageFinished
from peirce_contracts.events.sources import SourceRead
from peirce_runtime.log.journal import Author
from peirce_runtime.system import embedded
from peirce_runtime.work.calls import perform_for_real
from peirce_sources.building import build_document
from tests.fakes.given import given, when

PAPER = build_document("paper", title="Tea", abstract="Tea prevents colds.", doi="10.1000/tea")
COPY = build_document("copy", title="Tea", abstract="Tea prevents most colds.", doi="10.1000/tea")
OTHER = build_document("other", title="Salt", abstract="Salt melts ice.")


async def has_read(system, run, document):
    events = [
        RunStarted(job="verify", ends_with="verdict"),
        SourceRead(source_id=document.id, origin=1, index=0, content=document),
        StageFinished(stage="read"),
    ]
    await system.journal.commit(run, "run#start", lambda _: events, Author("gateway", "tester"))
    await system.bus.idle(run, 10)


async def told(system, run, kind):
    return list((await system.journal.state(run)).latest(kind))


async def test_a_retraction_reaches_the_paper_in_earlier_and_later_runs_and_no_other():
    async with embedded(services=[service]) as system:
        await has_read(system, "earlier", PAPER)
        await has_read(system, "unrelated", OTHER)
        assert (await Client(system).retract(PAPER.id, "flawed", wait=False)).runs == ["earlier"]
        await has_read(system, "later", COPY)
        assert await told(system, "earlier", SourceRetracted) == [PAPER.id]
        assert await told(system, "later", SourceRetracted) == [COPY.id]
        assert await told(system, "unrelated", SourceRetracted) == []


async def test_an_erasure_that_failed_says_so_and_can_be_repeated():
    failures = [PeirceError("the disk is busy")]

    async def perform(request, context):
        if request.kind == "carry" and failures:
            raise failures.pop()
        return await perform_for_real(request, context)

    async with embedded(services=[service], perform=perform) as system:
        await has_read(system, "run", PAPER)
        with pytest.raises(PeirceError, match="did not reach every run"):
            await Client(system).erase(PAPER.id, wait=False)
        await Client(system).erase(PAPER.id, wait=False)
        assert await told(system, "run", SourceErased) == [PAPER.id]
        assert (await system.journal.state("run")).at(2, SourceRead).content is None


def test_a_run_whose_notices_cannot_be_read_fails_and_does_not_conclude():
    state = given("verify", documents=[PAPER], finished=["read"])
    (failed,) = when(state, NOTICES, lambda request: Reply.failed("unavailable", "no server"))
    assert (failed.code, state.status) == ("notices_unread", "failed")
