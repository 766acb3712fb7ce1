"""A value that only one service has to understand is no trouble to the others, or to readers."""

import pytest

from peirce import Client, UsageError
from peirce_contracts.events.runs import Brief, RunFailed, RunStarted
from peirce_contracts.events.search import QueryTexts, SearchesQueued
from peirce_contracts.events.sources import FileAdded, FilePlace
from peirce_runtime.log.journal import Author
from peirce_runtime.stores.files import file_content
from peirce_runtime.system import embedded


async def started_by_a_newer_gateway(system, *inputs, **settings):
    brief = Brief(hypothesis="Tea prevents colds")
    events = [RunStarted(job="verify", ends_with="verdict", settings=settings, content=brief)]
    author = Author("gateway", "someone")
    await system.journal.commit("run", "run#start", lambda _: [*events, *inputs], author)
    found = await Client(system).wait("run", 60)
    assert (await Client(system).replay("run")).reproduced
    assert (await Client(system).explain("run")).run_id == "run"
    return found


async def test_an_unknown_search_engine_stops_only_the_analyst():
    async with embedded() as system:
        found = await started_by_a_newer_gateway(system, search="lens")
        assert (await system.journal.state("run")).last(
            RunFailed
        ).envelope.source == "peirce/analyst"
    assert (found.error.code, found.settings["search"]) == ("unknown_setting", "lens")
    assert "The analyst service doesn't know search=lens" in found.error.message


async def test_an_unknown_engine_in_an_event_leaves_that_search_incomplete():
    queued = SearchesQueued(engines=("lens",), content=QueryTexts(queries=("tea colds",)))
    async with embedded() as system:
        found = await started_by_a_newer_gateway(system, queued)
    assert (found.status, {row.status for row in found.searches}) == ("completed", {"incomplete"})
    assert any("no search engine named 'lens'" in text for text in found.warnings)


@pytest.mark.parametrize(
    "settings",
    [{"judge": "large"}, {"concurrency": 999}, {"model": "gemini:pro"}, {"not_yet_invented": 1}],
)
async def test_a_value_that_no_task_needs_stops_nothing(settings):
    async with embedded() as system:
        found = await started_by_a_newer_gateway(system, **settings)
    assert (found.status, found.settings) == ("completed", settings)


@pytest.mark.parametrize("settings", [{"judge": "large"}, {"search": "lens"}, {"model": "gemini"}])
async def test_a_user_is_still_refused_such_a_value(settings):
    async with embedded(services=[]) as system:
        with pytest.raises(UsageError, match=next(iter(settings.values()))):
            await Client(system).start_verify("Tea prevents colds", settings=settings)


async def test_a_model_that_no_engine_runs_fails_in_the_service_that_asks_it(monkeypatch):
    monkeypatch.setenv("PEIRCE_PUBMED_URL", "not a URL")
    async with embedded() as system:
        found = await started_by_a_newer_gateway(system, search="pubmed", model="gemini:pro")
    assert (found.status, found.engine) == ("failed", "gemini")
    assert "No engine runs the model 'gemini:pro'" in found.error.message


@pytest.mark.models
async def test_an_unknown_judge_is_not_taken_for_the_other_one():
    _, file = file_content(b"Tea prevented colds in a trial of 200 adults.")
    added = FileAdded(digest=file.id[5:], content=FilePlace(name="tea.txt", path="tea.txt"))
    async with embedded() as system:
        await system.store.put([file])
        found = await started_by_a_newer_gateway(system, added, judge="large")
    assert "The challenger service doesn't know judge=large" in found.error.message
