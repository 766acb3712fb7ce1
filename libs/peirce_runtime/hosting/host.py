"""Runs a service as a process of its own, on FastStream."""

import asyncio
import contextlib
import logging
import math
from collections.abc import AsyncIterator
from typing import Any

from faststream import AckPolicy
from faststream.nats import JStream, NatsBroker, PullSub
from faststream.nats.security import NatsSecurity, NatsToken, NatsUserPassword
from nats.aio.msg import Msg
from nats.js.errors import ServiceUnavailableError

from peirce_contracts.jobs import SERVICES
from peirce_runtime.bus.cancelling import cancel
from peirce_runtime.bus.jetstream.address import Address
from peirce_runtime.bus.jetstream.bus import JetStreamBus
from peirce_runtime.bus.jetstream.connection import KEEP_TRYING, NATS_ERRORS, Dialler, close
from peirce_runtime.bus.jetstream.dispatch import Dispatcher
from peirce_runtime.bus.jetstream.topology import durables, ensure_durable, ensure_streams
from peirce_runtime.hosting.deployed import Deployment
from peirce_runtime.hosting.housekeeping import Housekeeping
from peirce_runtime.log.journal import Journal
from peirce_runtime.service import Service
from peirce_runtime.stores.mongo.store import MongoStore
from peirce_runtime.telemetry import instruments
from peirce_runtime.work.calls import Calls, Perform, perform_for_real
from peirce_runtime.work.worker import Worker

SUBSCRIBERS = 4
"""Each fetches one message at a time: one that is prefetched would get no heartbeats."""
CHECK_SECONDS = 2.0
logger = logging.getLogger("peirce.service")


class _Broker(NatsBroker):
    def _log_connection_broken(self, error_cb: Any = None) -> Any:
        """FastStream's own wrapper raises at some errors, which ends the reconnecting for good."""
        return error_cb


class _Paced:
    """A pull subscription that pauses at an error. FastStream would retry without yielding."""

    def __init__(self, subscription: Any) -> None:
        self._subscription = subscription
        self.unsubscribe = subscription.unsubscribe

    async def fetch(self, batch: int, timeout: float) -> Any:
        try:
            return await self._subscription.fetch(batch, timeout)
        except TimeoutError:
            return []
        except NATS_ERRORS:
            await asyncio.sleep(0.5)
            return []


