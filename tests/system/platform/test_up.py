"""One `peirce up` for the module: real servers, and each service as a process of its own."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import threading
import tomllib
import urllib.request
from collections import Counter
from types import SimpleNamespace

import jsonschema
import pytest

import peirce
from peirce_runtime.servers.services import SERVICE_COMMAND
from tests.compatibility.asyncapi import asyncapi
from tests.fakes.claude import FakeClaude
from tests.fakes.servers import Urls, eventually
from tests.paths import EXAMPLES
from tests.system.platform.collector import Collector

pytestmark = pytest.mark.servers

SIX = {"aggregator", "analyst", "challenger", "integrator", "synthesizer", "verdict"}
NO_LOCAL_MODEL = {"neighbours": 0}


def install_the_example_plugin(folder):
    project = tomllib.loads((EXAMPLES / "plugin/pyproject.toml").read_text())["project"]
    ((name, target),) = project["entry-points"]["peirce.services"].items()
    (info := folder / "peirce_census-0.1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: peirce-census\nVersion: 0.1.0\n")
    (info / "entry_points.txt").write_text(f"[peirce.services]\n{name} = {target}\n")
    return os.pathsep.join([str(folder), str(EXAMPLES / "plugin")])


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    home = tmp_path_factory.mktemp("up")
    with FakeClaude() as fake, Collector() as collector:
        env = {
            **os.environ,
            **fake.env,
            **collector.env,
            **{f"PEIRCE_{name}_SECONDS": "4" for name in ("LEASE", "ACK_WAIT", "STALL")},
            "PEIRCE_HOME": str(home),
            "PEIRCE_CONCURRENCY": "2",
            "PYTHONPATH": install_the_example_plugin(home),
        }
        command = [*SERVICE_COMMAND, "up", "--json"]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
            try:
                ready = json.loads(process.stdout.readline())
                urls = Urls(ready["nats_url"], ready["mongo_url"])
                yield SimpleNamespace(
                    process=process,
                    ready=ready,
                    urls=urls,
                    env=env | urls.env,
                    fake=fake,
                    collector=collector,
                    home=home,
                )
            finally:
                process.terminate()


@pytest.fixture
async def client(up, monkeypatch):
    for name, value in (up.urls.env | up.fake.env).items():
        monkeypatch.setenv(name, value)
    async with peirce.connect() as connected:
        yield connected


def papers(drug, count):
    return [
        peirce.Upload(
            f"{n}.txt", f"In trial {n} of {drug}, pain fell by {n + 20} percent.".encode()
        )
        for n in range(count)
    ]


async def test_the_verdict_is_the_same_as_embedded_and_a_plugin_takes_part(client, home):
    arguments = ("Aspirin lowers pain", papers("aspirin", 3))
    deployed = await client.verify(*arguments, settings=NO_LOCAL_MODEL)
    async with peirce.connect(home) as embedded:
        assert (
            await embedded.verify(*arguments, settings=NO_LOCAL_MODEL)
        ).evidence == deployed.evidence
    assert (deployed.verdict.label, deployed.verdict.supports) == ("supported", 3)
    census = client.subscribe(deployed.run_id, types="peirce.census.taken")
    assert (await asyncio.wait_for(anext(census), 60)).envelope.data["sources"] == 3
    await census.aclose()


async def test_a_service_killed_mid_run_repeats_no_event_and_no_recorded_call(up, client):
    answered, killed = [], threading.Event()

    def hold_all_but_two(call):
        answered.append(call)
        if len(answered) > 2:
            killed.wait(60)

    up.fake.on("StanceReply", hold_all_but_two)
    run = await client.start_verify(
        "Naproxen lowers pain", papers("naproxen", 6), settings=NO_LOCAL_MODEL
    )
    # Two at a time: when the fourth call has begun, the first two have been recorded.
    await eventually(lambda: len(answered) == 4)
    os.kill(up.ready["services"]["challenger"]["pid"], signal.SIGKILL)
    killed.set()
    result = await client.wait(run, 240)
    assert (result.status, result.verdict.supports) == ("completed", 6)
    times = Counter(call.prompt for call in answered)
    assert [times[call.prompt] for call in answered[:4]] == [1, 1, 2, 2]
    assert times.total() == 8
    events = [(e.taskkey, e.type, str(e.data)) async for e in client.events(run)]
    assert len(events) == len(set(events))
    assert (await client.replay(run)).reproduced


@pytest.mark.models
async def test_a_collector_receives_one_connected_trace_from_all_six_processes(up, client):
    question = "How can marmalade be kept from going mouldy?"
    command = [*SERVICE_COMMAND, "discover", question, "--hypotheses", "2", "--json"]
    done = await asyncio.to_thread(subprocess.run, command, env=up.env, capture_output=True)
    run = json.loads(done.stdout)["run_id"]
    (trace,) = {envelope.traceparent[3:35] async for envelope in client.events(run)}

    def whole_trace():
        spans = [span for span in up.collector.spans if span.trace == trace]
        known = {"", *(span.id for span in spans)}
        services = {span.service.removeprefix("peirce-") for span in spans}
        return services >= SIX and all(span.parent in known for span in spans) and spans

    spans = await eventually(whole_trace)
    assert [span.name for span in spans if not span.parent] == ["gateway start"]
    assert len({span.pid for span in spans}) == 7
    assert any(span.attributes.get("gen_ai.usage.output_tokens") for span in spans)
    assert not any(b"marmalade" in body for body in up.collector.bodies)
    lines = map(json.loads, (up.home / "servers/integrator.log").read_text().splitlines())
    assert {line["trace_id"] for line in lines if line.get("run") == run} == {trace}


async def test_metrics_cover_lag_time_tokens_and_errors_and_name_no_run(up, client):
    result = await client.verify("Opium lowers pain", papers("opium", 1), settings=NO_LOCAL_MODEL)
    url = f"{up.ready['services']['analyst']['url']}/metrics"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    text = (await asyncio.to_thread(opener.open, url)).read().decode()
    for name in ("consumer_lag", "task_duration_seconds_bucket", "tokens_total", "errors_total"):
        assert f"\npeirce_{name}{{" in text
    assert result.run_id not in text


async def test_what_is_published_is_what_the_asyncapi_document_says(up, client):
    await client.verify("Rest lowers pain", papers("rest", 1), settings=NO_LOCAL_MODEL)
    document = asyncapi()
    messages = {one.subject: one for one in await up.urls.published()}
    for subject in messages.keys() - {"peirce.census.taken"}:
        (described,) = document["channels"][subject]["messages"].values()
        for part, value in (
            ("payload", json.loads(messages[subject].data)),
            ("headers", messages[subject].headers),
        ):
            schema = described[part] | {"components": document["components"]}
            jsonschema.Draft202012Validator(schema).validate(value)
        assert b"pain" not in messages[subject].data


@pytest.mark.parametrize("example", ["verdicts.py", "bare_nats.py"])
async def test_the_example_consumers_report_a_run(up, client, tmp_path, example):
    result = await client.verify("Ice lowers pain", papers("ice", 1), settings=NO_LOCAL_MODEL)
    consumer = await asyncio.create_subprocess_exec(
        sys.executable, EXAMPLES / "consumers" / example, env=up.env, cwd=tmp_path, stdout=-1
    )
    wanted = ["supported"] if example == "verdicts.py" else list(map(str, range(1, result.seq + 1)))
    seen = []
    try:
        while len(seen) < len(wanted):
            run, word, *_ = (await asyncio.wait_for(consumer.stdout.readline(), 120)).split()
            seen += [word.decode()] * (run.decode() == result.run_id)
    finally:
        consumer.kill()
        await consumer.wait()
    assert seen == wanted


def test_a_second_up_on_the_same_data_is_refused_and_sigterm_leaves_nothing_running(up):
    second = subprocess.run([*SERVICE_COMMAND, "up"], env=up.env, capture_output=True, text=True)
    assert (second.returncode, "running already" in second.stderr) == (2, True)
    up.process.terminate()
    assert up.process.wait(60) == 0
    for child in (up.ready["servers"] | up.ready["services"]).values():
        with pytest.raises(ProcessLookupError):
            os.kill(child["pid"], 0)
