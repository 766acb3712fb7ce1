"""Any change to a bundle or to the stored log is found, and the first bad event is named."""

import asyncio
import io
import json
import sqlite3
from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from peirce import Client, IntegrityError, NewerFormatError, UsageError
from peirce._replaying import replay_bundle
from peirce_contracts.chain import GENESIS, seal
from peirce_runtime.log.replay import check_chain, decide_again
from peirce_runtime.service import Service
from peirce_runtime.system import embedded
from tests.fakes import toy


async def finished(system):
    return await Client(system).wait(await toy.start(system, [2, 3, 4]))


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    async def make():
        async with embedded(tmp_path_factory.mktemp("home"), toy.services()) as system:
            file = io.BytesIO()
            await Client(system).export((await finished(system)).run_id, file)
            return file.getvalue()

    return asyncio.run(make())


def check(data, **pins):
    return asyncio.run(replay_bundle(io.BytesIO(data), **pins))


def event_of_each_line(lines):
    """A content line belongs to the event before it. The header and the seal belong to none."""
    seqs = []
    for line in lines:
        record = json.loads(line)
        seqs.append(seqs[-1] if "content" in record else record.get("seq"))
    return seqs


def test_an_untouched_bundle_is_intact(bundle):
    assert check(bundle).intact


@given(st.data())
def test_any_changed_byte_is_found(bundle, data):
    at = data.draw(st.integers(0, len(bundle) - 1))
    byte = data.draw(st.integers(32, 126))
    assume(bundle[at] != byte)
    try:
        report = check(bundle[:at] + bytes([byte]) + bundle[at + 1 :])
    except NewerFormatError:
        return
    assert not report.intact
    lines = bundle.splitlines()
    index = bundle[:at].count(b"\n")
    if lines[index].startswith(b'{"specversion"'):
        assert report.differences[0].seq == json.loads(lines[index])["seq"]


@given(st.data())
def test_any_removed_line_is_found_and_its_event_is_named(bundle, data):
    lines = bundle.splitlines(keepends=True)
    index = data.draw(st.integers(0, len(lines) - 1))
    report = check(b"".join(lines[:index] + lines[index + 1 :]))
    assert not report.intact
    if seq := event_of_each_line(lines)[index]:
        assert report.differences[0].seq == seq


@given(st.data())
def test_any_reordering_is_found(bundle, data):
    lines = bundle.splitlines(keepends=True)
    one, other = data.draw(
        st.lists(st.integers(0, len(lines) - 1), min_size=2, max_size=2, unique=True)
    )
    lines[one], lines[other] = lines[other], lines[one]
    assert not check(b"".join(lines)).intact


@given(st.data())
def test_any_truncation_or_addition_is_found(bundle, data):
    assert not check(bundle[: data.draw(st.integers(0, len(bundle) - 1))]).intact
    assert not check(bundle + data.draw(st.binary(min_size=1))).intact


async def test_a_bundle_signed_again_is_found_against_the_signer(bundle, tmp_path):
    signer = json.loads(bundle.splitlines()[-1])["signer"]
    async with embedded(tmp_path / "forger", toy.services()) as system:
        info = await Client(system).import_bundle(io.BytesIO(bundle), signer)
        again = io.BytesIO()
        await Client(system).export(info.run_id, again)
    assert (await replay_bundle(io.BytesIO(again.getvalue()))).intact
    report = await replay_bundle(io.BytesIO(again.getvalue()), signer=signer)
    assert not report.intact
    assert "not by the expected signer" in report.differences[0].message


async def test_a_damaged_bundle_is_not_imported(bundle):
    async with embedded(services=[]) as system:
        with pytest.raises(IntegrityError):
            await Client(system).import_bundle(
                io.BytesIO(bundle.replace(b'"total":29', b'"total":30'))
            )
        assert await system.store.heads() == {}


def test_pins_that_are_not_keys_or_hashes_are_refused(bundle):
    with pytest.raises(UsageError, match="public key"):
        check(bundle, signer="alice")
    with pytest.raises(UsageError, match="64 hex digits"):
        check(bundle, head="abc")


