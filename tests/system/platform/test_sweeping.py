"""Content without a commit is swept away, and nothing else is."""

from peirce_contracts.events.runs import warning
from peirce_runtime.log.journal import Author, Journal
from peirce_runtime.stores.protocol import Content
from peirce_runtime.stores.sweeping import sweep_content


async def test_only_old_content_that_no_event_names_is_swept(store):
    async def publish(commit):
        pass

    journal = Journal(store, publish)
    await journal.commit("r", "a", lambda state: [warning("w", "kept")], Author("test"))
    kept = [
        Content("recording", b"x", run="r", key="b", request="q"),
        Content("file:1", b"x"),
        Content("cache:1", b"x", tags=("s",)),
    ]
    await store.put([*kept, Content("lost", b"x", run="r", key="b")])
    assert await sweep_content(store) == 0
    assert await sweep_content(store, age=0, every=0) == 1
    ids = [(await journal.state("r")).facts[0].envelope.contentdigest, *(c.id for c in kept)]
    assert sorted(await store.get([*ids, "lost"])) == sorted(ids)
