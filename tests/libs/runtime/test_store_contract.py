"""What every store must do."""

import asyncio

import pytest

from peirce_contracts.events.runs import Brief, RunStarted, TaskSettled, warning
from peirce_runtime.log.folding import fold
from peirce_runtime.log.journal import Author, Journal
from peirce_runtime.state import State
from peirce_runtime.stores.protocol import ConflictError, Content

AUTHOR = Author("test")


def journal_on(store, commits=None):
    async def publish(commit):
        if commits is not None:
            commits.append(commit)

    return Journal(store, publish)


async def commit(journal, key, *events, run="r"):
    return await journal.commit(run, key, lambda state: events, AUTHOR)


async def test_events_come_back_in_order_from_any_position(store):
    commits = []
    journal = journal_on(store, commits)
    await commit(journal, "a", TaskSettled(), TaskSettled(), TaskSettled())
    await commit(journal, "b", TaskSettled(), TaskSettled())
    await commit(journal, "a", TaskSettled(), run="other")
    texts = [text for one in commits[:2] for text in one.texts]
    assert await store.read("r") == texts
    assert await store.read("r", after=1, limit=3) == texts[1:4]
    assert await store.read("r", after=5) == []
    assert await store.heads() == {"r": 5, "other": 1}


async def test_a_seq_is_taken_once(store):
    commits = []
    await commit(journal_on(store, commits), "a", TaskSettled())
    with pytest.raises(ConflictError):
        await store.append(type(commits[0])("r", "b", commits[0].texts, commits[0].envelopes))


async def test_writers_that_race_settle_each_key_once_on_one_chain(store):
    journals = [journal_on(store) for _ in range(4)]
    won = await asyncio.gather(
        *(commit(journal, f"k{n}", TaskSettled()) for n in range(10) for journal in journals)
    )
    state = await fold(store, State("r"))
    assert sum(won) == 10
    assert sorted(fact.envelope.taskkey for fact in state.facts) == [f"k{n}" for n in range(10)]


async def test_content_is_kept_apart_from_the_log(store):
    started = RunStarted(job="j", ends_with="e", content=Brief(hypothesis="private words"))
    await commit(journal_on(store), "start", started)
    assert "private words" not in "".join(await store.read("r"))
    assert (await fold(store, State("r"))).brief.hypothesis == "private words"


async def test_erasing_a_tag_deletes_its_content_and_keeps_the_chain(store):
    journal = journal_on(store)
    await commit(journal, "a", warning("w", "about one", ("one",)), warning("w", "two", ("two",)))
    assert [run for _, run in await store.tagged("one")] == ["r"]
    await store.erase("one")
    first, second = (await fold(store, State("r"))).facts
    assert first.event.content is None
    assert second.event.content.text == "two"
    assert await store.tagged("one") == []


async def test_late_content_for_an_erased_source_is_refused(store):
    await store.erase("gone")
    refused = await store.put([Content("a", b"x", tags=("gone", "kept")), Content("b", b"y")])
    assert refused == {"a"}
    assert list(await store.get(["a", "b"])) == ["b"]


async def test_a_file_found_to_hold_an_erased_source_is_deleted(store):
    await store.put([Content("file", b"x"), Content("other", b"y")])
    await store.erase("gone")
    await store.tag("file", ["kept", "gone"])
    await store.tag("other", ["kept"])
    assert list(await store.get(["file", "other"])) == ["other"]
    assert await store.tags(["other"]) == {"other": ["kept"]}


async def test_a_recording_is_found_by_its_request(store):
    await store.put([Content("a", b"reply", "salt", ("s",), "r", "k", request="q")])
    found = await store.recording("q")
    assert (found.id, found.body, found.salt, found.run, found.key) == (
        "a",
        b"reply",
        "salt",
        "r",
        "k",
    )
    assert await store.recording("another") is None


async def test_content_larger_than_a_database_document_is_stored_whole(store):
    body = bytes(range(256)) * 70_000
    await store.put([Content("big", body, tags=("s",))])
    assert (await store.get(["big"]))["big"].body == body
    await store.erase("s")
    assert await store.get(["big"]) == {}


async def test_a_lease_has_one_owner_until_it_is_released_or_lapses(store):
    assert await store.acquire("l", "a", 60)
    assert not await store.acquire("l", "b", 60)
    await store.release("l", "b")
    assert not await store.acquire("l", "b", 60)
    await store.release("l", "a")
    assert await store.acquire("l", "b", 60)
    assert await store.acquire("l", "b", 0.01)
    await asyncio.sleep(0.05)
    assert await store.acquire("l", "a", 60)
