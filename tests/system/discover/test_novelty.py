"""With a search, each hypothesis that a model wrote is looked for in the literature."""

import pytest

from tests.fakes.literature import Answer, FakeLiterature, Paper
from tests.system.discover.library import QUESTION, paper, upload, warned

CLAIM = {"title": "Quillon sorbitan brines", "statement": "Sorbitan brines freeze later."}
EARLIER = Paper("Sorbitan brines", "We found that sorbitan brines freeze later than others.")


@pytest.fixture
def literature(monkeypatch):
    with FakeLiterature() as fake:
        yield fake.install(monkeypatch)


@pytest.fixture
def discover(client, claude, literature):
    """`then` changes what the literature holds once the question's own searches are over."""

    async def run(then=lambda: None, **options):
        claude.on("HypothesisReply", lambda call: then() or CLAIM)
        source = upload(paper("quillon"))
        return await client.discover(QUESTION, source, hypotheses=1, search="openalex", **options)

    return run


def sent(literature):
    return " ".join(call.params.get("search", "") for call in literature.calls).lower()


async def test_prior_work_that_the_search_finds_is_shown_to_the_challenger(
    discover, literature, claude, client
):
    result = await discover(lambda: literature.papers.append(EARLIER))
    (only,) = result.hypotheses
    (found,) = (row.id for row in result.sources if row.doi == EARLIER.doi)

    assert only.scores.novelty_checked and [one.source_id for one in only.prior_work] == [found]
    assert EARLIER.abstract in claude.calls_for("ChallengeReply")[0].prompt
    assert found not in result.inspirations
    assert len(claude.calls_for("HypothesisReply")) == len(claude.calls_for("ChallengeReply")) == 1
    assert (await client.replay(result.run_id)).reproduced


async def test_a_search_with_no_hits_leaves_novelty_unchecked(discover, literature):
    (only,) = (await discover()).hypotheses
    assert "sorbitan" in sent(literature) and not only.scores.novelty_checked


async def test_a_search_that_fails_is_reported_and_the_run_goes_on(discover, literature):
    result = await discover(lambda: literature.always.update(openalex=Answer("no", 400)))
    assert result.status == "completed" and warned(result, "search is incomplete")
    assert not result.hypotheses[0].scores.novelty_checked


async def test_retracted_prior_work_does_not_count(discover, literature):
    retracted = Paper(EARLIER.title, EARLIER.abstract, update="retraction")
    (only,) = (await discover(lambda: literature.papers.append(retracted))).hypotheses
    assert only.prior_work == []


async def test_hypotheses_can_be_kept_from_the_search_engines(discover, literature):
    await discover(settings={"novelty_search": False})
    assert literature.calls and "sorbitan" not in sent(literature)


async def test_a_query_is_erased_with_the_source_behind_its_hypothesis(
    discover, client, claude, home
):
    result = await discover()
    claude.on("HypothesisReply", None)
    await client.erase(result.sources[0].id)
    kept = b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert b"quillon" not in kept.lower()
