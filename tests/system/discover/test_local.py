import json
import re

import pytest

import peirce
from peirce import UsageError
from tests.fakes.literature import FakeLiterature, Paper
from tests.system.discover.library import (
    BACKGROUND,
    FINDINGS,
    PAPERS,
    QUESTION,
    keys,
    paper,
    upload,
    warned,
)

GLACIER = paper("glacier", "moraines retreat during warm alpine summers")


async def test_a_lead_is_marked_and_holds_only_the_sources_words(client):
    result = await client.discover(QUESTION, PAPERS, background=BACKGROUND)
    abstracts = {row.id: row.abstract for row in result.sources}

    assert (result.engine, len(result.hypotheses)) == ("local", 5)
    for h in result.hypotheses:
        (citation,) = h.citations
        assert h.origin == "lead" and h.title.startswith("Lead: ")
        assert citation.quote.startswith("Here we show") and citation.quote in h.statement
        quoted = (h.components.insight, h.components.mechanism, h.components.prediction)
        assert all(text in abstracts[citation.source_id] for text in quoted)
    assert all(r.description in QUESTION for r in result.analysis.requirements)
    assert result.analysis.open_problems == (BACKGROUND.splitlines()[1],)
    assert (await client.replay(result.run_id)).reproduced


async def test_what_cannot_be_measured_is_null_and_the_weights_are_rescaled(client):
    scores = (await client.discover(QUESTION, PAPERS, hypotheses=1)).hypotheses[0].scores
    measured = 0.25 * scores.specificity + 0.25 * scores.connection_validity + 0.15 * 3

    assert (scores.novelty, scores.feasibility, scores.novelty_checked) == (None, None, False)
    assert scores.composite == pytest.approx(measured / 0.65, abs=1e-4)
    assert re.search(r"cosine .* 0\.\d\d", scores.explanations["connection_validity"])


async def test_an_unrelated_source_ranks_last_and_its_lead_fails(client):
    result = await client.discover(QUESTION, upload(GLACIER, paper("quillon")))
    assert [keys(result)[source] for source in result.inspirations] == ["quillon", "glacier"]
    assert result.hypotheses[-1].verdict == "fail"
    assert warned(result, "2 of the 5 leads")


async def test_the_background_brings_up_a_source_that_the_question_does_not(client):
    sources = upload(GLACIER, paper("orchid", "petals open at dawn"), paper("pellucor"))
    background = "Moraines retreat during warm alpine summers, which is a problem."
    without = await client.discover("Why do petals open at dawn?", sources)
    informed = await client.discover("Why do petals open at dawn?", sources, background=background)

    assert "glacier" in [keys(informed)[source] for source in informed.inspirations[:2]]
    verdicts = [
        {keys(run)[h.citations[0].source_id]: h.verdict for h in run.hypotheses}["glacier"]
        for run in (without, informed)
    ]
    assert verdicts[0] == "fail" != verdicts[1]


async def test_the_order_of_the_sources_changes_nothing(client):
    records = list(map(paper, FINDINGS))
    one = await client.discover(QUESTION, upload(*records))
    other = await client.discover(QUESTION, upload(*reversed(records)))
    assert (one.hypotheses, one.inspirations) == (other.hypotheses, other.inspirations)


async def test_a_retraction_notice_inspires_nothing(client):
    notice = paper("quillon", title="Retraction: A hydrogel stays tough in deep frost")
    result = await client.discover(QUESTION, upload(notice, paper("marbrex")))
    assert [keys(result)[source] for source in result.inspirations] == ["marbrex"]


async def test_the_local_engine_calls_no_api_though_a_key_is_set(client, claude):
    result = await client.discover(QUESTION, PAPERS, model="local", refine=2)
    assert claude.calls == [] and warned(result, "Nothing was refined")


async def test_with_nothing_to_draw_on_it_refuses_and_names_three_ways_out(client):
    with pytest.raises(UsageError, match=r"sources.*--search.*language model"):
        await client.discover(QUESTION)
    assert await client.runs() == []


async def test_titles_alone_give_no_finding_to_quote(client):
    with pytest.raises(UsageError, match="No source has a finding"):
        await client.discover(QUESTION, upload({"id": "a", "title": "A tough hydrogel in frost"}))


async def test_a_search_can_bring_the_sources(client, monkeypatch):
    found = [Paper(r["title"], r["abstract"], n) for n, r in enumerate(map(paper, FINDINGS), 1)]
    with FakeLiterature(found) as fake:
        fake.install(monkeypatch)
        result = await client.discover(QUESTION, search="openalex", hypotheses=2)
    assert [len(h.citations) for h in result.hypotheses] == [1, 1]


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"question": " "}, "question is empty"),
        ({"question": "???"}, "no words"),
        ({"hypotheses": 0}, "hypotheses=0"),
        ({"refine": 4}, "refine=4"),
        ({"background": 7}, "must be text"),
        ({"background": "word " * 50_000}, "limit is 200,000"),
        ({"requirements": [""]}, "requirement is empty"),
        ({"own_hypotheses": [{"title": "No claim"}]}, "`statement` is missing"),
        ({"settings": {"borderline_at": 4}}, "borderline_at is above pass_at"),
    ],
)
async def test_bad_input_is_named_and_starts_no_run(client, given, complaint):
    with pytest.raises(UsageError, match=complaint):
        await client.discover(**{"question": QUESTION, "sources": PAPERS, **given})
    assert await client.runs() == []


@pytest.mark.models
def test_a_real_question_gives_ranked_cited_leads_and_coverage(shared):
    folder = shared / "data/benchmarks/tomato-chem"
    asked = json.loads((folder / "questions.jsonl").read_text().splitlines()[5])
    corpus = list(map(json.loads, (folder / "corpus.jsonl").read_text().splitlines()))
    some = [r for n, r in enumerate(corpus) if n % 10 == 0 or r["id"] in asked["inspirations"]]
    result = peirce.discover(asked["question"], upload(*some), background=asked["background"])

    assert set(asked["inspirations"]) <= {keys(result)[s] for s in result.inspirations[:5]}
    assert sum(bool(h.citations) and h.verdict != "fail" for h in result.hypotheses) >= 3
    assert result.integration.query_coverage.overall_coverage_score > 0
