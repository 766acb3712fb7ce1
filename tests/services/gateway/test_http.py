import base64
import json
from concurrent.futures import ThreadPoolExecutor

import peirce
from tests.fakes.scripted import HYPOTHESIS, paper
from tests.services.gateway.serving import CONTESTED, GUARDED, bearer, inline, served, source_id

VERIFY = {"job": "verify", "hypothesis": HYPOTHESIS, "sources": CONTESTED}


def votes(result):
    return tuple(result["verdict"][name] for name in ("label", "supports", "refutes"))


def streamed(server, run, **headers):
    with server.http.stream("GET", f"/v1/runs/{run}/events/stream", headers=headers) as answer:
        assert answer.headers["content-type"].startswith("text/event-stream")
        for line in answer.iter_lines():
            if line.startswith("id: "):
                seq = int(line[4:])
            elif line.startswith("data: "):
                yield seq, json.loads(line[6:])


def test_a_run_is_started_followed_corrected_and_erased_on_either_back_end(backend, engine):
    with served(backend.open(perform=engine), GUARDED) as server:
        assert server.http.get("/readyz").json() == {"status": "ready"}
        run = server.start()
        assert [e["type"] for _, e in streamed(server, run)].count("peirce.run.completed") == 1
        result = server.finished(run)
        assert votes(result) == ("contested", 2, 1)
        body = {"source_id": source_id(result, "c"), "stance": "neutral", "reason": "Another drug"}
        corrected = server.http.post(f"/v1/runs/{run}/corrections", json=body).json()
        assert votes(corrected) == ("supported", 2, 0)
        assert [r["correction"]["actor"] for r in corrected["evidence"] if r["correction"]] == [
            "ada"
        ]
        erased = source_id(result, "a")
        receipt = server.http.delete(f"/v1/sources/{erased}", headers=bearer("eraser")).json()
        assert (receipt["runs"], receipt["by"]) == ([run], "eraser")
        assert server.http.get(f"/v1/runs/{run}/sources/{erased}").status_code == 404
        for path in (f"/v1/runs/{run}", f"/v1/runs/{run}/report", f"/ui/runs/{run}/sources"):
            assert "Study a" not in server.http.get(path).text
            assert "Study b" in server.http.get(path).text


def test_files_come_as_a_form_or_inline_and_give_the_same_sources(server):
    data = CONTESTED[0]["text"].encode()
    form = {"job": "verify", "hypothesis": HYPOTHESIS, "set": ["supported_at=0.6"], "budget": "1"}
    answer = server.http.post("/v1/runs", data=form, files={"sources": ("papers.jsonl", data)})
    assert answer.headers["location"] == f"/v1/runs/{answer.json()['run_id']}"
    uploaded = server.finished(answer.json()["run_id"])
    encoded = [{"name": "papers.jsonl", "base64": base64.b64encode(data).decode()}]
    assert uploaded["sources"] == server.finished(server.start(encoded))["sources"]
    assert votes(uploaded) == ("supported", 2, 1)


def test_a_run_takes_more_sources_and_its_earlier_result_stays(server):
    before = server.finished(server.start(inline(paper("a"))))
    run = before["run_id"]
    file = ("more.jsonl", json.dumps(paper("z", "raised")))
    after = server.http.post(f"/v1/runs/{run}/sources", files={"sources": file}).json()
    assert votes(after) == ("contested", 1, 1)
    assert server.http.get(f"/v1/runs/{run}?at={before['seq']}").json() == before
    quote = after["evidence"][0]["quotes"][0]
    text = server.http.get(f"/v1/runs/{run}/sources/{after['evidence'][0]['source_id']}").json()
    assert text["text"][quote["start"] : quote["end"]] == quote["text"]


def test_one_key_starts_one_run_however_often_it_is_sent(guarded):
    def post(body=VERIFY, name="ada"):
        headers = {"Idempotency-Key": "order 7", **bearer(name)}
        return guarded.http.post("/v1/runs", json=body, headers=headers)

    with ThreadPoolExecutor(4) as pool:
        answers = [answer.json() for answer in pool.map(lambda _: post(), range(4))]
    assert len({answer["run_id"] for answer in answers}) == 1
    assert sorted(answer["repeated"] for answer in answers) == [False, True, True, True]
    assert post({**VERIFY, "sources": inline(paper("other"))}).status_code == 409
    assert len(guarded.http.get("/v1/runs").json()["runs"]) == 1
    assert post(name="runner").json()["run_id"] != answers[0]["run_id"]


