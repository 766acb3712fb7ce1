"""A MongoDB backup that a release wrote can be restored, and each run in it is as it was."""

import asyncio
import gzip
import json

import pytest

import peirce
from peirce_gateway.cli import main
from tests.compatibility.golden_backup import GOLDEN
from tests.compatibility.test_golden import assert_holds

NAMES = sorted(path.name.removesuffix(".backup.gz") for path in GOLDEN.glob("*.backup.gz"))


def shown(name):
    return json.loads(gzip.decompress((GOLDEN / f"{name}.shown.json.gz").read_bytes()))


def restore(name):
    with pytest.raises(SystemExit) as ended:
        main(["restore", str(GOLDEN / f"{name}.backup.gz")])
    assert not ended.value.code


def test_the_first_backup_has_each_job_a_correction_a_retraction_and_an_erasure():
    results = {result["job"]: result for result in shown("format-1-mongo")}
    assert results.keys() == {"verify", "discover", "integrate", "synthesize"}
    assert any(row["correction"] for row in results["verify"]["evidence"])
    assert {"retracted", "erased"} <= {row["status"] for row in results["verify"]["sources"]}


@pytest.mark.parametrize("name", NAMES)
async def test_a_golden_backup_is_restored_shown_and_replayed(name, urls, monkeypatch):
    for variable, value in urls.env.items():
        monkeypatch.setenv(variable, value)
    await asyncio.to_thread(restore, name)
    async with peirce.connect() as client:
        results = shown(name)
        assert [run.run_id for run in await client.runs()] == [r["run_id"] for r in results]
        for then in results:
            assert_holds((await client.show(then["run_id"])).model_dump(mode="json"), then)
            report = await client.replay(then["run_id"], head=then["head"])
            assert (report.intact, report.differences) == (True, [])
            assert report.events == then["seq"]
