"""With no Docker engine: each container's command runs as a process, with its settings."""

import json
import re
import shlex
import subprocess
import sys

import httpx2
import pymongo
import pytest
import yaml

from peirce_runtime.servers.binaries import NATS_SERVER, locate
from peirce_runtime.servers.local import Mongo, running
from peirce_runtime.servers.processes import Process, free_port, listening, stop
from peirce_runtime.servers.services import SERVICE_COMMAND
from tests.fakes.claude import FakeClaude
from tests.paths import ROOT

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
OURS = {name: service for name, service in COMPOSE.items() if "build" in service}
TOKEN = "0123456789abcdef01"


def stage(target):
    """A Dockerfile target's instructions, after those of the stages that it builds on."""
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
    found = re.search(rf"^FROM (\S+) AS {target}\n(.*?)(?=^FROM|\Z)", text, re.M | re.S)
    lines = [line.split(None, 1) for line in found[2].splitlines() if line] if found else []
    return stage(re.escape(found[1])) + lines if found else []


def last(target, instruction):
    return [value for name, value in stage(target) if name == instruction][-1]


def environment(service, given):
    """As Compose resolves it."""

    def expand(found):
        return given[found[1]] if found[2] != ":-" else given.get(found[1], found[3])

    return {
        name: given[name] if value is None else re.sub(r"\$\{(\w+)(:[-?])?(.*?)\}", expand, value)
        for name, value in service["environment"].items()
        if value is not None or name in given
    }


def test_no_target_runs_as_root_and_only_the_gateway_is_published():
    assert len(OURS) == 7
    assert {last(service["build"]["target"], "USER") for service in OURS.values()} == {"10001"}
    published = [n for n, one in COMPOSE.items() if "ports" in one and "profiles" not in one]
    assert published == ["gateway"]


def test_kubernetes_runs_the_same_images_on_the_ports_that_they_open():
    files = [ROOT / f"infra/kubernetes/base/{name}.yml" for name in ("services", "gateway")]
    documents = [one for file in files for one in yaml.safe_load_all(file.read_text())]
    containers = [
        one["spec"]["template"]["spec"]["containers"][0]
        for one in documents
        if one["kind"] == "Deployment"
    ]
    assert {one["image"]: str(one["ports"][0]["containerPort"]) for one in containers} == {
        service["image"]: last(name, "EXPOSE") for name, service in OURS.items()
    }


@pytest.mark.servers
@pytest.mark.models
def test_the_containers_commands_pass_their_health_checks_and_verify_over_http(tmp_path):
    mongo, nats_port = Mongo(tmp_path, options=["--auth"]), free_port()
    with FakeClaude() as fake, running(mongo):
        given = {
            **fake.env,
            "NATS_PASSWORD": "1e5f00d",
            "MONGO_PASSWORD": "2b0ca",
            "PEIRCE_TOKENS": f"ops:read+run:{TOKEN}",
            "PEIRCE_MODEL": fake.model,
        }
        with pymongo.MongoClient(mongo.url) as client:
            client.admin.command("createUser", "peirce", pwd="2b0ca", roles=["root"])
        here = {"NATS_STORE": f'"{tmp_path}"', "NATS_MONITOR": f'"127.0.0.1:{free_port()}"'}
        options = ["--config", ROOT / "infra/nats.conf", "-a", "127.0.0.1", "-p", nats_port]
        command = list(map(str, [locate(NATS_SERVER), *options]))
        nats = Process(
            "nats", command, tmp_path / "nats.log", environment(COMPOSE["nats"], given) | here
        )
        containers = {
            name: container(name, given, nats_port, mongo.port, tmp_path) for name in OURS
        }
        processes = [nats, *(process for process, _ in containers.values())]
        try:
            for process in processes:
                process.start()
            nats.wait_until(lambda: listening(nats_port))
            for name, (process, env) in containers.items():
                port = int(env["PEIRCE_PORT" if name == "gateway" else "PEIRCE_HEALTH_PORT"])
                process.wait_until(lambda port=port: listening(port))
                check = [sys.executable, *json.loads(last(name, "HEALTHCHECK").split("CMD")[1])[1:]]
                process.wait_until(lambda c=check, e=env: not subprocess.run(c, env=e).returncode)
            assert (
                verify(containers["gateway"][1]["PEIRCE_PORT"])["verdict"]["label"] == "supported"
            )
        finally:
            stop(processes, 0)


def container(name, given, nats_port, mongo_port, folder):
    """Only addresses and folders differ from the container's."""
    settings = [pair for kind, value in stage(name) if kind == "ENV" for pair in shlex.split(value)]
    env = dict(pair.split("=", 1) for pair in settings) | environment(OURS[name], given)
    for variable in ("PATH", "PEIRCE_CACHE", "HF_HOME"):
        del env[variable]
    for variable, value in env.items():
        value = value.replace("@nats:4222", f"@127.0.0.1:{nats_port}")
        value = value.replace("@mongo:27017", f"@127.0.0.1:{mongo_port}")
        env[variable] = str(free_port()) if variable.endswith("_PORT") else value
    env |= {name: "127.0.0.1" for name in env if name.endswith("_HOST")}
    env["PEIRCE_HOME"] = str(folder / name)
    command = [*SERVICE_COMMAND, *json.loads(last(name, "CMD"))]
    return Process(name, command, folder / f"{name}.log", env), env


def verify(port):
    headers = {"Authorization": f"Bearer {TOKEN}"}
    with httpx2.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=120) as http:
        form = {"job": "verify", "hypothesis": "Aspirin lowers pain"}
        paper = ("a.txt", b"In our trial, aspirin lowered pain by a third.")
        run = http.post("/v1/runs", data=form, files={"sources": paper}).json()["run_id"]
        return http.get(f"/v1/runs/{run}", params={"wait": 60}).json()
