"""The one wiring point: a store, a bus and a journal, embedded or deployed."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from peirce_contracts.jobs import COMMANDER
from peirce_runtime.bus.inprocess import InProcessBus
from peirce_runtime.bus.protocol import Bus
from peirce_runtime.config import config
from peirce_runtime.installed import embedded_services
from peirce_runtime.log.journal import Journal
from peirce_runtime.service import Service
from peirce_runtime.stores.protocol import Store
from peirce_runtime.stores.sqlite import SqliteStore
from peirce_runtime.stores.sweeping import sweep_content
from peirce_runtime.telemetry.otlp import exporting
from peirce_runtime.work.calls import Calls, Perform, perform_for_real
from peirce_runtime.work.worker import Worker


@dataclass(frozen=True)
class System:
    store: Store
    bus: Bus
    journal: Journal
    embedded: bool
    home: Path | None = None


@asynccontextmanager
async def embedded(
    home: Path | None = None,
    services: Sequence[Service] | None = None,
    perform: Perform = perform_for_real,
) -> AsyncIterator[System]:
    """SQLite, with the services in this process: all that are installed, unless given."""
    store = await SqliteStore.open((home or config().home) / "peirce.db")

    def workers() -> list[Worker]:
        calls = Calls(journal, perform)
        chosen = embedded_services() if services is None else services
        return [Worker(service, journal, calls) for service in chosen]

    bus = InProcessBus(workers)
    journal = Journal(store, bus.publish)
    try:
        yield System(store, bus, journal, embedded=True, home=home)
        if bus.published:
            await sweep_content(store)
    finally:
        await bus.close()
        await store.close()


@asynccontextmanager
async def open_system(home: Path | None = None) -> AsyncIterator[System]:
    """Deployed if the environment names both servers and no home is given; else embedded."""
    urls = None if home else config().server_urls
    with exporting(COMMANDER):
        if urls is None:
            async with embedded(home) as system:
                yield system
        else:
            from peirce_runtime.hosting.deployed import deployed

            async with deployed(*urls) as system:
                yield system
