"""The same two servers in Docker, through testcontainers."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from peirce_contracts.errors import PeirceError
from peirce_runtime.servers.processes import LOOPBACK, free_port

NATS_IMAGE = "nats:2.10-alpine"
MONGO_IMAGE = "mongo:8.0"


@contextmanager
def containers() -> Iterator[tuple[str, str]]:
    """The NATS and MongoDB URLs. Their data goes with the containers."""
    from docker.errors import DockerException  # type: ignore[import-untyped]
    from testcontainers.core.container import DockerContainer
    from testcontainers.core.wait_strategies import LogMessageWaitStrategy

    urls = []
    with ExitStack() as stack:
        for scheme, image, command, port, ready in (
            ("nats", NATS_IMAGE, "--jetstream", 4222, "Server is ready"),
            ("mongodb", MONGO_IMAGE, "--quiet", 27017, "Waiting for connections"),
        ):
            try:
                container = DockerContainer(image, command=command)
                outer = free_port()
                # These servers ask for no password, so they are published on loopback only.
                container.ports[str(port)] = (LOOPBACK, outer)  # type: ignore[assignment]
                stack.enter_context(container.waiting_for(LogMessageWaitStrategy(ready)))
            except DockerException as error:
                raise PeirceError(
                    f"Docker could not start {image}: {error}. Start the Docker engine, or use "
                    "local servers, which need none."
                ) from error
            urls.append(f"{scheme}://{LOOPBACK}:{outer}")
        yield urls[0], urls[1]
