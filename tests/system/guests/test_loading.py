"""An outside service that can't be let in is named, and everything works without it."""

import json
import subprocess
import sys

import pytest

from peirce import Client, UsageError
from peirce_runtime.installed import guests, installed_services, service_names
from peirce_runtime.system import embedded
from tests.system.guests.conftest import synthesize, without_models


def guest(name="extra", stage="extra", after="in_jobs(synthesize=['library'])"):
    stages = f"[Stage(name={stage!r}, after={after}, decide=lambda *_: [])]"
    return f"service = Service({name!r}, {stages})"


@pytest.mark.parametrize(
    ("name", "code", "reason"),
    [
        ("extra", guest(stage="claims"), "stage 'claims' has the name of a stage of analyst"),
        ("extra", guest(stage="theses"), "stage 'theses' has the name of a stage of analyst"),
        ("extra", guest(stage="finish"), "stage 'finish' has the name of"),
        ("extra", guest(name="verdict"), "another service is named verdict"),
        ("extra", guest(name="gateway"), "another service is named gateway"),
        ("analyst", guest(), "another service is named analyst"),
        ("extra", guest(after="in_jobs(verify=['libary'])"), "stage 'extra' waits for 'libary'"),
        ("extra", guest(after="lambda state: ['libary']"), "stage 'extra' waits for 'libary'"),
        ("extra", guest(after="in_jobs(verify=['extra'])"), "stage 'extra' waits for itself"),
        ("extra", guest(after="None"), "stage 'extra' has no `after`"),
        ("extra", "import not_installed", "No module named 'not_installed'"),
        ("extra", "raise SystemExit('no licence')", "no licence"),
        ("extra", "service = 'census'", "not a Service"),
        ("extra", "class E(Event): type = 'peirce.run.completed'", "peirce.run.completed"),
    ],
)
async def test_a_refused_guest_is_named_and_changes_nothing(install, tmp_path, name, code, reason):
    async with embedded(tmp_path / "alone", None, without_models) as system:
        alone = await synthesize(Client(system))
    install(name, code)
    async with embedded(perform=without_models) as system:
        found = await synthesize(Client(system))
        assert (await Client(system).replay(found.run_id)).reproduced
    assert (found.status, found.principles) == ("completed", alone.principles)
    (warning,) = set(found.warnings) - set(alone.warnings)
    assert f"outside service {name} " in warning
    assert reason in warning


def test_of_two_guests_with_one_stage_the_second_is_refused(install):
    install("first", guest("first", "count"))
    install("second", guest("second", "count"))
    assert list(guests().admitted) == ["first"]
    assert "second" not in service_names()
    with pytest.raises(UsageError, match="'count' has the name of a stage of first"):
        installed_services("second")


def test_a_guest_may_wait_for_another_but_not_for_one_that_was_refused(install):
    install("a", guest("a", "a", "in_jobs(verify=['b'])"))
    install("b", guest("b", "b"))
    install("c", guest("c", "c", "in_jobs(verify=['d'])"))
    install("d", guest("d", "d", "in_jobs(verify=['nothing'])"))
    assert (list(guests().admitted), sorted(guests().refused)) == (["a", "b"], ["c", "d"])


async def test_commands_name_a_guest_that_cannot_be_imported_and_do_their_work(install):
    async with embedded(perform=without_models) as system:
        run = (await synthesize(Client(system))).run_id
    install("extra", "print('loading')\nimport not_installed")
    for arguments in (["replay", run], ["show", run], ["runs"], ["doctor"]):
        command = [sys.executable, "-c", "from peirce_gateway.cli import main; main()"]
        done = subprocess.run(  # noqa: ASYNC221
            [*command, *arguments, "--json"], capture_output=True, text=True
        )
        assert json.loads(done.stdout)
        assert done.returncode == (arguments == ["doctor"])
        assert done.stderr.count("outside service extra") == 1
        assert "not_installed" in done.stderr
        assert "Traceback" not in done.stderr
