"""Whatever a release offered is still offered. The snapshots are never written again."""

import functools
import json
import subprocess
import sys

import pytest

from tests.compatibility.losses import python_losses, schema_losses
from tests.compatibility.snapshot import RELEASES
from tests.paths import ROOT

SNAPSHOTS = sorted(RELEASES.glob("*/*.json"))


@functools.cache
def today(release):
    command = [sys.executable, "-m", "tests.compatibility.snapshot", release]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("path", SNAPSHOTS, ids=lambda path: f"{path.parent.name}-{path.stem}")
@pytest.mark.slow
def test_nothing_that_a_release_offered_is_lost(path):
    losses = python_losses if path.stem == "python" else schema_losses
    assert losses(json.loads(path.read_text()), today(path.parent.name)[path.stem]) == []


@pytest.mark.slow
def test_no_snapshot_of_the_first_release_is_missing():
    assert {path.stem for path in RELEASES.glob("7ef759f/*.json")} == today("7ef759f").keys()
