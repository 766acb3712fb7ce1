"""Streams and durable consumers. They are made when missing; an operator's changes stay."""

import hashlib
import re
from dataclasses import dataclass

from nats.aio.client import Client
from nats.js import api
from nats.js.errors import BadRequestError, NotFoundError

from peirce_runtime.bus.jetstream.address import Names
from peirce_runtime.config import config
from peirce_runtime.service import Service

DAY = 86_400
_NAME_IN_USE = 10058


@dataclass(frozen=True)
class Durable:
    stream: str
    name: str
    subject: str


def durable_name(service: str) -> str:
    return re.sub(r"[^\w-]", "_", service)


def durables(names: Names, service: Service) -> list[Durable]:
    """One for each subject: NATS 2.9 ignores a list of filters, and matches everything."""
    name = durable_name(service.name)

    def named(pattern: str) -> str:
        suffix = hashlib.sha256(pattern.encode()).hexdigest()[:8]
        return name if pattern == "peirce.>" else f"{name}-{suffix}"

    return [
        *(Durable(names.events, named(p), names.subject(p)) for p in service.wakes_on),
        Durable(names.wakes, name, names.wake_subject),
    ]


async def ensure_streams(client: Client, names: Names) -> bool:
    """Make the streams that are missing. True if the stream of events was one of them."""
    clustered = bool(client._server_info.get("cluster"))
    replicas = int(config().PEIRCE_STREAM_REPLICAS or (3 if clustered else 1))
    wanted = [
        api.StreamConfig(names.wakes, subjects=[names.wake_subject], max_age=3600),
        # A subject for each service and run, so a run that keeps failing is listed once.
        api.StreamConfig(names.dead, subjects=[names.dead_subject(">")], max_msgs_per_subject=1),
        api.StreamConfig(
            names.events, subjects=[names.subject(">")], max_age=7 * DAY, duplicate_window=600
        ),
    ]
    jetstream, made = client.jetstream(), False
    for stream in wanted:
        try:
            await jetstream.stream_info(str(stream.name))
            made = False
        except NotFoundError:
            made = True
            try:
                await jetstream.add_stream(stream, num_replicas=replicas)
            except BadRequestError as error:
                if error.err_code != _NAME_IN_USE:
                    raise
    return made


async def ensure_durable(client: Client, durable: Durable) -> api.ConsumerInfo:
    jetstream = client.jetstream()
    try:
        found: api.ConsumerInfo = await jetstream.consumer_info(durable.stream, durable.name)
    except NotFoundError:
        consumer = api.ConsumerConfig(
            durable_name=durable.name,
            filter_subject=durable.subject,
            ack_wait=config().PEIRCE_ACK_WAIT_SECONDS,
            max_ack_pending=10_000,
            max_waiting=2048,
        )
        return await jetstream.add_consumer(durable.stream, consumer)
    return found
