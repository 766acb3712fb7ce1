"""What the MongoDB store must do beyond the contract of every store."""

import time

import pytest
from pymongo.errors import AutoReconnect

from peirce_contracts.errors import IntegrityError, NewerFormatError, UnavailableError, UsageError
from peirce_contracts.events.runs import TaskSettled, WarningRaised
from peirce_runtime.log.folding import fold
from peirce_runtime.log.journal import Author, Journal
from peirce_runtime.servers.processes import free_port
from peirce_runtime.state import State
from peirce_runtime.stores.mongo.store import MongoStore
from peirce_runtime.stores.protocol import ConflictError, Content


@pytest.fixture
async def mongo(urls):
    store = await MongoStore.open(urls.mongo, patience=20)
    yield store
    await store.close()


async def commit(store, key, *events):
    commits = []

    async def publish(one):
        commits.append(one)

    await Journal(store, publish).commit("r", key, lambda state: events, Author("test"))
    return commits


async def test_a_commit_larger_than_a_document_is_written_whole(mongo):
    (large,) = await commit(mongo, "a", *[WarningRaised(code="x" * 100_000)] * 180)
    await commit(mongo, "b", TaskSettled())
    assert await mongo.read("r", 170, 5) == large.texts[170:175]
    assert (await fold(mongo, State("r"))).seq == 181


async def test_a_long_run_is_read_in_pages(mongo):
    journal = Journal(mongo, lambda one: mongo.swept_until())
    for number in range(320):
        await journal.commit("r", str(number), lambda state: [TaskSettled()] * 2, Author("test"))
    assert (await fold(mongo, State("r"))).seq == 640
    assert len(await mongo.read("r", 3, 601)) == 601


async def test_a_seq_inside_another_commit_is_taken(mongo):
    (made,) = await commit(mongo, "a", TaskSettled(), TaskSettled())
    with pytest.raises(ConflictError):
        await mongo.append(type(made)("r", "b", made.texts[1:], made.envelopes[1:]))


async def test_an_append_whose_answer_was_lost_is_neither_repeated_nor_a_conflict(mongo):
    insert, attempts = mongo.log._try_insert, []

    async def lose_the_first_answer(documents):
        attempts.append(await insert(documents))
        if len(attempts) == 1:
            raise AutoReconnect("connection closed")
        return attempts[-1]

    mongo.log._try_insert = lose_the_first_answer
    assert len(await commit(mongo, "a", TaskSettled())) == 1
    assert attempts == [set(), {0}]
    assert await mongo.heads() == {"r": 1}


async def test_every_append_waits_for_the_servers_journal(mongo, urls):
    def syncs():
        status = urls.database().client.admin.command("serverStatus")
        return status["wiredTiger"]["log"]["log sync operations"]

    async def publish(commit):
        pass

    journal, before = Journal(mongo, publish), syncs()
    for number in range(100):
        await journal.commit("r", str(number), lambda state: [TaskSettled()], Author("test"))
    assert syncs() - before >= 100
    assert mongo.connection["commits"].write_concern.document == {"w": 1, "j": True}


async def test_a_commit_deleted_from_the_middle_is_noticed(mongo, urls):
    for key in "abc":
        await commit(mongo, key, TaskSettled())
    urls.database().commits.delete_one({"key": "b"})
    with pytest.raises(IntegrityError, match="Event 2"):
        await fold(mongo, State("r"))


async def test_erasure_leaves_no_chunk_of_a_large_file(mongo, urls):
    large = Content("file", b"marker" * 2**20)
    await mongo.put([large])
    await mongo.put([large])
    assert urls.database()["blobs.files"].count_documents({}) == 1
    await mongo.tag("file", ["s"])
    await mongo.erase("s")
    for name in ("content", "blobs.files", "blobs.chunks"):
        assert urls.database()[name].count_documents({}) == 0


async def test_an_upload_that_no_document_names_is_swept(mongo, urls):
    await mongo.put([Content("kept", b"x" * 5 * 2**20)])
    await mongo.connection.upload(b"stray", {"content": "never written"})
    await mongo.sweep([], time.time() + 2)
    assert len(urls.database()["blobs.chunks"].distinct("files_id")) == 1
    assert list(await mongo.get(["kept"])) == ["kept"]


async def test_a_database_in_a_newer_format_is_refused(mongo, urls):
    urls.database().meta.update_one({"_id": "format"}, {"$inc": {"version": 1}})
    with pytest.raises(NewerFormatError, match="Upgrade Peirce"):
        await MongoStore.open(urls.mongo)


async def test_an_absent_server_is_named_as_the_cause():
    with pytest.raises(UnavailableError, match="PEIRCE_MONGO_URL"):
        await MongoStore.open(f"mongodb://127.0.0.1:{free_port()}", patience=0)


async def test_a_bad_url_is_refused_without_showing_its_password():
    with pytest.raises(UsageError) as refusal:
        await MongoStore.open("mongodb://me:hunter2@:x@127.0.0.1:port")
    assert "hunter2" not in str(refusal.value)
