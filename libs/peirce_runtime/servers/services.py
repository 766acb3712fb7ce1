"""Services as child processes."""

import http.client
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from peirce_runtime.servers.processes import LOOPBACK, Process, free_port

SERVICE_COMMAND = (sys.executable, "-P", "-c", "from peirce_gateway.cli import main; main()")


class ServiceProcess(Process):
    """A service as a child process. `command` is given the service's name and `--port`."""

    def __init__(
        self,
        name: str,
        log: Path,
        env: Mapping[str, str],
        command: Sequence[str] = (*SERVICE_COMMAND, "service"),
    ) -> None:
        self.port = free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        env = {**env, "PEIRCE_HEALTH_HOST": LOOPBACK}
        super().__init__(name, [*command, name, "--port", str(self.port)], log, env)

    def get(self, path: str) -> tuple[int, str]:
        """The status and text of a probe, with status 0 if the service does not answer."""
        try:
            with closing(http.client.HTTPConnection(LOOPBACK, self.port, timeout=20)) as connection:
                connection.request("GET", path)
                response = connection.getresponse()
                return response.status, response.read().decode()
        except (OSError, http.client.HTTPException):
            return 0, ""

    def ready(self) -> None:
        self.wait_until(lambda: self.get("/readyz")[0] == 200)
