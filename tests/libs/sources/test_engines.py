"""Each search client, against a fake that speaks its engine's protocol."""

import logging
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from peirce_contracts.settings.base import ENGINES
from peirce_sources.search import queries
from peirce_sources.search.engine import search
from peirce_sources.search.standing import look_up
from tests.fakes.literature import Answer, FakeLiterature, Paper, atom

PAPERS = [Paper(f"Tea trial {n}", f"Tea helped {n} people.", n) for n in range(1, 131)]
ERROR_BODIES = [
    ("openalex", {"error": "Invalid query"}),
    ("europepmc", {"version": "6.9"}),
    ("europepmc", {"errCode": 404, "errMsg": "Invalid cursor"}),
    ("pubmed", {"esearchresult": {"ERROR": "Search Backend failed"}}),
    ("pubmed", '{"esearchresult": {"ERROR": "cut\noff'),
    ("semanticscholar", {"error": "Internal error"}),
    *((engine, "<html>Back soon</html>") for engine in ENGINES),
]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("held", "wanted"), [(130, 120), (110, 500), (0, 20)])
async def test_pages_are_followed_until_there_are_enough_or_no_more(
    literature, engine, held, wanted
):
    literature.papers = PAPERS[:held]
    hits, problem = await search(engine, "tea", wanted)
    assert (problem, hits.total) == (None, held)
    expected = [(paper.title, paper.abstract, paper.doi) for paper in PAPERS[: min(held, wanted)]]
    assert [(d.title, d.abstract, d.doi) for d in hits.documents] == expected


@pytest.mark.parametrize(
    ("engine", "files", "wanted", "count"),
    [
        ("openalex", ["search_title_2.json"], 20, 2),
        ("europepmc", ["search_core.json", "search_lite_last_page.json"], 50, 30),
        ("europepmc", ["search_empty.json"], 20, 0),
        ("pubmed", ["esearch.json", "efetch_two_articles.xml"], 20, 2),
        ("pubmed", ["esearch_empty.xml"], 20, 0),
        ("arxiv", ["search_page1.xml", "search_page2.xml"], 20, 20),
        ("arxiv", ["old_style_id.xml"], 20, 1),
        ("arxiv", ["empty.xml"], 20, 0),
        ("semanticscholar", ["search_page1.json"], 20, 20),
        ("semanticscholar", ["search_empty.json"], 20, 0),
    ],
)
async def test_recorded_replies_are_read(literature, shared, engine, files, wanted, count):
    literature.next(engine, *((shared / "data/responses" / engine / f).read_bytes() for f in files))
    hits, problem = await search(engine, "tea", wanted)
    assert (problem, len(hits.documents), len(literature.calls)) == (None, count, len(files))
    assert all(document.title for document in hits.documents)
    assert engine != "arxiv" or all(document.arxiv_id for document in hits.documents)


async def test_recorded_errors_and_corrections_are_read(literature, shared):
    def recorded(name, status=200):
        return Answer((shared / "data/responses" / name).read_bytes(), status)

    literature.next("arxiv", recorded("arxiv/bad_id_400.xml", 400))
    hits, problem = await search("arxiv", "tea", 5)
    assert not hits.documents and "incorrect id format" in str(problem)
    literature.next("openalex", recorded("openalex/not_found_404.html", 404))
    assert (await search("openalex", "tea", 5))[1].code == "not_found"
    literature.next(
        "crossref",
        recorded("crossref/work_updated_by_correction.json"),
        recorded("crossref/not_found_404.txt", 404),
    )
    found = await look_up(["10.1371/journal.pone.0033693", "10.1371/unknown"])
    assert (found.standings, found.problems) == ({"10.1371/journal.pone.0033693": "corrected"}, ())


async def test_open_access_papers_are_read_in_full_where_that_works(literature):
    literature.papers = [Paper("Tea", "It helps.", n, body="Risk fell.") for n in (1, 2, 3)]
    literature.next("europepmc", None, None, Answer(status=500))
    hits, problem = await search("europepmc", "tea", 5, full_texts=2)
    assert [(d.extent, bool(d.warnings), d.pmid) for d in hits.documents] == [
        ("full", False, "1"),
        ("abstract", True, "2"),
        ("abstract", False, "3"),
    ]
    assert problem is None


@pytest.mark.parametrize(("engine", "body"), ERROR_BODIES)
async def test_an_error_sent_as_200_is_a_failure_and_never_no_results(literature, engine, body):
    literature.always[engine] = body
    _, problem = await search(engine, "tea", 5)
    assert (problem.code, len(literature.calls)) == ("bad_reply", 3)


