"""Sources and searches in whole runs, and `peirce sources`."""

import json

import pytest

import peirce
from peirce_contracts.errors import UsageError
from peirce_gateway.cli import main
from peirce_sources import isolation
from peirce_views.library import EXCLUDED, library
from tests.fakes.claude import FakeClaude
from tests.fakes.given import given
from tests.fakes.literature import Answer, Paper
from tests.libs.sources.samples import EXPORTS, document, fields, records

HYPOTHESIS = "Green tea lowers blood pressure"
FINDING = "In a trial of {} adults, green tea lowered blood pressure by 5 mmHg against placebo."
TRIALS = [Paper(f"Green tea trial {n}", FINDING.format(n * 40), n) for n in (1, 2, 3)]


@pytest.fixture
def claude(monkeypatch):
    with FakeClaude() as fake:
        fake.install(monkeypatch)
        yield fake


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "library"
    (path / "inner").mkdir(parents=True)
    (path / "a.ris").write_text(EXPORTS["ris"])
    (path / "inner" / "b.csv").write_text(EXPORTS["csv"])
    (path / "inner" / "loop").symlink_to(path)
    (path / "empty.txt").touch()
    (path / "Thumbs.db").touch()
    return path


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return stop.value.code, *capsys.readouterr()


def test_sources_lists_every_record_and_starts_no_run(folder, tmp_path, capsys):
    status, out, err = command(capsys, "sources", folder, "--json", "-o", tmp_path / "all.bib")
    rows = json.loads(out)["sources"]
    assert [row["status"] for row in rows] == ["read", "read", "failed", "duplicate", "duplicate"]
    assert (status, peirce.runs()) == (0, [])
    assert "empty.txt: the file is empty" in err
    assert fields((tmp_path / "all.bib").read_bytes()) == fields(EXPORTS["ris"])
    assert "5 records in 3 files: 2 read" in command(capsys, "sources", folder)[1]


def test_sources_refuses_when_nothing_can_be_read_or_it_would_overwrite_one(folder, capsys):
    assert command(capsys, "sources", folder / "empty.txt")[0] == 2
    assert command(capsys, "sources", folder / "a.ris", "-o", folder / "a.ris")[0] == 2
    assert (folder / "a.ris").read_text() == EXPORTS["ris"]


def test_only_an_edited_or_failed_file_is_read_again(folder, monkeypatch):
    first, read, real = peirce.sources(folder), [], isolation.read_isolated
    monkeypatch.setattr(
        isolation, "read_isolated", lambda d, name: read.append(name) or real(d, name)
    )
    assert peirce.sources(folder) == first
    (folder / "a.ris").write_text(EXPORTS["ris"].replace("Tea and", "Cocoa and"))
    assert peirce.sources(folder).sources[1].title == "Cocoa and memory"
    assert sorted(read) == ["a.ris", "empty.txt", "empty.txt"]


def test_excluding_any_copy_leaves_the_paper_out_but_distinct():
    one, other = (records(EXPORTS[name])[0].document for name in ("ris", "medline"))
    kept = document("Tea helps.")
    sources = library(given("verify", documents=[one, other, kept], settings={"exclude": other.id}))
    assert (list(sources.usable), list(sources.distinct)) == ([kept.id], [one.id, kept.id])
    assert sources.rows[0].reason == EXCLUDED


def test_an_unknown_engine_is_refused_before_a_run_starts(literature):
    with pytest.raises(UsageError, match="the engines are openalex"):
        peirce.verify(HYPOTHESIS, search="scopus")
    assert peirce.runs() == []


@pytest.mark.models
def test_a_search_alone_reaches_a_verdict_that_replays_without_the_engines(
    literature, claude, tmp_path, capsys
):
    literature.papers = [
        *TRIALS,
        Paper("A doubtful tea trial", FINDING.format(9), 4, update="retraction"),
    ]
    literature.always["arxiv"] = Answer(status=429, headers={"Retry-After": "54000"})
    arguments = ("verify", HYPOTHESIS, "--search", "all", "--json", "-o", tmp_path / "counted.ris")
    status, out, err = command(capsys, *arguments)
    result = json.loads(out)
    assert (status, result["verdict"]["label"], result["verdict"]["supports"]) == (
        0,
        "supported",
        3,
    )
    kept = {
        row["doi"]: row["standing"] for row in result["sources"] if row["status"] != "duplicate"
    }
    assert list(kept.values()) == ["clear", "clear", "clear", "retracted"]
    assert {row["engine"] for row in result["searches"] if row["status"] == "incomplete"} == {
        "arxiv"
    }
    assert "search is incomplete" in err
    assert [f["doi"] for f in fields((tmp_path / "counted.ris").read_bytes())] == [
        p.doi for p in TRIALS
    ]

    calls = len(literature.calls)
    replayed = peirce.replay(result["run_id"])
    assert (replayed.intact, replayed.reproduced, len(literature.calls)) == (True, True, calls)


@pytest.mark.models
def test_no_engine_is_called_until_a_search_is_queued(literature, claude):
    literature.papers = TRIALS
    run = peirce.verify(HYPOTHESIS, peirce.Upload("note.txt", FINDING.format(7).encode()))
    assert (run.verdict.supports, literature.calls) == (1, [])
    run = peirce.queue_searches(run.run_id, ["green tea hypertension"], "pubmed")
    assert [(row.side, row.found) for row in run.searches] == [("for", 3), ("against", 3)]
    assert (run.status, run.verdict.supports) == ("completed", 4)
    assert peirce.replay(run.run_id).reproduced
