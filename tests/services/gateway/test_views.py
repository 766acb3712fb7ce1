"""Every view of every job, with markup in all the text that users, sources and models supply."""

import csv
import io
from asyncio import to_thread

import lxml.html
import mcp
import pytest
from playwright.sync_api import expect

from peirce_gateway.cli import main
from peirce_gateway.mcp.server import create_server
from peirce_gateway.reports import formats, terminal
from peirce_gateway.reports.result import report as blocks_of
from peirce_gateway.web.views.frame import frame
from peirce_gateway.web.views.scene import load_scene
from peirce_gateway.web.views.tabs import tabs_of
from peirce_runtime.system import embedded
from tests.fakes.claude import FakeClaude
from tests.fakes.scripted import HYPOTHESIS, Engine, paper
from tests.services.gateway.serving import call, inline, served

MARKUP = """"'><img src=x onerror=alert(1)></style><script>alert(2)</script>[red]x[/red]"""
FORMULA = "=1+1"


def marked(key, result):
    """Sent as `text`, since readers take the tags out of an `abstract`."""
    text = f"Zorafen {result} blood pressure {MARKUP} in the {key} cohort."
    return paper(
        key, title=f"{FORMULA} {key} {MARKUP}", abstract="", text=text, authors=[MARKUP], year=2020
    )


SOURCES = inline(marked("a", "lowered"), marked("b", "lowered"), marked("c", "raised"))
JOBS = {
    "verify": {"hypothesis": f"{HYPOTHESIS} {MARKUP}", "sources": SOURCES, "model": "local"},
    "discover": {
        "question": f"How can blood pressure be lowered? {MARKUP}",
        "sources": SOURCES,
        "hypotheses": 2,
        "own_hypotheses": [f"Walking lowers blood pressure {MARKUP}"],
        "requirements": [MARKUP],
    },
    "integrate": {
        "question": MARKUP,
        "model": "local",
        "hypotheses": {
            "hypotheses": [
                {"id": f"h{n}", "title": f"{n} {MARKUP}", "statement": MARKUP} for n in (1, 2)
            ],
            "dependencies": [
                {
                    "from_hypothesis_id": "h2",
                    "to_hypothesis_id": "h1",
                    "dependency_type": "practical",
                    "strength": "strong",
                    "explanation": MARKUP,
                }
            ],
            "requirements": [MARKUP],
        },
    },
    "synthesize": {
        "topic": MARKUP,
        "model": "local",
        "theses": [
            {
                "source": f"{kind} {MARKUP}",
                "source_type": kind,
                "topic": MARKUP,
                "claim_type": "quantitative",
                "claim": f"The dose {MARKUP} is {dose} mg.",
                "confidence": 0.9,
            }
            for kind, dose in (("textbook", 10), ("web", 20))
        ],
    },
}
SHOWN = {
    "verify": ("#section-for mark", "#section-against mark", "svg.graph", ".flow"),
    "discover": (".scores", ".matrix", "#section-connections-to-other-fields", ".flow"),
    "integrate": (".dependencies .arc", ".matrix", "#section-theories .card"),
    "synthesize": ("#principle-S_01", ".side.supports", ".rules .decided", ".flow"),
}
each_job = pytest.mark.parametrize("job", JOBS)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    home, engine = tmp_path_factory.mktemp("views"), Engine()
    with pytest.MonkeyPatch.context() as patch, FakeClaude() as claude:
        claude.install(patch)
        patch.setattr("peirce_models.local.embedder.embedder", lambda: engine.embed)
        with served(embedded(home, perform=engine)) as server:
            started = {
                job: server.http.post("/v1/runs", json={"job": job, **body}).json()
                for job, body in JOBS.items()
            }
            assert all("run_id" in answer for answer in started.values()), started
            runs = {job: answer["run_id"] for job, answer in started.items()}
            results = {job: server.do(server.client.wait(run)) for job, run in runs.items()}
            assert [result.error for result in results.values()] == [None] * len(JOBS)
            yield server, results, home


@pytest.fixture
def report(world, job, tmp_path, monkeypatch):
    """As the command writes it. It has a thread of its own, since the browser holds this loop."""
    server, results, home = world
    monkeypatch.setenv("PEIRCE_HOME", str(home))
    path = tmp_path / "report.html"

    def show():
        with pytest.raises(SystemExit) as ended:
            main(["show", results[job].run_id, "-o", str(path)])
        assert ended.value.code == 0

    server.do(to_thread(show))
    return path