@pytest.mark.parametrize("engine", ENGINES)
async def test_a_passing_fault_is_retried(literature, engine):
    literature.papers = PAPERS[:2]
    literature.next(engine, Answer(status=503), Answer(status=429, headers={"Retry-After": "0"}))
    hits, problem = await search(engine, "tea", 5)
    assert (len(hits.documents), problem) == (2, None)


@pytest.mark.parametrize("engine", ENGINES)
async def test_a_wait_of_hours_is_not_sat_out_and_the_engine_is_left_alone(literature, engine):
    literature.always[engine] = Answer(status=429, headers={"Retry-After": "54000"})
    for _ in range(2):
        _, problem = await search(engine, "tea", 5)
        assert "15 hours" in str(problem)
    assert len(literature.calls) == 1


@pytest.mark.parametrize("engine", ENGINES)
async def test_an_engine_that_never_answers_times_out(literature, monkeypatch, engine):
    monkeypatch.setenv("PEIRCE_SEARCH_TIMEOUT", "0.05")
    literature.always[engine] = Answer(delay=60)
    assert (await search(engine, "tea", 5))[1].code == "timeout"


async def test_a_spurious_empty_page_is_asked_for_again(literature):
    literature.papers = PAPERS
    literature.next("arxiv", None, atom([], 130))
    hits, problem = await search("arxiv", "tea", 200)
    assert (len(hits.documents), problem) == (130, None)


async def test_pages_before_a_failure_are_kept(literature):
    literature.papers = PAPERS
    literature.next("openalex", None, Answer(status=400))
    hits, problem = await search("openalex", "tea", 200)
    assert (len(hits.documents), problem.code) == (100, "refused")


async def test_requests_keep_to_the_engines_pace(monkeypatch):
    with FakeLiterature(PAPERS[:1]) as fake:
        fake.install(monkeypatch, paced=True)
        began = time.monotonic()
        await search("pubmed", "tea", 5)
    assert fake.calls[1].at - began >= 1 / 3


@pytest.mark.parametrize(
    ("engine", "variable"),
    [
        ("openalex", "OPENALEX_API_KEY"),
        ("pubmed", "NCBI_API_KEY"),
        ("semanticscholar", "SEMANTIC_SCHOLAR_API_KEY"),
    ],
)
async def test_a_key_is_sent_but_never_shown(literature, monkeypatch, caplog, engine, variable):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv(variable, "made-up-key")
    literature.next(engine, Answer("bad key made-up-key", 400), Answer(status=401))
    problems = [str((await search(engine, "tea", 5))[1]) for _ in range(2)]
    call = literature.calls[0]
    assert "made-up-key" in f"{call.headers}{call.params}"
    assert "made-up-key" not in f"{call.address}{problems}{caplog.text}"
    assert variable in problems[1]


@pytest.mark.parametrize("others", [0, 10])
async def test_either_registry_can_retract_a_paper(literature, others):
    literature.papers = [
        Paper("A", number=201, update="retraction", known_to=("crossref",)),
        Paper("B", number=202, update="retraction", known_to=("openalex",)),
        Paper("C", number=203, update="correction"),
        Paper("D", number=204),
        *PAPERS[:others],
    ]
    dois = [paper.doi for paper in literature.papers]
    found = (await look_up([*dois, "10.5555/unknown"])).standings
    assert [found[doi] for doi in dois[:4]] == ["retracted", "retracted", "corrected", "clear"]
    assert "10.5555/unknown" not in found


async def test_a_failed_look_up_leaves_a_paper_unchecked(literature):
    literature.papers = [Paper("A", number=1), Paper("B", number=2, update="retraction")]
    literature.always["crossref"] = Answer(status=500)
    found = await look_up([paper.doi for paper in literature.papers])
    assert found.standings == {"10.5555/paper.2": "retracted"}
    assert found.problems == ("Crossref failed with HTTP 500",)


@pytest.mark.parametrize(
    ("statement", "against"),
    [
        ("Vitamin D reduces fractures", ['"no effect"', "increased"]),
        ("Vitamin D does not reduce fractures", ["reduced", "significant"]),
        ("How does vitamin D affect fractures?", ["limitations", '"no effect"']),
    ],
)
def test_each_query_has_a_twin_that_looks_for_refutation(statement, against):
    pairs = queries.planned(statement, 2)
    assert all(word in refuting for word, (_, refuting) in zip(against, pairs, strict=True))
    assert all('"vitamin d" fractures' in query.lower() for pair in pairs for query in pair)


@given(st.text() | st.text('ab "*?:[]()|&ORNTAD'))
def test_no_text_reaches_an_engine_as_syntax(text):
    for query in [queries.render(queries.parse(text)), *sum(queries.planned(text, 3), ())]:
        assert not set(query) & set("*?:[]|&\\\n")
        assert query.count('"') % 2 == 0 and query.count("(") == query.count(")")
