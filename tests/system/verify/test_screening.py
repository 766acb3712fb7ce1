import pytest

from peirce import Upload, UsageError
from tests.fakes.scripted import HYPOTHESIS, paper, papers, rows, unrelated, votes

NO_GRAPH = {"claims_per_source": 0, "judge_at_least": 2}


def library(relevant, others):
    return papers(*(paper(f"p{n}") for n in range(relevant)), *map(unrelated, range(others)))


async def test_every_relevant_source_is_judged_and_the_rest_are_screened_out(client, engine):
    result = await client.verify(HYPOTHESIS, library(8, 30), settings=NO_GRAPH)
    assert votes(result) == ("supported", 8, 0)
    assert engine.calls.count("read_stance") == 8
    assert result.flow.screened_out == 30
    assert rows(result)["ice0"].reason.startswith("screened out")


async def test_a_large_library_is_embedded_only_as_deep_as_it_is_relevant(client, engine):
    settings = {**NO_GRAPH, "small_library": 10, "shortlist": 5, "min_relevance_large": 0.35}
    result = await client.verify(HYPOTHESIS, library(12, 120), settings=settings)
    assert votes(result) == ("supported", 12, 0)
    assert len(engine.embedded) < 60


async def test_the_limit_on_judged_sources_is_never_silent(client):
    settings = {**NO_GRAPH, "judge_at_most": 3}
    result = await client.verify(HYPOTHESIS, library(5, 2), settings=settings)
    assert result.verdict.supports == 3
    assert any("not judged: 2" in warning for warning in result.warnings)


async def test_another_language_is_never_screened_out(client):
    german = {"id": "de", "abstract": "Der Blutdruck wurde bei den Patienten nicht illegible."}
    sources = [library(2, 5), papers(german, name="de.jsonl")]
    result = await client.verify(HYPOTHESIS, sources, settings=NO_GRAPH)
    assert rows(result)["de"].reason == "unjudged: it is not in English"


async def test_a_screening_that_broke_fails_the_run_and_is_redone_on_resume(client, engine):
    working, engine.embed = engine.embed, None
    broken = await client.verify(HYPOTHESIS, library(2, 5), settings=NO_GRAPH)
    assert (broken.status, broken.flow.pending) == ("failed", 7)
    engine.embed = working
    assert votes(await client.resume(broken.run_id)) == ("supported", 2, 0)


async def test_a_second_hypothesis_rereads_and_embeds_no_source(client, engine):
    await client.verify(HYPOTHESIS, library(3, 5), settings=NO_GRAPH)
    engine.calls.clear()
    engine.embedded.clear()
    await client.verify("Glaciers retreat", library(3, 5), settings=NO_GRAPH)
    assert set(engine.calls) == {"retrieve", "read_stance"}
    assert engine.embedded == ["Glaciers retreat"]


async def test_a_result_deep_in_the_full_text_is_found(client):
    deep = "# Liver fat\n\n## Abstract\n\nHepatic fat fell.\n\n## Results\n\n"
    sources = [library(2, 5), Upload("deep.md", f"{deep}Zorafen lowered blood pressure.".encode())]
    result = await client.verify(HYPOTHESIS, sources, settings=NO_GRAPH)
    assert rows(result)["deep.md"].counted


async def test_vector_search_finds_passages_and_logs_nothing(client):
    run = await client.verify(HYPOTHESIS, library(2, 3))
    found = (await client.vector_search(run.run_id, "glaciers in warm summers", limit=3)).results
    assert [match.text.split()[0] for match in found] == ["Glacier"] * 3
    assert (await client.show(run.run_id)).head == run.head

    await client.retract(found[0].source_id, reason="wrong")
    later = (await client.vector_search(run.run_id, "glaciers")).results
    assert found[0].source_id not in {match.source_id for match in later}
    with pytest.raises(UsageError, match="limit"):
        await client.vector_search(run.run_id, "glaciers", limit=0)
