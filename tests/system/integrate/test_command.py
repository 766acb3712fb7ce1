import io
import json
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from peirce_gateway.cli import main
from peirce_gateway.reports import integration, markdown, terminal
from tests.system.integrate.cases import QUESTION, five, integrate, needs

METRICS = """
import sys
from opentelemetry import metrics
from opentelemetry.exporter.prometheus import PrometheusMetricReader
from opentelemetry.sdk.metrics import MeterProvider
from prometheus_client import generate_latest
import peirce

metrics.set_meter_provider(MeterProvider([PrometheusMetricReader()]))
peirce.integrate(sys.argv[1], "Why?", settings={"similarity": "lexical"})
print(generate_latest().decode())
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "hypotheses.json"
    path.write_text(json.dumps(five()))
    return str(path)


def run(*arguments):
    with pytest.raises(SystemExit) as ended:
        main(["integrate", *arguments])
    return ended.value.code


def test_the_report_has_the_theories_then_the_coverage(file, capsys):
    assert run(file, "--question", QUESTION, "--set", "similarity=lexical") == 0
    out = capsys.readouterr().out
    parts = (
        "2 theories",
        "INTEGRATED THEORIES",
        "Investigation order",
        "Idea h5",
        "QUERY COVERAGE",
    )
    assert [out.index(part) for part in parts] == sorted(out.index(part) for part in parts)


def test_a_missing_file_exits_with_2(tmp_path, capsys):
    assert run(str(tmp_path / "absent.json")) == 2
    assert "absent.json" in capsys.readouterr().err


async def test_a_users_text_stays_text_in_the_terminal_in_markdown_and_in_mermaid():
    hypotheses = five()
    hypotheses[0] |= {"id": 'end"]', "title": "```\n<b>[red]x\x1b[2J | [a](b)"}
    result = await integrate(hypotheses, dependencies=[needs('end"]', "h2", bidirectional=True)])

    screen = io.StringIO()
    terminal.show(integration.report(result), Console(file=screen, width=200))
    assert "[red]x" in screen.getvalue() and "\x1b" not in screen.getvalue()

    text = markdown.document(integration.report(result))
    parser = MarkdownIt().enable("table")
    assert "<b>" not in parser.render(text) and "<a " not in parser.render(text)
    (graph,) = [token.content for token in parser.parse(text) if token.type == "fence"]
    assert graph.count('"') == 4 and graph.endswith("n2 <==>|methodological| n1\n")


def test_the_seven_metrics_reach_prometheus_under_their_names(file, claude):
    claude.on("Prerequisites", {"needs": []})
    claude.on("TheoryDraft", {"roles": [{"hypothesis_id": "h99", "role": "r"}]})
    done = subprocess.run([sys.executable, "-c", METRICS, file], capture_output=True, text=True)
    rows = [row for row in done.stdout.splitlines() if row.startswith("integration_")]
    values = {row.split("{")[0].split()[0]: float(row.split()[-1]) for row in rows}
    expected = {
        "integration_stage_duration_seconds_count": 1,
        "integration_clusters_total": 2,
        "integration_theories_total": 2,
        "integration_coverage_score": 1,
        "integration_cohesion_score_count": 2,
        "integration_errors_total": 2,
        "integration_invalid_refs_total": 2,
    }
    assert {name: values.get(name) for name in expected} == expected, done.stderr
    for label in ('le="45"', 'le="0.4"', 'status="success"', 'is_retryable="false"'):
        assert label in "".join(rows).replace(".0", "")
