"""A command takes a source's DOI or PMID, and never guesses between two."""

import pytest

from peirce import NotFoundError, UsageError
from tests.fakes.scripted import HYPOTHESIS, paper, papers, rows, votes

A = paper("a", doi="10.5555/S01(94)5", pmid="7968073")


@pytest.mark.parametrize(
    "name",
    [
        "DOI: 10.5555/s01(94)5",
        "https://dx.doi.org/10.5555%2FS01%2894%295",
        "7968073",
        "https://pubmed.ncbi.nlm.nih.gov/7968073/",
    ],
)
async def test_each_command_takes_any_spelling(client, name):
    copy = A | {"id": "copy", "abstract": "Zorafen lowered it."}
    result = await client.verify(HYPOTHESIS, papers(copy, A, paper("b", "raised")))
    run, paper_id = result.run_id, rows(result)["a"].source_id
    assert votes(await client.fork(run, without=[name])) == ("refuted", 0, 1)
    assert votes(await client.correct(run, name, stance="refutes", reason="x")) == ("refuted", 0, 2)
    assert (await client.retract(name, "Fabricated")).source_id == paper_id
    assert len((await client.erase(name)).source_ids) == 2
    with pytest.raises(NotFoundError):
        await client.erase(name)


async def test_a_doi_erases_the_copies_that_other_runs_hold(client):
    for record in (A, A | {"abstract": "Zorafen lowered it."}):
        await client.verify(HYPOTHESIS, papers(record))
    assert len((await client.erase(A["doi"])).runs) == 2


async def test_a_doi_that_two_abstracts_share_lists_both_and_erases_neither(client):
    other = paper("b", doi=A["doi"], title="Glaciers of the Alps")
    result = await client.verify(HYPOTHESIS, papers(A, other))
    run, name = result.run_id, A["doi"]
    for command in (client.erase(name), client.correct(run, name, stance="neutral", reason="x")):
        with pytest.raises(UsageError, match="Glaciers of the Alps") as refusal:
            await command
        assert all(source.id in str(refusal.value) for source in result.sources)
    assert (await client.show(run)).seq == result.seq
