"""The command line, as a user meets it."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import peirce
from peirce_gateway.cli import main
from tests.fakes.claude import FakeClaude
from tests.fakes.model_server import Status
from tests.paths import EXAMPLES

STATINS = str(EXAMPLES / "statins")
HYPOTHESIS = "Statins reduce major cardiovascular events"
NO_LOCAL_MODEL = ("--set", "neighbours=0")
PEIRCE = str(Path(sys.executable).with_name("peirce"))


@pytest.fixture
def run(capsys):
    def call(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(list(arguments))
        return (stopped.value.code or 0, *capsys.readouterr())

    return call


@pytest.fixture
def claude(monkeypatch):
    with FakeClaude() as fake:
        fake.install(monkeypatch)
        yield fake


@pytest.fixture
def finished(run, claude):
    return json.loads(run("verify", HYPOTHESIS, STATINS, *NO_LOCAL_MODEL, "--json")[1])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["verify", HYPOTHESIS, "absent.pdf"], "absent.pdf"),
        (["verify", "  ", STATINS], "hypothesis is empty"),
        (["verify", HYPOTHESIS], "source"),
        (["verify", HYPOTHESIS, STATINS, "--set", "suported_at=1"], "Did you mean supported_at"),
        (["verify", HYPOTHESIS, STATINS, "--set", "supported_at=high"], "supported_at=high"),
        (["verify", HYPOTHESIS, STATINS, "--model", "gpt"], "gpt"),
        (["verify", HYPOTHESIS, STATINS, "-o", "report.xyz"], ".json"),
        (["show", "nothing"], "no run 'nothing'"),
        (["replay", "absent.jsonl"], "absent.jsonl"),
        (["erase", "0" * 20], "--yes"),
    ],
)
def test_a_mistake_exits_2_and_names_its_cause(run, arguments, cause):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert cause in err


def test_one_unreadable_file_is_named_and_only_unreadable_ones_exit_2(run, claude, tmp_path):
    broken = tmp_path / "broken.pdf"
    broken.write_bytes(b"%PDF-1.4 and nothing else")
    status, _, err = run("verify", HYPOTHESIS, STATINS, str(broken), *NO_LOCAL_MODEL)
    assert (status, "broken.pdf" in err) == (0, True)
    status, _, err = run("verify", HYPOTHESIS, str(broken))
    assert (status, "broken.pdf" in err) == (2, True)


def test_a_rejected_key_fails_the_run_and_is_stored_nowhere(run, claude, home):
    claude.on("*", Status(401))
    status, out, err = run("verify", HYPOTHESIS, STATINS, "--json")
    assert (status, json.loads(out)["status"]) == (1, "failed")
    assert "key" in err
    key = os.environ["ANTHROPIC_API_KEY"].encode()
    assert not any(key in path.read_bytes() for path in home.iterdir())


def test_runs_show_and_events_agree(run, finished):
    assert json.loads(run("show", finished["run_id"][:6], "--json")[1]) == finished
    (listed,) = json.loads(run("runs", "--json")[1])["runs"]
    assert (listed["about"], listed["status"]) == (HYPOTHESIS, "completed")
    lines = run("events", finished["run_id"], "--follow", "--json")[1].splitlines()
    events = [json.loads(line) for line in lines]
    assert [event["seq"] for event in events] == list(range(1, finished["seq"] + 1))
    assert events[-1]["hash"] == finished["head"]
    assert "statin" not in "".join(lines).lower()
    assert json.loads(run("show", finished["run_id"], "--at", "1", "--json")[1])["sources"] == []


def test_a_bundle_replays_with_no_home_and_an_edited_one_exits_1(
    run, finished, tmp_path, monkeypatch
):
    bundle = tmp_path / "run.jsonl"
    info = json.loads(run("export", finished["run_id"], "-o", str(bundle), "--json")[1])
    monkeypatch.setenv("PEIRCE_HOME", str(tmp_path / "nowhere"))
    status, out, _ = run("replay", str(bundle), "--head", info["head"], "--signer", info["signer"])
    assert (status, out.splitlines()[0]) == (0, "Intact and reproduced")
    assert not (tmp_path / "nowhere").exists()
    bundle.write_text(bundle.read_text().replace('"label":"supported"', '"label":"refuted"'))
    status, out, err = run("replay", str(bundle), "--json")
    assert (status, json.loads(out)["intact"]) == (1, False)
    assert "was altered" in err


def test_a_bad_batch_line_fails_alone_and_order_is_kept(run, claude, tmp_path):
    good = {"job": "verify", "hypothesis": HYPOTHESIS, "sources": [STATINS]}
    lines = [
        good,
        "{",
        good | {"sources": ["absent"]},
        good | {"hypothesis": 3},
        {"job": "x"},
        good,
    ]
    jobs = tmp_path / "jobs.jsonl"
    jobs.write_text("\r\n\r\n".join(x if isinstance(x, str) else json.dumps(x) for x in lines))
    status, out, _ = run("batch", str(jobs), *NO_LOCAL_MODEL)
    results = [json.loads(line) for line in out.splitlines()]
    assert status == 1
    assert [r["status"] for r in results] == ["completed", *["failed"] * 4, "completed"]
    causes = ["not JSON", "absent", "`hypothesis`", "`job`"]
    assert all(c in r["error"]["message"] for c, r in zip(causes, results[1:5], strict=True))


def test_doctor_names_a_missing_key(run, monkeypatch):
    assert run("doctor")[0] == 0
    monkeypatch.setenv("PEIRCE_MODEL", "claude-sonnet-5-6")
    status, out, _ = run("doctor")
    assert (status, "ANTHROPIC_API_KEY" in out) == (1, True)


def test_help_and_show_load_no_model(finished):
    for arguments in (["--help"], ["show", finished["run_id"]]):
        done = subprocess.run(
            [sys.executable, "-X", "importtime", PEIRCE, *arguments], capture_output=True, text=True
        )
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert done.returncode == 0
        assert "peirce_gateway.cli" in imported
        assert imported.isdisjoint({"onnxruntime", "tokenizers", "anthropic", "huggingface_hub"})


@pytest.mark.slow
def test_ctrl_c_leaves_a_run_that_resume_finishes(run, claude):
    third_call, release = threading.Event(), threading.Event()

    def hold_the_third(call):
        if len(claude.calls) >= 3:
            third_call.set()
            release.wait(60)

    claude.on("StanceReply", hold_the_third)
    arguments = ["verify", HYPOTHESIS, STATINS, *NO_LOCAL_MODEL, "--set", "concurrency=1"]
    # A test run in the background ignores SIGINT, and its children would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen([PEIRCE, *arguments], stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, before)
    try:
        assert third_call.wait(120)
        process.send_signal(signal.SIGINT)
        err = process.communicate(timeout=60)[1]
    finally:
        process.kill()
        release.set()
    assert (process.returncode, "Traceback" in err) == (130, False)
    status, out, _ = run("resume", err.split()[-1], "--json")
    assert (status, json.loads(out)["verdict"]["label"]) == (0, "supported")
    assert len(claude.calls_for("StanceReply")) == 7 + 1


async def test_the_blocking_api_works_where_a_loop_is_running_as_in_a_notebook(claude):
    result = peirce.verify(HYPOTHESIS, STATINS, settings={"neighbours": 0})
    assert result.verdict.label == "supported"
    assert [envelope.hash for envelope in peirce.events(result.run_id)][-1] == result.head
    assert next(peirce.events(result.run_id)).seq == 1
