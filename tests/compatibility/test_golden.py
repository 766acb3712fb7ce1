"""What a release wrote, every later version must open, project and find intact.

The files in `golden/` are never written again. A new format, or a new rule of the verdict service,
gets new files beside them. The logs named `decisions` are the first that record their votes.
"""

import gzip
import io
import json
from pathlib import Path

import pytest

from peirce import Client
from peirce._replaying import replay_bundle
from peirce_runtime.service import Task
from peirce_runtime.system import embedded
from peirce_verdict.service import service as verdict

GOLDEN = Path(__file__).parent / "golden"
NAMES = sorted(path.name.removesuffix(".jsonl.gz") for path in GOLDEN.glob("*.jsonl.gz"))


def unpacked(name):
    return gzip.decompress((GOLDEN / name).read_bytes())


def expected(name):
    return json.loads(unpacked(f"{name}.result.json.gz"))


def assert_holds(now, then, path="result"):
    """A result may gain fields, and its sentences may be reworded; nothing else may change."""
    if isinstance(then, dict):
        for name in then.keys() - REWORDED:
            assert_holds(now[name], then[name], f"{path}.{name}")
    elif isinstance(then, list):
        assert len(now) == len(then), path
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{path}[{index}]")
    else:
        assert now == then, path


REWORDED = {"warnings", "reason", "reasons", "explanation", "explanations", "derivation"}


# For each golden log, the stages whose rules have changed since, so that replay can't check them.
# A stage of the verdict service never belongs here: it keeps its earlier rules.
_INTEGRATION = {"compare", "dependencies", "clusters", "theories", "coverage"}
UNCHECKED = {
    "decisions-discover": {"library"},
    "decisions-verify": {"library"},
    "format-1-discover": {"analyse", "connect", "write", "merge", "prior", "challenge"}
    | _INTEGRATION,
    "format-1-integrate": _INTEGRATION,
    "format-1-synthesize": {"theses", "topics", "relate"},
    "format-1-verify": {"judge", "claims"},
}


def assert_replayed(report, name):
    assert (report.intact, report.reproduced, report.differences) == (True, True, [])
    assert {Task.from_key(key).stage for key in report.unchecked} == UNCHECKED.get(name, set())
    assert report.decided > 0


async def no_call(request, context):
    raise AssertionError(f"{request.kind} was called")


def test_there_is_a_golden_log_for_each_job():
    jobs = {expected(name)["job"] for name in NAMES}
    assert jobs == {"verify", "discover", "integrate", "synthesize"}


def test_no_stage_of_the_verdict_service_is_left_unchecked():
    assert set().union(*UNCHECKED.values()).isdisjoint(stage.name for stage in verdict.stages)


@pytest.mark.parametrize("name", NAMES)
async def test_a_golden_bundle_is_intact_and_projects_as_it_did(name):
    bundle, then = unpacked(f"{name}.jsonl.gz"), expected(name)
    report = await replay_bundle(io.BytesIO(bundle), head=then["head"])
    assert_replayed(report, name)
    async with embedded(perform=no_call) as system:
        await Client(system).import_bundle(io.BytesIO(bundle))
        assert_holds((await Client(system).show(then["run_id"])).model_dump(mode="json"), then)


async def test_a_golden_sqlite_store_opens_whole(home):
    home.mkdir()
    (home / "peirce.db").write_bytes(unpacked("format-1.db.gz"))
    results = [expected(name) for name in NAMES if name.startswith("format-1")]
    async with embedded(perform=no_call) as system:
        client = Client(system)
        assert {run.run_id for run in await client.runs()} == {r["run_id"] for r in results}
        for then in results:
            assert_holds((await client.show(then["run_id"])).model_dump(mode="json"), then)
            report = await client.replay(then["run_id"], head=then["head"])
            assert_replayed(report, f"format-1-{then['job']}")


@pytest.mark.parametrize("name", ["format-1-verify", "format-1-discover"])
async def test_a_golden_log_shows_what_it_showed_at_each_moment_that_its_votes_changed(name):
    async with embedded(perform=no_call) as system:
        client = Client(system)
        run = (await client.import_bundle(io.BytesIO(unpacked(f"{name}.jsonl.gz")))).run_id
        for seq, then in json.loads(unpacked(f"{name}.moments.json.gz")):
            assert_holds((await client.show(run, at=seq)).model_dump(mode="json"), then, seq)
