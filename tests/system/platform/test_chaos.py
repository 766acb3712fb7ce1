"""The short form of `make chaos`."""

import subprocess
import sys

import pytest

from tests.paths import ROOT


@pytest.mark.servers
@pytest.mark.models
def test_nothing_is_lost_or_repeated_when_services_and_servers_are_killed():
    command = [sys.executable, "-m", "benchmarks.chaos", "--short", "--limit", "400"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "store wiped" in done.stdout
