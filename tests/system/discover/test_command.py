import json

import pytest

from peirce_gateway.cli import main
from tests.system.discover.library import BACKGROUND, PAPERS, QUESTION, marks

MARKUP = "[bold]<script>x</script> | \x1b[31m![a](http://example.test)"


@pytest.fixture
def peirce(engine, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "papers.jsonl").write_bytes(PAPERS.data)
    (tmp_path / "background.txt").write_text(BACKGROUND, "utf-16")

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(arguments))
        return ended.value.code, *capsys.readouterr()

    return run


def test_json_has_the_fields_that_programs_rely_on_and_feeds_integrate(peirce, tmp_path):
    flags = ("--background", "background.txt", "--hypotheses", "3", "--json", "-o", "run.json")
    status, out, _ = peirce("discover", QUESTION, "papers.jsonl", *flags)
    result = json.loads(out)

    assert (status, result["background"], len(result["hypotheses"])) == (0, BACKGROUND, 3)
    assert {"id", "rank", "title", "statement", "components", "scores", "verdict"} <= set(
        result["hypotheses"][0]
    )
    assert {"source_id", "quote"} <= set(result["hypotheses"][0]["citations"][0])
    assert len(result["inspirations"]) == 7 and result["integration"]["query_coverage"]
    assert peirce("integrate", "run.json")[0] == 0


def test_the_report_says_what_leads_are_and_propose_adds_to_it(peirce):
    status, out, _ = peirce("discover", QUESTION, "papers.jsonl")
    assert status == 0
    assert all(text in out for text in ("These are leads", "INTEGRATED THEORIES", "QUERY COVERAGE"))

    run = next(line.split()[1] for line in out.splitlines() if line.startswith("Run "))
    status, out, _ = peirce(
        "propose", run, "Salt keeps a hydrogel tough.", "--requirement", "Cheap"
    )
    assert status == 0 and "your own" in out and "“Cheap”" in out


def test_a_models_markup_stays_text_in_both_reports(peirce, claude, tmp_path):
    claude.on("HypothesisReply", {"title": MARKUP, "mechanism": MARKUP})
    claude.on("ChallengeReply", marks(3, 3, 3, 3))
    flags = ("--hypotheses", "2", "--refine", "1", "-o", "report.md")
    status, out, _ = peirce("discover", QUESTION, "papers.jsonl", *flags)
    page = (tmp_path / "report.md").read_text()

    assert status == 0 and "\x1b" not in out + page
    assert "<script>" not in page and "![a](" not in page
    assert all(text in page for text in ("Refuted if", "First draft", "| grounding |", "mermaid"))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((), "nothing to discover from"),
        (("papers.jsonl", "--background", "absent.txt"), "Can't read the background file"),
        (("papers.jsonl", "--background", "."), "Can't read the background file"),
        (("papers.jsonl", "--own-file", "background.txt"), "not valid JSON"),
        (("papers.jsonl", "--refine", "9"), "refine=9"),
    ],
)
def test_a_mistake_exits_with_2_and_its_cause(peirce, arguments, complaint):
    status, out, err = peirce("discover", QUESTION, *arguments)
    assert (status, out) == (2, "") and complaint in err
