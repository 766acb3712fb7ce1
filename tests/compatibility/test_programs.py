"""A release's plug-in, consumers and manual programs run unchanged against today's code.

A consumer or a manual program that is still the same today is left to the tests of today's.
"""

import asyncio
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import peirce
from tests.compatibility.snapshot import PROGRAMS, manual_programs
from tests.fakes.claude import FakeClaude
from tests.fakes.servers import deployed_here
from tests.paths import EXAMPLES, ROOT

TODAYS = {*manual_programs(ROOT).values(), *map(Path.read_text, EXAMPLES.glob("consumers/*.py"))}
VERIFY_AND_AWAIT_THE_CENSUS = """
import asyncio, peirce

async def main():
    async with peirce.connect() as client:
        paper = peirce.Upload("a.txt", b"In a trial of ice, pain fell by 20 percent.")
        result = await client.verify("Ice lowers pain", [paper], settings={"neighbours": 0})
        async for taken in client.subscribe(result.run_id, types="peirce.census.taken"):
            print(result.status, result.warnings, taken.event.sources)
            return

asyncio.run(main())
"""


def outdated(pattern):
    return [path for path in sorted(PROGRAMS.glob(pattern)) if path.read_text() not in TODAYS]


def name_of(path):
    return str(path.relative_to(PROGRAMS))


def python(*arguments, cwd, **env):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "PYTHONDONTWRITEBYTECODE": "1"} | env
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("plugin", sorted(PROGRAMS.glob("*/plugin")), ids=name_of)
@pytest.mark.slow
def test_a_released_plugin_takes_part_in_a_run(plugin, tmp_path):
    project = tomllib.loads((plugin / "pyproject.toml").read_text())["project"]
    ((name, target),) = project["entry-points"]["peirce.services"].items()
    (info := tmp_path / "peirce_census-0.1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: peirce-census\nVersion: 0.1.0\n")
    (info / "entry_points.txt").write_text(f"[peirce.services]\n{name} = {target}\n")
    with FakeClaude() as fake:
        env = fake.env | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{plugin}"}
        said = python("-c", VERIFY_AND_AWAIT_THE_CENSUS, cwd=tmp_path, **env)
    assert said == "completed [] 1\n"


@pytest.mark.models
@pytest.mark.parametrize("program", outdated("*/manual/*.py"), ids=name_of)
def test_a_program_of_a_released_manual_runs(program, tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    python(program, cwd=tmp_path)


@pytest.mark.parametrize("consumer", outdated("*/consumers/*.py"), ids=name_of)
async def test_a_released_consumer_reports_a_run(consumer, urls, tmp_path, monkeypatch):
    paper = peirce.Upload("a.txt", b"In a trial of ice, pain fell by 20 percent.")
    # A bare consumer reads the stream with the default name, so the test's own is of no use.
    urls = type(urls)(urls.nats.rpartition("/")[0], urls.mongo)
    with FakeClaude() as fake:
        for name, value in (fake.env | urls.env).items():
            monkeypatch.setenv(name, value)
        async with deployed_here(urls), peirce.connect() as client:
            result = await client.verify("Ice lowers pain", [paper], settings={"neighbours": 0})
    last = result.verdict.label if consumer.name == "verdicts.py" else result.seq
    process = await asyncio.create_subprocess_exec(
        sys.executable, consumer, cwd=tmp_path, stdout=subprocess.PIPE
    )
    try:
        async with asyncio.timeout(120):
            async for line in process.stdout:
                if line.decode().split()[:2] == [result.run_id, str(last)]:
                    return
        pytest.fail("It ended before it had reported the run.")
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
