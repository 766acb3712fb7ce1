"""Whole runs: on each engine, and as their sources and judgements change."""

import csv
import json
import random

import pytest

import peirce
from peirce import Client, Upload, UsageError
from peirce_gateway.cli import main
from peirce_gateway.reports import markdown, tables
from peirce_gateway.reports.synthesize import report as blocks_of
from tests.fakes.claude import FakeClaude
from tests.fakes.model_server import Status
from tests.fakes.openai import FakeOpenAI
from tests.fakes.theses import plain_models, row, synthesized

YES, NO = "Salt melts ice.", "Salt does not melt ice."
TABLE = [
    row("Textbook", YES, source_type="textbook"),
    row("Zanzibar blog", NO, source_type="web", context="quokka roads"),
]


def paper(key, conclusion, **more):
    abstract = (
        "Background: Zinc may shorten colds. Methods: We randomised 200 adults to zinc or placebo. "
        f"Results: Two adults left the trial. Conclusions: {conclusion}"
    )
    return {"id": key, "title": f"Zinc for colds: trial {key}", "abstract": abstract, **more}


def upload(*records):
    return Upload("papers.jsonl", "\n".join(map(json.dumps, records)).encode())


PAPERS = upload(
    paper("old", "Zinc reduced the duration of colds.", year=2001),
    paper("new", "Zinc had no effect on the duration of colds.", year=2020),
)


@pytest.fixture
async def client(home):
    from peirce_runtime.system import embedded

    async def perform(request, context):
        local = request.kind in ("entail", "embed_theses")
        return plain_models(request) if local else await request.perform(context)

    async with embedded(home, perform=perform) as system:
        yield Client(system, "ada")


def said(result):
    return [(principle.type, principle.claim) for principle in result.principles]


def source_id(result, key):
    return next(source.id for source in result.sources if source.key == key)


async def replays(client, run):
    report = await client.replay(run)
    return report.intact and report.reproduced


async def test_principles_follow_a_retraction_with_no_new_call(client):
    before = await client.synthesize("ice", theses=TABLE)
    assert said(before) == [("resolved", YES)]
    await client.retract(source_id(before, "Textbook"), "withdrawn")
    after = await client.show(before.run_id)
    assert (said(after), after.tensions) == ([("extension", NO)], [])
    assert after.usage.calls == before.usage.calls
    assert await replays(client, before.run_id)
    assert said(await client.show(before.run_id, at=before.seq)) == said(before)


async def test_an_erased_source_of_a_table_leaves_no_word(client, home):
    before = await client.synthesize("ice", theses=TABLE)
    await client.erase(source_id(before, "Zanzibar blog"))
    after = await client.show(before.run_id)
    assert said(after) == [("extension", YES)]
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"quokka" not in stored and b"Zanzibar" not in stored
    assert await replays(client, before.run_id)
    for seq in range(1, after.seq + 1):
        assert "quokka" not in (await client.show(before.run_id, at=seq)).model_dump_json()


async def test_a_person_can_override_an_edge_and_undo_that(client):
    before = await client.synthesize("ice", theses=TABLE)
    run, (edge,) = before.run_id, before.tensions[0].edges
    after = await client.correct(run, edge=edge, stance="neutral", reason="other salts")
    assert after.tensions == []
    change = after.edges[0].correction
    assert (change.actor, change.reason, change.was) == ("ada", "other salts", "contradicts")
    undone = await client.correct(run, edge="T02:T01", undo=True, reason="my mistake")
    assert undone.principles == before.principles
    assert await replays(client, run)
    with pytest.raises(UsageError, match="no edge 'T01:T09'"):
        await client.correct(run, edge="T01:T09", stance="supports", reason="r")


async def test_a_source_can_be_set_aside_and_put_back(client):
    run = (await client.synthesize("ice", theses=TABLE)).run_id
    aside = await client.correct(run, "Textbook", stance="neutral", reason="out of date")
    assert (said(aside), aside.silent[0].correction.reason) == ([("extension", NO)], "out of date")
    back = await client.correct(run, "Textbook", stance="supports", reason="checked")
    assert said(back) == [("resolved", YES)]
    with pytest.raises(UsageError, match="no hypothesis to refute"):
        await client.correct(run, "Textbook", stance="refutes", reason="r")


async def test_a_fork_asks_what_another_threshold_would_give(client):
    run = (await client.synthesize("ice", theses=TABLE)).run_id
    fork = await client.fork(run, {"authority_gap": 0.9})
    assert (await client.show(fork.run_id)).tensions[0].method == "specificity"


