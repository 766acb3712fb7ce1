"""People screen in bulk, and replace quotes."""

import csv
import io

import pytest

from peirce import Upload, UsageError
from peirce_gateway.reports.tables import evidence_table
from tests.fakes.scripted import HYPOTHESIS, paper, papers, rows, unrelated, votes

OPENING = "We enrolled 90 adults in two towns."
FAR = {"id": "far", "title": "Letter", "abstract": "The new compound lowered readings."}


@pytest.fixture
async def run(client, engine):
    """Two studies for and one against. Screening passes over a third that is for."""
    a = paper("a", doi="10.5555/a", pmid="30922926")
    a["abstract"] = f"{OPENING} {a['abstract']}"
    library = papers(a, paper("b"), paper("c", "raised"), FAR, *map(unrelated, range(3)))
    result = await client.verify(HYPOTHESIS, library, settings={"judge_at_least": 3})
    assert (votes(result), rows(result)["far"].outcome) == (("contested", 2, 1), "screened_out")
    engine.calls.clear()
    return result


def edited(result, **edits):
    """The evidence table, with these cells changed in the row of each key."""
    table, out = list(csv.DictReader(io.StringIO(evidence_table(result)))), io.StringIO()
    writer = csv.DictWriter(out, list(table[0]))
    writer.writeheader()
    writer.writerows(row | edits.get(row["key"], {}) for row in table)
    return Upload("evidence.csv", out.getvalue().encode())


async def test_an_edited_table_is_one_commit_and_calls_no_model(client, engine, run):
    table = edited(run, c={"included": "no", "reason": "Mice"}, b={"stance": "neutral"})
    result = await client.review(run.run_id, table)
    assert (votes(result), engine.calls) == (("supported", 1, 0), [])
    b, c = rows(result)["b"], rows(result)["c"]
    assert (c.stance, c.reason_code, c.reason) == (
        "refutes",
        "excluded",
        "excluded by reviewer: Mice",
    )
    assert (b.correction.actor, b.correction.reason) == ("reviewer", "as decided in evidence.csv")
    assert c.source_id not in {edge.source_id for edge in result.edges}
    given = [e async for e in client.events(run.run_id, run.seq) if e.actor]
    assert (len(given), len({e.taskkey for e in given})) == (2, 1)
    assert (await client.replay(run.run_id)).reproduced

    for same in (table, edited(result), edited(run)):
        again = await client.review(run.run_id, same)
        assert (again.seq, again.warnings[0][:15]) == (result.seq, "Nothing changed")


async def test_an_included_source_is_the_only_one_judged(client, engine, run):
    result = await client.review(
        run.run_id, [{"key": "far", "included": 1}, {"key": "a", "included": 1}]
    )
    assert (votes(result), engine.calls.count("read_stance")) == (("contested", 3, 1), 1)
    assert (rows(result)["far"].inclusion.actor, rows(result)["far"].correction) == (
        "reviewer",
        None,
    )
    assert (await client.replay(run.run_id)).reproduced


async def test_each_decision_can_be_undone_with_no_call(client, engine, run):
    edits = {"a": {"quote": OPENING}, "b": {"stance": "refutes"}}
    table = edited(run, **edits, c={"included": "no"}, far={"included": "yes"})
    result = await client.review(run.run_id, table)
    engine.calls.clear()
    edits = {"a": {"stance": "undo"}, "b": {"stance": "supports"}}
    table = edited(result, **edits, c={"included": ""}, far={"included": "undo"})
    assert (await client.review(run.run_id, table)).evidence == run.evidence
    assert engine.calls == []


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"source_id": "nope"}, r"row \d: The run has no source 'nope'"),
        ({"stance": "agrees"}, r"row \d, column stance: 'agrees'"),
        ({"stance": "unjudged"}, r"row \d: A person's stance"),
        ({"quote": "It cured every one of them."}, r"row \d: The quote .* is not in source"),
    ],
)
async def test_a_bad_row_is_named_and_nothing_changes(client, run, edit, cause):
    with pytest.raises(UsageError, match=cause):
        await client.review(run.run_id, edited(run, a={"included": "no"}, b=edit))
    assert (await client.show(run.run_id)).seq == run.seq