def test_a_stream_that_is_resumed_misses_and_repeats_nothing(server, engine):
    engine.gate.clear()
    run = server.start()
    stream = streamed(server, run)
    first = [next(stream) for _ in range(3)]
    stream.close()
    resumed = streamed(server, run, **{"Last-Event-ID": "3"})
    fourth = next(resumed)
    assert server.http.get(f"/v1/runs/{run}/progress").json()["status"] == "running"
    engine.gate.set()
    events = [*first, fourth, *resumed]
    last = server.finished(run)["seq"]
    assert [seq for seq, _ in events] == list(range(1, last + 1))
    assert [e for _, e in events] == server.http.get(f"/v1/runs/{run}/events").json()["events"]
    ended = {"Last-Event-ID": str(last), "Accept": "text/event-stream"}
    assert server.http.get(f"/v1/runs/{run}/events", headers=ended).status_code == 204
    page = server.http.get(f"/v1/runs/{run}/events?after=2&limit=2").json()
    assert ([event["seq"] for event in page["events"]], page["next"]) == ([3, 4], 4)


def test_a_cancelled_run_is_resumed(server, engine):
    engine.gate.clear()
    run = server.start()
    assert server.http.post(f"/v1/runs/{run}/cancel").json()["status"] == "cancelled"
    engine.gate.set()
    assert votes(server.http.post(f"/v1/runs/{run}/resume").json()) == ("contested", 2, 1)


def test_a_run_is_explained_exported_and_follows_a_retraction(server, tmp_path):
    result = server.finished(server.start())
    run = result["run_id"]
    assert "in the c cohort" in server.http.get(f"/v1/runs/{run}/explain").text
    assert server.http.get(f"/v1/runs/{run}/replay").json()["reproduced"]
    bundle = server.http.get(f"/v1/runs/{run}/export")
    (tmp_path / "run.jsonl").write_bytes(bundle.content)
    replayed = peirce.replay(
        tmp_path / "run.jsonl", result["head"], bundle.headers["peirce-signer"]
    )
    assert replayed.intact and replayed.reproduced
    server.http.post(f"/v1/sources/{source_id(result, 'c')}/retraction", json={"reason": "Fraud"})
    assert votes(server.finished(run)) == ("supported", 2, 0)


def test_no_field_is_ever_opened_as_a_path(server, tmp_path):
    path = tmp_path / "private.json"
    path.write_text(json.dumps([{"id": "h1", "title": "Private", "statement": "Private"}]))
    for body in (
        {**VERIFY, "sources": [str(path)]},
        {"job": "integrate", "hypotheses": str(path)},
        {"job": "synthesize", "topic": "t", "theses": str(path)},
        {"job": "synthesize", "topic": "t", "sources": CONTESTED, "manifest": str(path)},
        {"job": "discover", "question": "Why?", "sources": CONTESTED, "own_hypotheses": str(path)},
    ):
        assert server.http.post("/v1/runs", json=body).status_code == 422
    form = {name: (None, text) for name, text in {**VERIFY, "sources": str(path)}.items()}
    assert "takes files" in server.http.post("/v1/runs", files=form).json()["detail"]
    assert server.http.get("/v1/runs").json() == {"runs": []}


def test_an_error_is_a_problem_that_names_its_cause(server):
    for request, status, cause in [
        ({"json": {"job": "verify", "query": "x"}}, 422, "hypothesis"),
        ({"json": {**VERIFY, "settings": {"suported_at": 1}}}, 422, "Did you mean supported_at"),
        ({"json": {**VERIFY, "sources": [{"name": "a", "base64": "?"}]}}, 422, "base64"),
        ({"json": {**VERIFY, "sources": [{"name": "a"}]}}, 422, "`text` or `base64`"),
        ({"content": b"{", "headers": {"Content-Type": "application/json"}}, 422, "JSON"),
        ({"content": b"job=verify"}, 415, "application/json"),
        ({"method": "GET", "url": "/v1/runs/nothing"}, 404, "nothing"),
        ({"method": "GET", "url": "/assets/missing.js"}, 404, "missing.js"),
        ({"method": "PUT"}, 405, "Not Allowed"),
    ]:
        answer = server.http.request(**{"method": "POST", "url": "/v1/runs", **request})
        assert answer.headers["content-type"] == "application/problem+json"
        assert (answer.status_code, answer.json()["status"]) == (status, status)
        assert cause in answer.json()["detail"]
    assert server.http.options("/v1/runs").headers["allow"] == "GET, POST"
    assert server.http.options("/v1/sources/any").headers["allow"] == "DELETE"


def test_every_answer_forbids_inline_scripts_and_caching(server):
    for path in ("/", "/v1/runs", "/v1/runs/nothing"):
        headers = server.http.get(path).headers
        assert "default-src 'none'" in headers["content-security-policy"]
        assert "unsafe" not in headers["content-security-policy"]
        assert headers["cache-control"] == "no-store"
