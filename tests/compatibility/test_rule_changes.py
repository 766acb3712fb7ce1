"""A service changes a rule alone. New runs follow it, for any reader, and old runs don't."""

import io
import json
import subprocess
import sys
from dataclasses import replace

import pytest

from peirce import Client, _replaying
from peirce._replaying import replay_bundle
from peirce_analyst.stages import reading
from peirce_contracts.events.sources import SourcesIdentified
from peirce_runtime.system import embedded
from peirce_verdict.rules import votes
from peirce_verdict.service import service as verdict
from tests.compatibility.test_golden import assert_holds, expected, unpacked
from tests.fakes import scripted
from tests.fakes.scripted import HYPOTHESIS, paper, papers, rows

LIBRARY = papers(paper("a"), paper("b"), paper("c", "raised"))
GATEWAY_ALONE = """import sys
sys.modules.update(dict.fromkeys(["peirce_verdict", "peirce_analyst"]))
from peirce_gateway.cli import main
main()"""


@pytest.fixture
async def client(home, monkeypatch):
    engine = scripted.Engine()
    monkeypatch.setattr("peirce_models.local.embedder.embedder", lambda: engine.embed)
    async with embedded(home, perform=engine) as system:
        yield Client(system)


def gateway(*arguments):
    """The output of a command in a process that has neither service's code."""
    command = [sys.executable, "-c", GATEWAY_ALONE, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def refuse_support(monkeypatch):
    """A new vote rule, with a reason that no other service has heard of."""
    objection = votes.objection
    monkeypatch.setitem(votes.REASONS, "too_good", "too good to be true")
    monkeypatch.setattr(
        votes,
        "objection",
        lambda one, least: "too_good" if one.stance == "supports" else objection(one, least),
    )


async def test_a_new_vote_rule_changes_new_runs_and_no_others(client, monkeypatch):
    golden = expected("format-1-verify")
    await client.import_bundle(io.BytesIO(unpacked("format-1-verify.jsonl.gz")))
    before = await client.verify(HYPOTHESIS, LIBRARY)
    assert scripted.votes(before) == ("contested", 2, 1)

    refuse_support(monkeypatch)
    after = await client.verify(HYPOTHESIS, LIBRARY)

    shown = json.loads(gateway("show", after.run_id, "--json"))
    assert shown == after.model_dump(mode="json")
    assert scripted.votes(after) == ("refuted", 0, 1)
    assert (rows(after)["a"].outcome, rows(after)["a"].reason) == ("no_vote", "too good to be true")
    assert "too good to be true" in gateway("show", after.run_id)
    assert await client.show(before.run_id, at=before.seq) == before
    old = await client.show(golden["run_id"], at=golden["seq"])
    assert_holds(old.model_dump(mode="json"), golden)
    replayed = await client.replay(golden["run_id"])
    assert replayed.reproduced and not any(key.startswith("verdict") for key in replayed.unchecked)


async def test_a_new_identity_rule_changes_new_runs_and_no_others(client, monkeypatch):
    before = await client.verify(HYPOTHESIS, LIBRARY)

    def all_one_study(documents, paths):
        return SourcesIdentified(studies=dict.fromkeys(documents, min(documents)))

    monkeypatch.setattr(reading, "identify", all_one_study)
    after = await client.verify(HYPOTHESIS, LIBRARY)

    shown = json.loads(gateway("show", after.run_id, "--json"))
    assert {row["reason_code"] for row in shown["evidence"]} == {"study_disagrees"}
    assert await client.show(before.run_id, at=before.seq) == before


@pytest.mark.parametrize("kept", ["no service", "no earlier rule"])
async def test_a_run_whose_verdict_was_not_decided_again_is_not_reproduced(monkeypatch, kept):
    forgetful = replace(verdict, stages=[replace(s, earlier_rules={}) for s in verdict.stages])
    others = [one for one in _replaying.installed_services() if one.name != "verdict"]
    services = [] if kept == "no service" else [*others, forgetful]
    monkeypatch.setattr(_replaying, "installed_services", lambda: services)
    report = await replay_bundle(io.BytesIO(unpacked("format-1-verify.jsonl.gz")))
    assert (report.intact, report.differences, report.reproduced) == (True, [], False)
    assert bool(report.decided) == bool(services)
