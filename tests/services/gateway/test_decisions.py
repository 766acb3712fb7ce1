"""Reviews, links, quotes and DOIs, over HTTP and MCP."""

import mcp

from peirce import Client
from peirce_gateway.mcp.server import create_server
from peirce_runtime.system import embedded
from tests.fakes.scripted import HYPOTHESIS, paper, papers
from tests.services.gateway.serving import call

PAPERS = papers(paper("a", doi="10.5555/a/1"), paper("b", pmid="77"), paper("c", "raised"))
LABELS = "title,asreview_label,asreview_note\nStudy c,0,<b>mice</b>\nStudy b,,\n"


def votes(answer):
    return answer["verdict"]["supports"], answer["verdict"]["refutes"]


def started(server, upload):
    return server.finished(server.start([{"name": upload.name, "text": upload.data.decode()}]))


def test_over_http(server):
    run = f"/v1/runs/{started(server, PAPERS)['run_id']}"

    def post(route, **body):
        return server.http.post(f"{run}/{route}", json=body).json()

    assert votes(server.http.post(f"{run}/reviews", files={"decisions": LABELS}).json()) == (2, 0)
    again = post("reviews", decisions={"name": "labels.csv", "text": LABELS})
    assert again["warnings"][0].startswith("Nothing changed")
    assert "row 1" in post("reviews", decisions=[{"pmid": 78, "included": True}])["detail"]
    assert votes(post("links", source_ids=["10.5555/a/1", "77"])) == (1, 0)
    page = server.http.get(f"{run}/report").text
    assert ("&lt;b&gt;mice" in page, "<b>mice" in page, "Linked with" in page) == (
        True,
        False,
        True,
    )
    assert votes(post("links", source_ids=["77"], undo=True)) == (2, 0)
    quoted = post("corrections", source_id="77", quote="lowered blood pressure", reason="Shorter")
    assert "lowered blood pressure" in [row["quotes"][0]["text"] for row in quoted["evidence"]]
    undone = post("corrections", source_id="77", undo=True, reason="As it was")
    assert not any(row["correction"] for row in undone["evidence"])
    retracted = server.http.post("/v1/sources/10.5555/a/1/retraction", json={"reason": "Faked"})
    erased = server.http.delete("/v1/sources/https%3A%2F%2Fdoi.org%2F10.5555%2Fa%2F1")
    assert retracted.json()["source_id"] == erased.json()["source_id"]


def test_an_ambiguous_erasure_over_http_gives_ids_and_no_titles(server):
    shared = papers(paper("a", doi="10.5555/s"), paper("b", doi="10.5555/s", title="Glaciers"))
    result = started(server, shared)
    refusal = server.http.delete("/v1/sources/10.5555/s").json()["detail"]
    assert all(row["id"] in refusal and row["title"] not in refusal for row in result["sources"])


async def test_over_mcp(home, engine, tmp_path):
    (path := tmp_path / "labels.csv").write_text(LABELS)
    async with (
        embedded(home, perform=engine) as system,
        mcp.Client(create_server(Client(system), remote=False)) as session,
    ):
        task = {"task_id": (await Client(system).verify(HYPOTHESIS, PAPERS)).run_id}
        assert votes(await call(session, "review", decisions_path=str(path), **task)) == (2, 0)
        rows = [{"key": "c", "included": "undo"}]
        assert votes(await call(session, "review", decisions=rows, **task)) == (2, 1)
        given = {"source_id": "77", "reason": "Misread", **task}
        assert votes(await call(session, "feedback", stance="refutes", **given)) == (1, 2)
        assert votes(await call(session, "feedback", undo=True, **given)) == (2, 1)
        assert votes(await call(session, "link", source_ids=["a", "77"], **task)) == (1, 1)