def assert_only_text(html):
    tree = lxml.html.fromstring(html)
    assert tree.xpath("//script | //img | //link | //*[@src or @onerror or @style]") == []
    assert MARKUP in tree.text_content()
    ids = tree.xpath("//@id")
    assert len(ids) == len(set(ids))


@each_job
def test_a_report_is_one_file_with_the_chains_head_and_markup_as_text(world, job, report):
    text = report.read_text()
    assert_only_text(text)
    assert world[1][job].head in text
    assert "<button" not in text and "url(" not in text and 'href="#/' not in text


@each_job
def test_every_view_can_be_drawn_at_any_moment(world, job):
    server, results, _ = world

    async def draw():
        last = results[job]
        for at in {*range(1, last.seq, max(1, last.seq // 12)), last.seq}:
            result = await server.client.show(last.run_id, at)
            for view in tabs_of(result):
                scene = await load_scene(server.client, result, view, {"at": str(at)})
                assert_only_text(str(frame(scene)))

    server.do(draw())


@pytest.mark.browser
@each_job
def test_no_view_runs_markup_or_overflows_a_phone_and_the_report_prints(world, job, report, page):
    server, results, _ = world
    page.on("dialog", lambda dialog: pytest.fail(dialog.message))
    page.set_viewport_size({"width": 375, "height": 700})

    def check():
        expect(page.locator("h1:visible")).to_contain_text(MARKUP)
        assert page.locator("main img, main script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, page.url

    for view in tabs_of(results[job]):
        page.goto(f"{server.url}/#/runs/{results[job].run_id}/{view}")
        expect(page.locator(f"#view-{view}")).to_be_visible()
        check()
    page.goto(report.as_uri())
    check()
    page.emulate_media(media="print")
    for selector in (*SHOWN[job], ".lanes"):
        expect(page.locator(selector).first).to_be_visible()
    assert page.locator("details:not([open])").count() == 0


@each_job
def test_markup_stays_text_in_the_terminal_in_markdown_and_in_mermaid(world, job, tmp_path):
    result = world[1][job]
    console = terminal.new_console()
    console.file, console.width = io.StringIO(), 400
    terminal.show(blocks_of(result), console)
    assert "[red]x[/red]" in console.file.getvalue()
    formats.write(result, tmp_path / "report.md")
    text = (tmp_path / "report.md").read_text()
    assert "onerror" in text and "<img" not in text and "<script" not in text
    assert job != "integrate" or "```mermaid" in text


def test_a_cell_that_starts_like_a_formula_stays_text(world, tmp_path):
    formats.write(world[1]["verify"], tmp_path / "evidence.csv")
    rows = list(csv.reader(io.StringIO((tmp_path / "evidence.csv").read_text("utf-8-sig"))))
    assert sum(cell.startswith(f"'{FORMULA}") for row in rows for cell in row) == 3
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_an_assistant_starts_and_reads_discover_and_synthesize(world):
    server = world[0]

    async def talk():
        async with mcp.Client(create_server(server.client, remote=False)) as session:

            async def finished(tool, **arguments):
                own = {"task_id": (await call(session, tool, **arguments))["task_id"]}
                assert (await call(session, "get_status", wait=60, **own))["status"] == "completed"
                return own

            own = await finished("discover", question="What lowers blood pressure?", files=SOURCES)
            best = (await call(session, "get_hypotheses", **own))["hypotheses"][0]
            whole = await call(session, "get_hypothesis", hypothesis_id=best["id"], **own)
            assert whole["scores"]["composite"] == best["composite"]
            assert (await call(session, "get_programme", part="coverage", **own))["coverage"]

            own = await finished("synthesize", **JOBS["synthesize"])
            (principle,) = (await call(session, "get_principles", **own))["principles"]
            assert "10 mg" in principle["claim"]
            assert (await call(session, "get_tensions", **own))["tensions"][0][
                "method"
            ] == "authority"
            assert (await call(session, "get_theses", principle_id="S_01", **own))["total"] == 2

    server.do(talk())