@pytest.mark.parametrize(
    "names",
    [
        {"source_id": "1.23457E+19", "key": "a", "title": "Study a"},
        {"key": "rayyan-7", "pubmed_id": "3.0922926E+07"},
        {"record_id": "b", "title": "STUDY A."},
        {"doi": "https://doi.org/10.5555/A"},
    ],
)
async def test_a_row_finds_its_source_by_what_is_left_of_its_names(client, run, names):
    result = await client.review(run.run_id, [names | {"included": 0}, {"title": "Unseen"}])
    assert [key for key, row in rows(result).items() if row.inclusion] == ["a"]


async def test_another_tools_numbering_never_picks_a_source(client, run):
    with pytest.raises(UsageError, match="row 1: The run has no source 'Another paper'"):
        await client.review(run.run_id, [{"record_id": "a", "title": "Another paper", "label": 0}])


async def test_an_excluded_spare_record_does_not_exclude_its_paper(client, run):
    labels = [{"pmid": 30922926, "included": 0}, {"doi": "10.5555/a", "included": 1}]
    result = await client.review(run.run_id, labels)
    assert rows(result)["a"].counted
    assert "row 1 and row 2" in result.warnings[0]


async def test_including_a_record_that_has_no_text_gives_a_warning(client):
    table = Upload("library.csv", b"record_id,title,abstract,included\n1,Tea,It fell.,0\n2,,,1\n")
    result = await client.review((await client.verify(HYPOTHESIS, table)).run_id, table)
    assert rows(result)["1"].reason_code == "excluded"
    assert "no text to judge, which change nothing: 1 (row 3)" in result.warnings[0]


async def test_a_quote_is_verbatim_and_follows_its_paper_to_a_fuller_copy(client, run):
    with pytest.raises(UsageError, match="is not in source"):
        await client.correct(run.run_id, "a", quote="We enrolled 9", reason="Size")
    await client.correct(run.run_id, "a", quote=OPENING.replace(" ", "  "), reason="Size")
    result = await client.correct(run.run_id, "a", stance="refutes", reason="Misread")
    assert [quote.text for quote in rows(result)["a"].quotes] == [OPENING]

    text = f"{'It was planned with care. ' * 9}{OPENING} Zorafen lowered blood pressure."
    fuller = paper("full", doi="10.5555/a", title="Study a", abstract=text)
    row = rows(await client.add(run.run_id, papers(fuller, name="more.jsonl")))["full"]
    (quote,), document = row.quotes, (await client.documents(run.run_id))[row.source_id]
    assert (row.stance, document.text[quote.start : quote.end]) == ("refutes", OPENING)


async def test_a_fork_keeps_each_decision_and_who_excluded_a_source(client, engine, run):
    await client.review(run.run_id, edited(run, c={"included": "no"}, b={"stance": "neutral"}))
    fork = await client.acting_as("second").fork(run.run_id)
    assert (votes(fork), engine.calls) == (("supported", 1, 0), [])
    assert rows(fork)["c"].reason == "excluded by reviewer: as decided in evidence.csv"


async def test_an_erasure_leaves_none_of_a_persons_text(client, home, run):
    await client.review(
        run.run_id, edited(run, a={"quote": OPENING, "included": "no", "reason": "Quokka"})
    )
    await client.link(run.run_id, ["a", "b"], reason="Quokka too")
    await client.fork(run.run_id)
    await client.erase("PMID: 30922926")
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert [text for text in (b"Quokka", OPENING.encode()) if text in stored] == []
    result, report = await client.show(run.run_id), await client.replay(run.run_id)
    assert (votes(result), result.links) == (("contested", 1, 1), [])
    assert (report.intact, report.differences) == (True, [])
