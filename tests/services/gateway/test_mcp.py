import json
import os
import sys
from contextlib import asynccontextmanager

import httpx2
import mcp
import pytest
from mcp.client.streamable_http import streamable_http_client

from peirce import Client
from peirce_gateway.mcp.server import COMMANDS, READINGS, create_server
from peirce_runtime.system import embedded
from tests.fakes.literature import FakeLiterature, Paper
from tests.fakes.scripted import HYPOTHESIS, paper
from tests.services.gateway.serving import CONTESTED, GUARDED, bearer, call, inline, served

SEED = "DPP-4 inhibitors improve HbA1c in diabetics"
TRIALS = [
    Paper(
        "A DPP-4 inhibitor in type 2 diabetes",
        "DPP-4 inhibitors significantly improved HbA1c in diabetic patients compared with placebo.",
        1,
    ),
    Paper("Glaciers of the Alps", "Alpine glaciers retreated during three warm summers.", 2),
]


@asynccontextmanager
async def over_http(server, name="ada"):
    async with (
        httpx2.AsyncClient(headers=bearer(name), timeout=180, trust_env=False) as http,
        mcp.Client(streamable_http_client(f"{server.url}/mcp", http_client=http)) as session,
    ):
        yield session


@pytest.fixture
async def session(home, engine):
    """Unlike a fixture's, a test's own task can leave the SDK's scopes."""
    async with embedded(home, perform=engine) as system:
        yield mcp.Client(create_server(Client(system), remote=False))


async def refusal(session, tool, **arguments):
    answer = await session.call_tool(tool, arguments)
    assert answer.is_error
    return answer.content[0].text


async def whole_flow(session, literature):
    task = await call(session, "create_task", hypothesis=SEED)
    assert task == {"task_id": task["task_id"], "hypothesis": SEED}
    own = {"task_id": task["task_id"]}
    assert (await call(session, "get_status", wait=60, **own))["verdict"]["label"] == "insufficient"

    await call(session, "queue_searches", queries=["DPP-4 inhibitors meta-analysis"], **own)
    status = await call(session, "get_status", wait=170, **own)
    assert (status["hypothesis"], status["status"]) == (SEED, "completed")
    assert status["verdict"]["label"] == "supported"
    assert status["counts"]["searches_complete"] == 4
    assert {"openalex", "europepmc"} <= {request.service for request in literature.calls}

    found = await call(session, "vector_search", query="blood sugar control in diabetes", **own)
    trial = (await call(session, "get_evidence", stance="supports", **own))["evidence"][0]
    assert found["results"][0]["source_id"] == trial["source_id"]
    assert trial["quotes"][0]["text"] in [match["text"] for match in found["results"]]

    correction = {"source_id": trial["source_id"], "stance": "refutes", "reason": "Misread"}
    assert (await call(session, "feedback", **correction, **own))["verdict"]["label"] == "refuted"
    return (await call(session, "get_evidence", stance="refutes", **own))["evidence"][0]


@pytest.mark.models
async def test_the_whole_flow_over_stdio():
    with FakeLiterature(TRIALS) as literature:
        process = mcp.StdioServerParameters(
            command=sys.executable,
            args=["-c", "from peirce_gateway.cli import main; main()", "mcp"],
            env={**os.environ, **literature.env},
        )
        async with mcp.Client(process) as session:
            assert (await whole_flow(session, literature))["correction"]["reason"] == "Misread"


@pytest.mark.models
async def test_the_whole_flow_over_http(home, monkeypatch):
    with FakeLiterature(TRIALS) as literature, served(embedded(home), GUARDED) as server:
        literature.install(monkeypatch)
        async with over_http(server) as session:
            assert (await whole_flow(session, literature))["correction"]["actor"] == "ada"


async def test_a_task_takes_a_hypothesis_and_refuses_a_query(session):
    async with session:
        for arguments in ({"query": SEED}, {"query": "x", "hypothesis": SEED}):
            assert "Give `hypothesis`" in await refusal(session, "create_task", **arguments)
        assert "empty" in await refusal(session, "create_task", hypothesis=" ")
        assert "no run 'nothing'" in await refusal(session, "get_status", task_id="nothing")
        assert await call(session, "list_tasks") == {"tasks": []}


async def test_a_task_answers_at_once_and_is_stopped_and_resumed(session, engine, tmp_path):
    path = tmp_path / "papers.jsonl"
    path.write_text(CONTESTED[0]["text"])
    engine.gate.clear()
    async with session:
        own = {"task_id": (await call(session, "create_task", hypothesis=HYPOTHESIS))["task_id"]}
        assert (await call(session, "add_sources", paths=[str(path)], **own))["status"] == "running"
        assert (await call(session, "get_status", wait=0.05, **own))["status"] == "running"
        assert (await call(session, "stop_task", **own))["status"] == "cancelled"
        engine.gate.set()
        await call(session, "resume_task", **own)
        assert (await call(session, "get_status", wait=60, **own))["verdict"][
            "label"
        ] == "contested"
        assert (await call(session, "get_claims", **own))["claims"][0]["refutes"] > 0
        assert "verify task" in await refusal(session, "get_principles", **own)


async def test_replies_stay_small_and_their_pages_hold_everything(session):
    files = inline(*(paper(f"p{n}", title=f"Study {n} " + "of note " * 200) for n in range(40)))
    async with session:
        task = await call(session, "create_task", hypothesis=HYPOTHESIS, settings={"neighbours": 0})
        own = {"task_id": task["task_id"]}
        await call(session, "add_sources", files=files, **own)
        assert len(json.dumps(await call(session, "get_status", wait=60, **own))) < 2000
        seen, offset = [], 0
        while offset is not None:
            page = await call(session, "get_evidence", offset=offset, limit=1000, **own)
            assert len(json.dumps(page)) < 15_000
            seen += [row["source_id"] for row in page["evidence"]]
            offset = page["next_offset"]
    assert len(seen) == len(set(seen)) == page["total"] == 40


async def test_over_http_no_tool_reads_the_servers_files(guarded, tmp_path):
    path = tmp_path / "private.txt"
    path.write_text("Zorafen lowered blood pressure in private.")
    async with over_http(guarded) as session:
        for tool in (await session.list_tools()).tools:
            assert not any("path" in name for name in tool.input_schema["properties"])
        task = (await call(session, "create_task", hypothesis=HYPOTHESIS))["task_id"]
        for tool, arguments in {
            "add_sources": {"task_id": task, "paths": [str(path)]},
            "discover": {"question": "Why?", "paths": [str(path)]},
            "synthesize": {"topic": "t", "theses_path": str(path)},
        }.items():
            assert "server's files" in await refusal(session, tool, **arguments)
        await refusal(session, "synthesize", topic="t", theses=str(path))
        await call(session, "add_sources", task_id=task, files=CONTESTED)
        status = await call(session, "get_status", task_id=task, wait=60)
        assert status["counts"]["sources_read"] == 3


@pytest.mark.parametrize(("right", "tools"), [("run", COMMANDS), ("read", READINGS)])
async def test_every_tool_refuses_a_token_that_lacks_its_right(guarded, right, tools):
    special = {"queries": ["x"], "source_ids": ["x", "y"]}
    async with over_http(guarded, f"no-{right}") as session:
        schemas = {tool.name: tool.input_schema for tool in (await session.list_tools()).tools}
        for tool in tools:
            required = schemas[tool.__name__].get("required", ())
            arguments = {name: special.get(name, "x") for name in required}
            assert f"right to {right}" in await refusal(session, tool.__name__, **arguments)
