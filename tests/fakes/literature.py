"""The five search engines and Crossref on one loopback port, speaking their own protocols."""

import json
import threading
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

SERVICES = ("openalex", "europepmc", "pubmed", "arxiv", "semanticscholar", "crossref")


@dataclass
class Paper:
    """`update` is "retraction" or "correction"; only the registries in `known_to` tell of it."""

    title: str
    abstract: str = ""
    number: int = 1
    body: str | None = None
    update: str | None = None
    known_to: tuple[str, ...] = ("crossref", "openalex")

    @property
    def doi(self):
        return f"10.5555/paper.{self.number}"


@dataclass
class Answer:
    body: bytes | str | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


@dataclass
class Call:
    service: str
    path: str
    params: dict
    headers: dict
    address: str
    at: float


class FakeLiterature:
    """Every query finds all of `papers`. `next` scripts single answers, and `always` all."""

    def __init__(self, papers=()):
        self.papers = list(papers)
        self.calls = []
        self.always = {}
        self._scripted = defaultdict(deque)
        self._closing = threading.Event()

    def __enter__(self):
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                form = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
                answer = fake._answer(self.path, form, dict(self.headers))
                if fake._closing.wait(answer.delay):
                    return
                body = json.dumps(answer.body) if isinstance(answer.body, dict) else answer.body
                body = body.encode() if isinstance(body, str) else body
                self.send_response(answer.status)
                for name, value in {"Content-Length": len(body), **answer.headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            do_POST = do_GET

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def env(self):
        base = f"http://127.0.0.1:{self._server.server_port}"
        return {f"PEIRCE_{name.upper()}_URL": f"{base}/{name}" for name in SERVICES}

    def install(self, monkeypatch, paced=False):
        """Point this process at the fake. Unless `paced`, the clients don't wait between calls."""
        from peirce_sources.search import session

        for name, value in self.env.items():
            monkeypatch.setenv(name, value)
        for name in ("NCBI_API_KEY", "OPENALEX_API_KEY", "SEMANTIC_SCHOLAR_API_KEY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setattr(session, "_paces", {})
        monkeypatch.setattr("peirce_runtime.retry.BACKOFF", 0.001)
        if not paced:
            monkeypatch.setattr(session.Endpoint, "pace", 0.0)
        return self

    def next(self, service, *answers):
        """Each is an Answer, a body, or None for the usual answer."""
        self._scripted[service].extend(answers)

    def calls_to(self, service):
        return [call for call in self.calls if call.service == service]

    def _answer(self, address, form, headers):
        parts = urlsplit(address)
        _, service, path = parts.path.split("/", 2)
        params = dict(parse_qsl(f"{parts.query}&{form}"))
        headers = {name.lower(): value for name, value in headers.items()}
        self.calls.append(Call(service, path, params, headers, address, time.monotonic()))
        scripted = self._scripted[service]
        answer = scripted.popleft() if scripted else self.always.get(service)
        if answer is None:
            answer = getattr(self, f"_{service}")(unquote(path), params)
        return answer if isinstance(answer, Answer) else Answer(answer)

    def _page(self, start, size):
        """The papers of one page, and where the next starts."""
        start = 0 if start == "*" else int(start)
        end = start + int(size)
        return self.papers[start:end], end if end < len(self.papers) else None

    def _openalex(self, path, params):
        if "filter" in params:
            dois = params["filter"].removeprefix("doi:").split("|")
            papers, following = [paper for paper in self.papers if paper.doi in dois], None
        elif {"*", "?"} & set(params["search"]):
            return Answer({"error": "Invalid query parameters error."}, 400)
        else:
            papers, following = self._page(params["cursor"], params["per_page"])
        meta = {"count": len(self.papers), "next_cursor": following and str(following)}
        return {"meta": meta, "results": [_work(paper) for paper in papers]}

    def _europepmc(self, path, params):
        if path.endswith("fullTextXML"):
            paper = next(p for p in self.papers if path.startswith(f"PMC{p.number}/"))
            return (
                f"<article><front><article-meta><title-group><article-title>{escape(paper.title)}"
                f"</article-title></title-group><abstract><p>{escape(paper.abstract)}</p></abstract>"
                f"</article-meta></front><body><sec><title>Results</title><p>{escape(paper.body)}"
                "</p></sec></body></article>"
            )
        papers, following = self._page(params["cursorMark"], params["pageSize"])
        hits = [
            {"id": str(p.number), "source": "MED", "pmid": str(p.number), "doi": p.doi}
            | {"title": p.title, "abstractText": p.abstract, "pubYear": "2020"}
            | ({"isOpenAccess": "Y", "pmcid": f"PMC{p.number}"} if p.body else {})
            for p in papers
        ]
        reply = {"version": "6.9", "hitCount": len(self.papers), "resultList": {"result": hits}}
        return reply | ({"nextCursorMark": str(following)} if following else {})

    def _pubmed(self, path, params):
        if path == "esearch.fcgi":
            papers, _ = self._page(params["retstart"], params["retmax"])
            ids = [str(paper.number) for paper in papers]
            return {"esearchresult": {"count": str(len(self.papers)), "idlist": ids}}
        articles = "".join(
            f"<PubmedArticle><MedlineCitation><PMID>{p.number}</PMID><Article><ArticleTitle>"
            f'{escape(p.title)}</ArticleTitle><ELocationID EIdType="doi">{p.doi}</ELocationID>'
            f"<Abstract><AbstractText>{escape(p.abstract)}</AbstractText></Abstract></Article>"
            "</MedlineCitation></PubmedArticle>"
            for p in self.papers
            if str(p.number) in params["id"].split(",")
        )
        return f"<PubmedArticleSet>{articles}</PubmedArticleSet>"

    def _arxiv(self, path, params):
        papers, _ = self._page(params["start"], params["max_results"])
        return atom(papers, len(self.papers))

    def _semanticscholar(self, path, params):
        papers, following = self._page(params["offset"], params["limit"])
        data = [
            {"paperId": f"s{p.number}", "title": p.title, "abstract": p.abstract or None}
            | {"externalIds": {"DOI": p.doi}}
            for p in papers
        ]
        reply = {"total": len(self.papers), "offset": int(params["offset"])}
        return reply | ({"data": data} if data else {}) | ({"next": following} if following else {})

    def _crossref(self, path, params):
        works = {
            p.doi: {"DOI": p.doi}
            | (
                {"updated-by": [{"type": p.update}]}
                if p.update and "crossref" in p.known_to
                else {}
            )
            for p in self.papers
        }
        if path == "works":
            dois = [term.removeprefix("doi:") for term in params["filter"].split(",")]
            return {"message": {"items": [works[doi] for doi in dois if doi in works]}}
        work = works.get(path.removeprefix("works/"))
        return {"message": work} if work else Answer("Resource not found.", 404)


def _work(paper):
    index = defaultdict(list)
    for place, word in enumerate(paper.abstract.split()):
        index[word].append(place)
    return {
        "id": f"https://openalex.org/W{paper.number}",
        "doi": f"https://doi.org/{paper.doi}",
        "title": paper.title,
        "abstract_inverted_index": index or None,
        "is_retracted": paper.update == "retraction" and "openalex" in paper.known_to,
    }


def atom(papers, total):
    entries = "".join(
        f"<entry><id>http://arxiv.org/abs/2001.{p.number:05}v2</id><title>{escape(p.title)}</title>"
        f"<summary>{escape(p.abstract)}</summary><arxiv:doi>{p.doi}</arxiv:doi></entry>"
        for p in papers
    )
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom" '
        'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">'
        f"<opensearch:totalResults>{total}</opensearch:totalResults>{entries}</feed>"
    )