@pytest.mark.parametrize("server", [FakeClaude, FakeOpenAI])
async def test_a_language_model_extracts_and_judges_and_code_checks_it(client, monkeypatch, server):
    def extract(call):
        null = "no effect" in call.prompt
        quote = "Zinc had no effect on the duration" if null else "Zinc reduced the duration"
        thesis = {"topic": "colds", "claim_type": "applied", "context": "", "confidence": 5}
        claim = "Zinc is of no use for colds." if null else "Zinc cuts colds by 3 days."
        invented = {**thesis, "claim": "Zinc cures flu.", "quote": "zinc cured every flu"}
        return {"theses": [{**thesis, "claim": claim, "quote": quote}, invented]}

    with server() as fake:
        fake.install(monkeypatch)
        fake.on("ThesesReply", extract)
        answer = {"pair_id": "P1", "relation": "contradicts", "confidence": 5}
        fake.on("RelationsReply", {"pairs": [answer]})
        loose = {"topic_similarity": 0}
        result = await client.synthesize("zinc", PAPERS, model=fake.model, settings=loose)
    assert said(result) == [("resolved", "Zinc is of no use for colds.")]
    assert result.theses[0].claim == "Zinc reduced the duration", "its number is not in its quote"
    assert any("Dropped 2" in warning for warning in result.warnings)
    assert await replays(client, result.run_id)


async def test_a_failed_judgement_is_unjudged_and_said_so(client, monkeypatch):
    with FakeClaude() as fake:
        fake.install(monkeypatch)
        fake.on("RelationsReply", lambda call: Status(400))
        table = [row("A", YES), row("B", "Ice resists salt.")]
        result = await client.synthesize("ice", theses=table, model=fake.model)
    assert [edge.relation for edge in result.edges] == ["unjudged"]
    assert any("could not be judged" in warning for warning in result.warnings)


@pytest.mark.models
async def test_papers_give_their_own_findings_and_a_manifest_and_additions_move_them():
    manifest = [{"source": "old", "source_type": "textbook"}, {"source": "lost", "year": 1999}]
    manifest.append({"source": "new", "source_type": "primary"})
    async with peirce.connect() as client:
        plain = await client.synthesize("zinc for colds", PAPERS)
        ranked = await client.synthesize("zinc for colds", PAPERS, manifest=manifest)
        review = paper("third", "Zinc reduces the duration of colds.", year=2026)
        added = await client.add(plain.run_id, upload(review))
        nothing = await client.synthesize("medieval French poetry", PAPERS)
        assert await replays(client, plain.run_id)
    assert [thesis.quote.text for thesis in plain.theses] == [
        "Zinc reduced the duration of colds.",
        "Zinc had no effect on the duration of colds.",
    ]
    winners = [(r.tensions[0].method, r.tensions[0].winner) for r in (plain, ranked, added)]
    assert winners == [("recency", "T2.1"), ("authority", "T1.1"), ("recency", "T3.1")]
    assert any("lost" in warning for warning in ranked.warnings)
    assert (nothing.principles, nothing.theses, len(nothing.silent)) == ([], [], 2)
    assert any("No theses" in warning for warning in nothing.warnings)


@pytest.mark.models
def test_the_documented_table_gives_its_answer_in_any_order(shared):
    with (shared / "cases/theses.csv").open() as file:
        table = list(csv.DictReader(file))
    for seed in range(3):
        result = peirce.synthesize("flow", theses=random.Random(seed).sample(table, len(table)))
        assert [(p.type, p.confidence, p.theses, p.caveat_theses) for p in result.principles] == [
            ("universal", 0.9, ["T01", "T02", "T03", "T04"], ["T05"]),
            ("resolved", 0.81, ["T07"], ["T06"]),
            ("resolved", 0.72, ["T09"], ["T08"]),
            ("conditional", 0.75, ["T10", "T11"], []),
            ("extension", 0.765, ["T12", "T13", "T14"], []),
        ]
        assert (result.validation.valid, result.validation.cap) == (True, 7)


def test_the_command_reports_each_rule_and_writes_a_table_that_it_reads(tmp_path, capsys):
    table, report, again = (tmp_path / name for name in ("in.json", "out.md", "out.csv"))
    table.write_text(json.dumps([row("A", YES, year=2000), row("B", NO, year=2010)]))
    for given in (table, again):
        with pytest.raises(SystemExit, match="0"):
            main(["synthesize", "ice", "--theses", str(given), "-o", str(report), "-o", str(again)])
        for text in (capsys.readouterr().out, report.read_text()):
            assert "T02 wins on recency" in text
            assert "no source type is known for T01 and T02" in text
    assert f"**{NO}**[^1]" in report.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to synthesize"),
        (["--theses", "absent.csv"], "Can't read the theses in absent"),
    ],
)
def test_no_input_is_a_usage_error(arguments, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["synthesize", "ice", *arguments])
    assert message in capsys.readouterr().err


def test_markup_and_formulas_in_a_table_stay_text():
    result = synthesized([row("=cmd()", "<b>Salt</b> [melts](x) ice.", id="*1*", context="<i>")])
    report = markdown.document(blocks_of(result))
    assert "<b>" not in report and "<i>" not in report and "[melts](x)" not in report
    assert ",'=cmd()," in tables.thesis_table(result)


async def test_an_effect_that_failed_its_test_is_in_tension_with_one_that_passed(client):
    claims = ("Aspirin reduced mortality (p<0.01).", "Aspirin reduced mortality (p>0.05).")
    result = await client.synthesize("aspirin", theses=[row(c[-7:], c) for c in claims])
    assert [edge.relation for edge in result.edges] == ["contradicts"]
    assert len(result.tensions) == 1
