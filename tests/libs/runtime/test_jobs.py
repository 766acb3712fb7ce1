"""The table of jobs, and the checks of services against it."""

import subprocess
import sys
from dataclasses import replace
from typing import Literal, get_origin

import pytest

from peirce_contracts.errors import PeirceError
from peirce_contracts.jobs import JOBS, OWNERS, SERVICES, Job, Row, owners_of
from peirce_runtime.installed import own_service
from peirce_runtime.service import planned_after
from tests.fakes.given import given


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([Row("a", "x"), Row("a", "x")], "listed twice"),
        ([Row("a", "x", ("typo",))], "a waits for typo"),
        ([Row("a", "x", ("b",)), Row("b", "x", ("a",))], "a waits for b"),
    ],
)
def test_a_job_whose_stages_could_never_run_is_refused(rows, message):
    with pytest.raises(ValueError, match=message):
        Job(tuple(rows))


def test_a_stage_has_one_owner():
    with pytest.raises(ValueError, match="Both x and y own a"):
        owners_of([Row("a", "x"), Row("a", "y")])


def test_a_setting_with_a_closed_list_of_values_has_a_stage_that_checks_it():
    for job in JOBS.values():
        fields = (field for group in job.settings for field in group.model_fields.items())
        closed = {name for name, field in fields if get_origin(field.annotation) is Literal}
        assert closed <= {name for row in job.rows for name in row.needs}


def test_a_stage_needs_only_settings_of_its_job():
    for job in JOBS.values():
        names = {name for group in job.settings for name in group.model_fields}
        assert {name for row in job.rows for name in row.needs} <= names


@pytest.mark.parametrize("name", sorted(SERVICES))
def test_each_service_serves_its_own_stages(name):
    assert set(own_service(name).by_name) == {s for s, owner in OWNERS.items() if owner == name}


def test_a_service_that_lacks_one_of_its_stages_is_refused(monkeypatch):
    from peirce_aggregator import service as module

    monkeypatch.setattr(module, "service", replace(module.service, stages=[]))
    with pytest.raises(PeirceError, match=r"aggregator service can't be used.*'complete'"):
        own_service("aggregator")


def test_only_a_run_that_searches_waits_for_the_search():
    searching = given("verify", settings={"search": "pubmed"})
    assert planned_after(searching, "library") == ("notices", "retractions")
    assert planned_after(given("verify"), "library") == ("notices",)
    assert planned_after(given("verify"), "search") is None
    assert planned_after(given("verify"), "rank") is None


WITHOUT_SERVICES = """
import asyncio, sys
from peirce_contracts.jobs import SERVICES
sys.modules.update({f"peirce_{name}": None for name in SERVICES})
from peirce import Client
from peirce_runtime.system import embedded

async def main():
    async with embedded(services=[]) as system:
        client = Client(system)
        run = await client.start_verify("Tea helps", settings={"model.judge": "local"})
        print(*(stage.name for stage in (await client.progress(run)).working))
        print((await client.replay(run)).intact)

asyncio.run(main())
"""


def test_a_gateway_without_the_services_starts_a_run_and_shows_its_progress(home):
    done = subprocess.run([sys.executable, "-c", WITHOUT_SERVICES], capture_output=True, text=True)
    assert done.stdout.split() == ["read", "True"], done.stderr


def test_a_service_is_loaded_without_the_others():
    program = (
        "import sys; from peirce_runtime.installed import installed_services as load;"
        "load('verdict'); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {name for name in SERVICES if f"peirce_{name}" in modules} == {"verdict"}
