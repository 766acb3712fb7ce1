"""Services on real NATS and MongoDB, hosted in the test's own process."""

import json

from peirce import Client
from tests.fakes import toy
from tests.fakes.servers import deployed_here, eventually


async def test_a_run_completes_on_either_back_end(backend):
    async with backend.open(toy.services()) as system:
        run = await toy.start(system, range(5))
        assert (await Client(system).wait(run, 60)).status == "completed"
        assert (await system.journal.state(run)).last(toy.Totalled).event.total == 30


async def test_the_stream_carries_each_stored_envelope_once(urls):
    async with deployed_here(urls, toy.services()) as system:
        run = await toy.start(system, range(3))
        await Client(system).wait(run, 60)
        commits = urls.database().commits
        await eventually(lambda: not commits.count_documents({"unsent": {"$gt": 0}}))
        messages = await urls.published()
        assert sorted(m.data.decode() for m in messages) == sorted(await system.store.read(run))
    for message in messages:
        assert message.subject.endswith(json.loads(message.data)["type"])
        assert message.headers["Peirce-Run"] == run