class Host:
    """One replica of a service. Replicas share the service's durable consumers."""

    def __init__(
        self, service: Service, system: Deployment, broker: NatsBroker, perform: Perform
    ) -> None:
        self.service = service
        self.system = system
        self._broker = broker
        self._durables = durables(system.bus.names, service)
        calls = Calls(system.journal, perform)
        worker = Worker(service, system.journal, calls, system.store.outbox.annotate)
        self._dispatcher = Dispatcher(worker, system.bus, system.store)
        self._subscribers: list[Any] = []
        self._chores: list[asyncio.Task[None]] = []
        self._draining = False

    @property
    def alive(self) -> bool:
        """No outage ends a chore or closes the connection, so either calls for a restart."""
        return not self.system.bus.client.is_closed and not any(
            chore.done() for chore in self._chores
        )

    async def problems(self) -> list[str]:
        """Why it can't take work. The broker's own ping stays healthy with no consumer."""
        found = ["it is draining"] if self._draining else []
        if not await self.system.store.connection.writable():
            found.append("MongoDB has no primary that it can reach")
        client = self.system.bus.client
        if not client.is_connected:
            return [*found, "NATS can't be reached"]
        for durable in self._durables:
            try:
                await client.jetstream(timeout=2).consumer_info(durable.stream, durable.name)
            except NATS_ERRORS:
                found.append(f"the consumer {durable.name} of {durable.stream} does not answer")
        return found

    async def start(self) -> None:
        while not await self._mend():  # noqa: ASYNC110
            await asyncio.sleep(1)
        self._subscribe()
        while True:
            try:
                await self._broker.start()
                break
            except NATS_ERRORS as error:
                logger.warning("Subscribing failed, trying again: %r", error)
                await asyncio.sleep(1)
        for subscriber in self._subscribers:
            subscriber.subscription = _Paced(subscriber.subscription)
        house = Housekeeping(self.system)
        chores = [self._dispatcher.keep_alive(), self._keep_mending()]
        chores += [house.keep_house(), house.keep_tidy()]
        if self.service.project and self.service.name in SERVICES:
            chores.append(house.keep_projecting(self.service.project))
        self._chores = [asyncio.create_task(chore) for chore in chores]

    def _subscribe(self) -> None:
        async def unparsed(message: Any) -> Any:
            return message.raw_message

        async def handle(message: Msg) -> None:
            await self._dispatcher.receive(message)

        for durable in self._durables:
            for _ in range(SUBSCRIBERS if durable.stream == self.system.bus.names.events else 1):
                subscriber = self._broker.subscriber(
                    durable.subject,
                    # Declaring would overwrite the operator's settings of the stream.
                    stream=JStream(durable.stream, declare=False),
                    durable=durable.name,
                    pull_sub=PullSub(batch_size=1, timeout=2),
                    # The default drops a message whose handler raises.
                    ack_policy=AckPolicy.MANUAL,
                    decoder=unparsed,
                    no_reply=True,
                )
                subscriber(handle)
                self._subscribers.append(subscriber)

    async def _keep_mending(self) -> None:
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            if self.system.bus.client.is_connected:
                await self._mend()

    async def _mend(self) -> bool:
        """Make streams and consumers that are missing, as after the NATS store was lost."""
        client = self.system.bus.client
        try:
            try:
                infos = await self._consumers()
            except NATS_ERRORS:
                if await ensure_streams(client, self.system.bus.names):
                    logger.info("The stream was missing, and has been made")
                    await self.system.store.outbox.check_again()
                infos = await self._consumers()
        except ServiceUnavailableError:
            logger.warning("JetStream is not ready. NATS must be started with --jetstream")
            return False
        except NATS_ERRORS as error:
            logger.warning("The consumers can't be checked: %r", error)
            return False
        self._dispatcher.ack_wait = min(info.config.ack_wait or 30 for info in infos)
        lag = sum(info.num_pending or 0 for info in infos)
        instruments.record_load(self.service.name, lag, self._dispatcher.runs)
        return True

    async def _consumers(self) -> list[Any]:
        return [await ensure_durable(self.system.bus.client, one) for one in self._durables]

    async def drain(self) -> None:
        """Take no more work, and return when the calls in flight are recorded."""
        self._draining = True
        self._dispatcher.begin_draining()
        await self._unsubscribe()
        await self._dispatcher.drained()

    async def stop(self) -> None:
        self._dispatcher.begin_draining()
        await self._unsubscribe()
        await self._dispatcher.abandon()
        await cancel(self._chores)

    async def _unsubscribe(self) -> None:
        while self._subscribers:
            with contextlib.suppress(*NATS_ERRORS):
                await self._subscribers.pop().stop()


@contextlib.asynccontextmanager
async def hosted(
    service: Service, nats_url: str, mongo_url: str, perform: Perform = perform_for_real
) -> AsyncIterator[Host]:
    """Run a replica, once its servers are up. Leaving abandons work, unless it was drained."""
    address = Address.parse(nats_url)
    dialler = Dialler(address)
    broker = _Broker(
        address.servers,
        name=f"peirce {service.name}",
        security=_security(address),
        error_cb=dialler.error_cb,
        # The dispatcher does the draining, for as long as a model call can take.
        graceful_timeout=None,
        apply_types=False,
        serializer=None,
        logger=None,
        **KEEP_TRYING,
    )
    async with contextlib.AsyncExitStack() as stack:
        store = await MongoStore.open(mongo_url)
        stack.push_async_callback(store.close)
        client = await dialler.connected(asyncio.ensure_future(broker.connect()), math.inf)
        stack.push_async_callback(close, client)
        bus = JetStreamBus(client, address.names, store)
        await bus.start()
        stack.push_async_callback(bus.close)
        host = Host(
            service, Deployment(store, bus, Journal(store, bus.publish), False), broker, perform
        )
        stack.push_async_callback(host.stop)
        await host.start()
        yield host


def _security(address: Address) -> NatsSecurity:
    if address.user and address.password:
        return NatsUserPassword(address.user, address.password, ssl_context=address.tls())
    if address.user:
        return NatsToken(address.user, ssl_context=address.tls())
    return NatsSecurity(ssl_context=address.tls())
