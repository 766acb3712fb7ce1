"""People say which reports are one study."""

import pytest

from peirce import UsageError
from tests.fakes.scripted import HYPOTHESIS, paper, papers, rows, votes


@pytest.fixture
async def run(client, engine):
    library = papers(paper("a", doi="10.5555/a"), paper("b"), paper("c"), paper("d", "raised"))
    result = await client.verify(HYPOTHESIS, library)
    engine.calls.clear()
    return result.run_id


async def test_linked_reports_vote_once_with_no_call(client, engine, run):
    result = await client.link(run, ["doi:10.5555/A", "b"], reason="One cohort")
    assert (votes(result), engine.calls) == (("contested", 2, 1), [])
    assert {rows(result)[key].reason_code for key in "ab"} == {None, "same_study"}
    (step,) = (step for step in (await client.explain(run)).steps if step.kind == "links")
    assert step.because[0].text == "Linked by reviewer: One cohort"
    assert (await client.link(run, ["b", "a"])).seq == result.seq
    assert (await client.replay(run)).reproduced


@pytest.mark.parametrize(
    ("made", "undone", "supports"),
    [
        (["ab", "bc"], "", 1),
        (["ab", "bc"], "ab", 2),
        (["ab", "bc"], "b", 3),
        (["ab", "bc"], "abc", 3),
        (["abc"], "c", 2),
    ],
)
async def test_links_chain_and_are_undone(client, run, made, undone, supports):
    for keys in made:
        await client.link(run, list(keys))
    if undone:
        await client.link(run, list(undone), undo=True)
    assert (await client.show(run)).verdict.supports == supports


async def test_a_link_follows_a_fuller_copy_and_survives_a_fork(client, run):
    await client.link(run, ["a", "b"])
    text = f"{'It was planned with care. ' * 9}Zorafen lowered blood pressure."
    fuller = paper("full", doi="10.5555/a", title="Study a", abstract=text)
    added = await client.add(run, papers(fuller, name="more.jsonl"))
    for result in (added, await client.acting_as("second").fork(run)):
        (link,) = result.links
        assert (votes(result), link.actor) == (("contested", 2, 1), "reviewer")
        assert set(link.source_ids) == {rows(result)[key].source_id for key in ("full", "b")}
    assert votes(await client.link(run, ["a", "b"], undo=True)) == ("contested", 3, 1)


@pytest.mark.parametrize(
    ("names", "undo", "cause"),
    [
        (["a"], False, "at least two"),
        (["a", "10.5555/a"], False, "are one paper"),
        (["a", "z"], False, "no source 'z'"),
        (["a", "b"], True, "No link"),
    ],
)
async def test_a_link_that_means_nothing_is_refused(client, run, names, undo, cause):
    with pytest.raises(UsageError, match=cause):
        await client.link(run, names, undo=undo)
