"""Dead letters, backups and rebuilding, through the commands that an operator types."""

import json
from dataclasses import replace

import pytest

from peirce import Client
from peirce_aggregator.service import service as aggregator
from peirce_contracts.event import EVENT_TYPES
from peirce_runtime.bus.jetstream.dead_letters import DeadLetters
from peirce_runtime.hosting.deployed import deployed
from peirce_runtime.log.journal import Author
from peirce_runtime.service import Service
from peirce_runtime.stores.protocol import Content
from tests.fakes import toy
from tests.fakes.servers import deployed_here, eventually
from tests.system.platform.calls import Gate


def letters(system):
    return DeadLetters(system.bus.client, system.bus.names).all


async def test_a_fault_ends_in_a_failure_and_a_dead_letter_that_can_be_retried(urls, command):
    broken = [True]

    def total(*arguments):
        return 1 / 0 if broken else toy.total(*arguments)

    squaring, _, completing = toy.services()
    services = [squaring, Service("b", [replace(toy.TOTAL, decide=total)]), completing]
    gate = Gate(shut=False)
    async with deployed_here(urls, services, gate) as system:
        client, run = Client(system), await toy.start(system, [2])
        assert (await client.wait(run, 60)).error.code == "service_fault"
        await eventually(letters(system))
        listed = json.loads((await command(urls.env, "dead-letters", "--json")).stdout)
        assert [(one["service"], one["run"]) for one in listed["dead_letters"]] == [("b", run)]
        broken.clear()
        assert "retried" in (await command(urls.env, "dead-letters", "retry")).stdout
        assert (await client.wait(run, 60)).status == "completed"
        assert await letters(system)() == []
    assert gate.begun == {2: 1}


async def test_an_event_that_no_service_can_read_fails_its_run_and_no_other(urls, quick):
    class FromTheFuture(toy.ItemAdded):
        version = 2

    assert EVENT_TYPES[FromTheFuture.type] is toy.ItemAdded
    async with deployed_here(urls, toy.services()) as system:
        client = Client(system)
        poisoned = await toy.start(system, [FromTheFuture(item=1)])
        assert (await client.wait(await toy.start(system, [1]), 60)).status == "completed"
        letter, *_ = await eventually(letters(system))
        assert (letter.run, letter.cause) == (poisoned, "NewerFormatError")
        last = json.loads((await system.store.read(poisoned))[-1])
    assert (last["type"], last["data"]) == ("peirce.run.failed", {"code": "poison"})


async def test_a_message_that_names_no_run_is_set_aside_and_can_be_dropped(urls, command):
    async with deployed_here(urls, toy.services()[:1]) as system:
        await system.bus.client.publish(system.bus.names.subject("peirce.run.started"), b"\xff{")
        (letter,) = await eventually(letters(system))
        assert letter.cause == "unreadable_message"
        assert (await command(urls.env, "dead-letters", "drop", 999)).returncode == 2
        assert (await command(urls.env, "dead-letters", "drop", letter.id)).returncode == 0
        assert await letters(system)() == []


async def test_a_backup_alone_brings_back_the_log_the_stream_and_the_projection(
    urls, other_urls, command, tmp_path
):
    file, large = tmp_path / "peirce.backup", Content("file:large", b"x" * 5 * 2**20)
    async with deployed_here(urls, toy.services()) as system:
        run = await toy.start(system, range(3))
        before = await Client(system).wait(run, 60)
        await system.store.put([large, Content("half erased", b"x", tags=("gone",))])
        await system.store.forbid("gone")
        assert (await command(urls.env, "backup", file)).returncode == 0
        texts = await system.store.read(run)
    assert file.stat().st_mode & 0o077 == 0
    assert "holds events already" in (await command(urls.env, "restore", file)).stderr

    assert (await command(other_urls.env, "restore", file)).returncode == 0
    for _ in range(2):
        assert (await command(other_urls.env, "rebuild")).returncode == 0
    assert [message.data.decode() for message in await other_urls.published()] == texts
    gate = Gate(shut=False)
    async with deployed_here(other_urls, [*toy.services()[:2], aggregator], gate) as system:
        assert await Client(system).show(run) == before
        assert await system.store.get([large.id, "half erased"]) == {large.id: large}
        runs = other_urls.database().runs
        row = await eventually(lambda: runs.find_one({"status": "completed"}))
        assert (row["_id"], row["head"], row["usage"]["calls"]) == (run, before.head, 3)
        await Client(system).wait(await toy.start(system, range(3)), 60)
    assert not gate.begun


@pytest.mark.parametrize(
    ("damage", "status", "words"),
    [(lambda data: data[:-12], 1, "cut short"), (lambda data: b"not a backup", 2, "not a file")],
)
async def test_a_damaged_backup_restores_nothing(urls, command, tmp_path, damage, status, words):
    file = tmp_path / "peirce.backup"
    async with deployed(urls.nats, urls.mongo) as system:
        await system.journal.commit("r", "a", lambda state: [toy.ItemAdded(item=1)], Author("t"))
    await command(urls.env, "backup", file)
    urls.database().commits.delete_many({})
    file.write_bytes(damage(file.read_bytes()))
    done = await command(urls.env, "restore", file)
    assert (done.returncode, words in done.stderr) == (status, True)
    assert urls.database().commits.count_documents({}) == 0


@pytest.mark.parametrize("arguments", [["service", "analyst"], ["rebuild"], ["backup", "x"]])
async def test_a_command_for_a_deployment_says_which_settings_it_needs(command, arguments):
    done = await command({}, *arguments)
    assert done.returncode == 2
    assert "PEIRCE_NATS_URL and PEIRCE_MONGO_URL" in done.stderr


async def test_doctor_names_the_services_that_are_not_running(urls, command):
    async with deployed_here(urls, [aggregator]):
        done = await command(urls.env, "doctor", "--json")
    assert done.returncode == 1
    assert "not running: analyst, challenger, integrator, synthesizer, verdict." in done.stdout