async def test_newer_formats_are_refused_by_name(bundle, home):
    with pytest.raises(NewerFormatError, match="format 2"):
        await replay_bundle(io.BytesIO(bundle.replace(b'"version":1', b'"version":2', 1)))
    home.mkdir()
    sqlite3.connect(home / "peirce.db").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(NewerFormatError, match="format 99"):
        async with embedded():
            pass


class Database:
    """Edits the log behind Peirce's back."""

    def __init__(self, backend):
        self.mongo = backend.urls.database() if backend.urls else None
        self.path = backend.home / "peirce.db"

    def sql(self, statement, *values):
        db = sqlite3.connect(self.path)
        with db:
            db.execute(statement, values)
        db.close()

    def set_event(self, run, seq, text):
        if self.mongo is None:
            return self.sql("UPDATE events SET text = ? WHERE run = ? AND seq = ?", text, run, seq)
        found = self.mongo.commits.find_one(
            {"run": run, "first": {"$lte": seq}, "last": {"$gte": seq}}
        )
        change = {f"events.{seq - found['first']}": text}
        return self.mongo.commits.update_one({"_id": found["_id"]}, {"$set": change})

    def cut_from(self, run, seq):
        if self.mongo is None:
            return self.sql("DELETE FROM events WHERE run = ? AND seq >= ?", run, seq)
        return self.mongo.commits.delete_many({"run": run, "first": {"$gte": seq}})

    def set_content(self, digest, body):
        if self.mongo is None and body is None:
            return self.sql("DELETE FROM content WHERE id = ?", digest)
        if self.mongo is None:
            return self.sql("UPDATE content SET body = ? WHERE id = ?", body, digest)
        if body is None:
            return self.mongo.content.delete_one({"_id": digest})
        return self.mongo.content.update_one({"_id": digest}, {"$set": {"body": body}})


@pytest.fixture
async def stored(backend):
    async with backend.open(toy.services()) as system:
        result = await finished(system)
        texts = await system.store.read(result.run_id)
        yield system, result, texts, Database(backend)


async def test_an_edit_to_any_event_in_the_database_is_found_and_named(stored):
    system, result, texts, database = stored
    for seq, text in enumerate(texts, 1):
        for edit in (
            text.replace('"data":{', '"data":{"x":1,'),
            text[:-9],
            texts[seq % len(texts)],
        ):
            database.set_event(result.run_id, seq, edit)
            report = await Client(system).replay(result.run_id)
            assert (report.intact, report.differences[0].seq) == (False, seq)
        database.set_event(result.run_id, seq, text)
    assert (await Client(system).replay(result.run_id)).intact


@pytest.mark.parametrize(
    ("body", "named"), [(b'{"value":5}', "altered"), (None, "lost its recording")]
)
async def test_a_changed_or_missing_recording_is_an_error(stored, body, named):
    system, result, texts, database = stored
    call = next(e for e in map(json.loads, texts) if e["type"] == "peirce.call.recorded")
    database.set_content(call["contentdigest"], body)
    report = await Client(system).replay(result.run_id)
    assert (report.intact, report.differences[0].seq) == (False, call["seq"])
    assert named in report.differences[0].message


async def test_a_log_cut_short_is_found_against_the_head(stored):
    system, result, _, database = stored
    database.cut_from(result.run_id, result.seq)
    report = await Client(system).replay(result.run_id, head=result.head)
    assert not report.intact
    assert "cut short" in report.differences[0].message


async def test_a_forged_log_hashed_again_fails_the_head_and_decides_otherwise(stored):
    system, result, texts, database = stored
    head = GENESIS
    for seq, text in enumerate(texts, 1):
        forged = json.loads(text.replace('"total":29', '"total":30'))
        text, head = seal(forged | {"prevhash": head, "hash": None})
        database.set_event(result.run_id, seq, text)
    assert not (await Client(system).replay(result.run_id, head=result.head)).intact

    chain = await check_chain(system.store, result.run_id)
    (difference,) = (
        await decide_again(system.store, result.run_id, chain, toy.services())
    ).differences
    assert "total=30, and deciding again gives 29" in difference.message

    newer = [Service("b", [replace(toy.TOTAL, rule=2)])]
    found = await decide_again(system.store, result.run_id, chain, newer)
    assert found.differences == []
    assert difference.task in found.unchecked
