"""One connection to Peirce, embedded or deployed, with every operation on it."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Self

from peirce._batch import Batch
from peirce._correct import Correct
from peirce._discover import Discover
from peirce._forking import Forking
from peirce._integrate import Integrate
from peirce._notices import Notices
from peirce._progress import Looking
from peirce._replaying import Replaying
from peirce._runs import Runs
from peirce._sources import Gathering
from peirce._subscribing import Subscribing
from peirce._synthesize import Synthesize
from peirce._vector_search import VectorSearch
from peirce._verify import Verify
from peirce_runtime.state import State
from peirce_runtime.system import open_system


class Client(
    Batch,
    Verify,
    Correct,
    VectorSearch,
    Discover,
    Integrate,
    Synthesize,
    Looking,
    Forking,
    Notices,
    Replaying,
    Gathering,
    Runs,
    Subscribing,
):
    """Made by `connect`. Embedded, its runs advance only while it is open."""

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
