import csv
import json

import networkx as nx
import pytest

from peirce_gateway.cli import main
from peirce_gateway.reports import formats, terminal
from peirce_gateway.reports.result import report
from tests.fakes.scripted import HYPOTHESIS, paper, papers, unrelated

TITLE = "=SUM(A1) [bold]x[/bold] <script>alert(1)</script>"


@pytest.fixture
async def result(client):
    library = papers(
        paper("x", title=TITLE), paper("y", "raised"), paper("y", "raised"), unrelated(1)
    )
    first = await client.verify(f"{HYPOTHESIS} \x1b[31m", library)
    return await client.correct(first.run_id, "ice1", stance="neutral", reason="@off topic")


def written(result, path):
    formats.write(result, path)
    return path


def test_the_terminal_gives_the_answer_first_and_then_the_quotes(result, capsys):
    terminal.show(report(result))
    text = capsys.readouterr().out
    assert text.startswith(f"CONTESTED  {HYPOTHESIS}")
    for expected in ("1 study for, 1 against", "“Zorafen raised", "[bold]x[/bold]", "by reviewer"):
        assert expected in text
    assert "not a meta-analysis" in text
    assert "\x1b" not in text


async def test_a_judged_study_stays_in_view_while_it_waits_to_be_counted(client, capsys):
    first = await client.verify(HYPOTHESIS, papers(paper("x"), paper("y")))
    await client.correct(first.run_id, "y", stance="refutes", reason="misread")
    terminal.show(report(await client.show(first.run_id, first.seq + 1)))
    text = capsys.readouterr().out
    assert text.count("“Zorafen lowered") == 2 and "misread" in text


def test_the_table_has_a_row_for_every_record_and_no_formula(result, tmp_path):
    with written(result, tmp_path / "e.csv").open(newline="") as file:
        table = list(csv.DictReader(file))
    assert sorted(row["outcome"] for row in table) == ["counted", "counted", "duplicate", "no_vote"]
    assert not any(value.startswith(("=", "@")) for row in table for value in row.values())
    assert next(row for row in table if row["key"] == "ice1")["corrected_by"] == "reviewer"


def test_markdown_keeps_markup_as_text(result, tmp_path):
    text = written(result, tmp_path / "r.md").read_text()
    assert "> Zorafen raised blood pressure" in text
    assert "<script>" not in text
    assert result.head in text


def test_both_graph_files_hold_the_same_graph(result, tmp_path):
    graphml = nx.read_graphml(written(result, tmp_path / "g.graphml"), force_multigraph=True)
    data = json.loads(written(result, tmp_path / "g.graph.json").read_text())
    linked = nx.node_link_graph(data, edges="edges")
    assert dict(graphml.nodes(data=True)) == dict(linked.nodes(data=True))
    assert sorted(graphml.edges(data="relation")) == sorted(linked.edges(data="relation"))
    kinds = {kind for _, kind in graphml.nodes(data="kind")}
    assert kinds == {"hypothesis", "source", "fragment", "claim"}
    relations = {relation for *_, relation in graphml.edges(data="relation")}
    assert relations == {"contains", "origin", "supports", "refutes", "neutral"}


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(arguments))
    return stopped.value.code, capsys.readouterr()


def test_the_commands_verify_and_correct(claude, tmp_path, capsys):
    source = tmp_path / "trial.txt"
    source.write_text("Zorafen lowered blood pressure in forty adults.")
    status, printed = command(capsys, "verify", HYPOTHESIS, str(source), "--json")
    first = json.loads(printed.out)
    assert (status, first["verdict"]["label"]) == (0, "supported")

    change = ("--stance", "refutes", "--reason", "misread", "--json")
    status, printed = command(capsys, "correct", first["run_id"], "trial.txt", *change)
    assert (status, json.loads(printed.out)["verdict"]["label"]) == (0, "refuted")

    status, printed = command(capsys, "verify", "Does it work?", str(source))
    assert (status, printed.out) == (2, "")
