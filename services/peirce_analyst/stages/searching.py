"""Plans queries for and against, asks the engines, and checks the papers for retraction."""

from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from peirce_contracts.calls import Reply
from peirce_contracts.documents import Standing
from peirce_contracts.event import Event
from peirce_contracts.events.runs import Note, warning
from peirce_contracts.events.search import (
    QueryText,
    SearchesQueued,
    SearchFinished,
    SearchPlanned,
    StandingsChecked,
)
from peirce_contracts.events.sources import SourceRead
from peirce_contracts.settings.base import RunSettings
from peirce_models.ask import Prompt, evidence
from peirce_models.engines import language_model
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State, derived
from peirce_sources.requests import CheckStanding, SearchLiterature
from peirce_sources.search import queries
from peirce_sources.search.results import Hits, Standings
from peirce_views.library import library

START = 1
DOIS_A_CHECK = 50
AIMS = {
    "verify": "The researcher wants to know whether this hypothesis holds.",
    "discover": "The researcher wants new answers to this question. Let some supporting queries "
    "look for the same kind of problem, solved in other fields.",
    "synthesize": "The researcher wants the principles of this topic, and where sources disagree.",
}


class QueryPlan(BaseModel):
    """Keyword queries for scholarly search engines."""

    supporting: list[str] = Field(description="Queries for work that bears the subject out.")
    refuting: list[str] = Field(description="Queries for work that tells against it.")


PLAN = Prompt("peirce_analyst", "queries", QueryPlan, max_tokens=2000)


def subject(state: State) -> str:
    return state.brief.hypothesis or state.brief.question or state.brief.topic or ""


def requests_to_search(state: State) -> Iterable[tuple[str, int]]:
    """One at a time, so that the order of the searches never depends on timing."""
    seqs = [START] if state.settings(RunSettings).search else []
    for seq in seqs + [fact.seq for fact in state.all(SearchesQueued)]:
        yield str(seq), seq
        if not state.settled(Task("queries", str(seq), seq).key):
            return


def ask_for_queries(state: State, task: Task) -> Request | None:
    """The first pair is always made by rule, so that a model can't steer the whole search."""
    model = language_model(state, task.kind)
    count = state.settings(RunSettings).search_queries // 2 - 1
    if task.since != START or not count or model is None:
        return None
    about = evidence(subject(state), tag="subject")
    return PLAN.ask(model=model, aim=AIMS.get(state.job, ""), subject=about, count=count)


def plan_searches(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    settings, events = state.settings(RunSettings), list[Event]()
    if task.since == START:
        engines: Sequence[str] = settings.engines
        count = settings.search_queries // 2
        ruled = queries.planned(subject(state), count)
        pairs = list(dict.fromkeys([*ruled[:1], *_written(reply), *ruled[1:]]))[:count]
        if reply.failure:
            text = f"The model planned no queries ({reply.failure.message}), so rules made them."
            events.append(warning("queries_by_rule", text))
        if not pairs:
            events.append(
                warning("no_queries", "No search was made: there is no word to look for.")
            )
    else:
        queued = state.at(task.since, SearchesQueued)
        engines, texts = queued.engines, queued.content.queries if queued.content else ()
        pairs = [(_tidy(text), queries.refuting(text, subject(state))) for text in texts]
    for supporting, refuting in pairs:
        for engine in engines:
            events += [
                SearchPlanned(engine=engine, side="for", content=QueryText(query_text=supporting)),
                SearchPlanned(
                    engine=engine, side="against", content=QueryText(query_text=refuting)
                ),
            ]
    return events


def _tidy(query: str) -> str:
    return queries.render(queries.parse(query))


def _written(reply: Reply) -> list[tuple[str, str]]:
    if reply.failure or reply.value is None:
        return []
    plan = reply.read(QueryPlan)
    supporting, refuting = (filter(None, map(_tidy, s)) for s in (plan.supporting, plan.refuting))
    return list(zip(supporting, refuting, strict=False))


def planned_searches(state: State) -> Iterable[tuple[str, int]]:
    return ((str(fact.seq), fact.seq) for fact in state.all(SearchPlanned))


def ask_engine(state: State, task: Task) -> Request | None:
    plan, settings = state.at(task.since, SearchPlanned), state.settings(RunSettings)
    if plan.content is None:
        return None
    return SearchLiterature(
        engine=plan.engine,
        query_text=plan.content.query_text,
        results=settings.search_results,
        full_texts=0 if plan.hypothesis_id else settings.search_full_texts,
        sources=plan.source_ids,
    )


def record_hits(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    """What arrived before a failure is kept."""
    hits, failure = Hits.model_validate(reply.value or {}), reply.failure
    read = [
        SourceRead(source_id=document.id, origin=task.since, index=index, content=document)
        for index, document in enumerate(hits.documents)
    ]
    finished = SearchFinished(
        search=task.since,
        found=len(read),
        total=hits.total,
        failure=failure.code if failure else None,
        source_ids=state.at(task.since, SearchPlanned).source_ids,
        content=Note(text=failure.message) if failure else None,
    )
    return [*read, finished]


@derived(SourceRead)
def _unchecked(state: State) -> list[tuple[str, str]]:
    """The id and DOI of each paper that no earlier revision checked. Fixed within a revision."""
    earlier = (f.event for f in state.all(StandingsChecked) if f.seq < state.revision)
    checked, sources = {key for event in earlier for key in event.standings}, library(state)
    return [
        (key, source.document.doi)
        for key, source in sources.distinct.items()
        if source.document.doi and checked.isdisjoint(sources.copies[key])
    ]


def batches(state: State) -> Iterable[tuple[str, int]]:
    count, most = len(_unchecked(state)), state.settings(RunSettings).search_checks
    yield from ((str(n), state.revision) for n in range(0, min(count, most), DOIS_A_CHECK))
    if count > most:
        yield "rest", state.revision


def _batch(state: State, task: Task) -> list[tuple[str, str]]:
    most = state.settings(RunSettings).search_checks
    if task.subject == "rest":
        return _unchecked(state)[most:]
    return _unchecked(state)[int(task.subject) : min(int(task.subject) + DOIS_A_CHECK, most)]


def ask_registries(state: State, task: Task) -> Request | None:
    if task.subject == "rest":
        return None
    keys, dois = zip(*_batch(state, task), strict=True)
    return CheckStanding(dois=dois, sources=keys)


def record_standings(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    batch = _batch(state, task)
    found: dict[str, Standing] = {}
    if task.subject == "rest":
        problem = f"{len(batch):,} are past the setting `search_checks`"
    elif reply.failure:
        problem = reply.failure.message
    else:
        answer = reply.read(Standings)
        found, problem = answer.standings, "; ".join(answer.problems)
    note = Note(text=problem) if problem else None
    standings = {key: found.get(doi, "unchecked") for key, doi in batch}
    keys = list(standings)
    # In parts, to keep each event small enough for the bus.
    parts = ({key: standings[key] for key in keys[n : n + 2000]} for n in range(0, len(keys), 2000))
    return [StandingsChecked(standings=part, content=note) for part in parts]


QUERIES = Stage(
    name="queries", due=requests_to_search, request=ask_for_queries, decide=plan_searches
)
SEARCH = Stage(name="search", due=planned_searches, request=ask_engine, decide=record_hits)
RETRACTIONS = Stage(
    name="retractions", due=batches, request=ask_registries, decide=record_standings
)
