import asyncio
import subprocess

import pytest

from peirce_runtime.servers.services import SERVICE_COMMAND


@pytest.fixture
def quick(monkeypatch):
    """Timeouts that a test can wait out."""
    env = {f"PEIRCE_{name}_SECONDS": "1" for name in ("LEASE", "ACK_WAIT", "STALL")}
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    return env


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `peirce ARGUMENTS` on a thread, with these variables. Gives what a process would."""
    from peirce_gateway.cli import main

    def run(arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        output = capsys.readouterr()
        return subprocess.CompletedProcess(SERVICE_COMMAND, ended.value.code, *output)

    async def on_a_thread(env, *arguments):
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        return await asyncio.to_thread(run, arguments)

    return on_a_thread
