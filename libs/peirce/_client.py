"""One connection to Peirce, embedded or deployed, with every operation on it."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Self

from peirce import (
    _batch,
    _correct,
    _discover,
    _forks,
    _integrate,
    _link,
    _notices,
    _progress,
    _replaying,
    _review,
    _runs,
    _sources,
    _subscriptions,
    _synthesize,
    _vector_search,
    _verify,
)
from peirce._core import Core
from peirce_runtime.state import State
from peirce_runtime.system import open_system


class Client(Core):
    """One connection to Peirce, with every operation as a method. `connect` makes it.

    Embedded, its runs advance only while it is open. Each method is a plain function in the
    module named beside it, which takes the client as `self`.
    """

    start_verify = _verify.start_verify
    verify = _verify.verify
    start_discover = _discover.start_discover
    discover = _discover.discover
    propose = _discover.propose
    integrate = _integrate.integrate
    start_integrate = _integrate.start_integrate
    synthesize = _synthesize.synthesize
    start_synthesize = _synthesize.start_synthesize
    batch = _batch.batch
    runs = _runs.runs
    events = _runs.events
    explain = _runs.explain
    resume = _runs.resume
    cancel = _runs.cancel
    add = _runs.add
    progress = _progress.progress
    documents = _progress.documents
    ping = _progress.ping
    sources = _sources.sources
    queue_searches = _sources.queue_searches
    correct = _correct.correct
    review = _review.review
    start_review = _review.start_review
    link = _link.link
    vector_search = _vector_search.vector_search
    retract = _notices.retract
    erase = _notices.erase
    fork = _forks.fork
    replay = _replaying.replay
    replay_run = _replaying.replay_run
    export = _replaying.export
    import_bundle = _replaying.import_bundle
    subscribe = _subscriptions.subscribe

    def acting_as(self, actor: str) -> Self:
        """The same connection, with another name in the audit trail."""
        return type(self)(self._system, actor, self._watch)


@asynccontextmanager
async def connect(
    home: str | Path | None = None,
    *,
    actor: str | None = None,
    watch: Callable[[State], None] | None = None,
) -> AsyncIterator[Client]:
    """Deployed when PEIRCE_NATS_URL and PEIRCE_MONGO_URL are set, unless `home` is given."""
    async with open_system(Path(home) if home else None) as system:
        yield Client(system, actor, watch)
