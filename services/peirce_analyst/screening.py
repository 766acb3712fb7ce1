"""Chooses the sources that reach the judge."""

from collections.abc import Iterable, Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document
from peirce_contracts.event import Event
from peirce_contracts.events.runs import failure
from peirce_contracts.events.sources import SourceRead
from peirce_contracts.events.verify import SourcesScreened
from peirce_contracts.settings.verify import ScreenSettings
from peirce_models.retrieval import Hit, Retrieve, Retrieved
from peirce_runtime.service import Stage, Task, in_jobs
from peirce_runtime.state import State
from peirce_views.screening import candidates


def after_new_sources(state: State) -> Iterable[tuple[str, int]]:
    latest = state.last(SourceRead)
    return [("run", latest.seq)] if latest else []


def rank(state: State, task: Task) -> Retrieve | None:
    sources, rules = candidates(state), state.settings(ScreenSettings)
    if len(sources) <= min(rules.judge_at_least, rules.judge_at_most):
        return None
    documents = [source.document for source in sources.values()]
    return ranking_request(documents, [state.brief.hypothesis or ""], rules)


def ranking_request(
    documents: Sequence[Document], hypotheses: Sequence[str], rules: ScreenSettings
) -> Retrieve:
    if len(documents) <= rules.small_library:
        return Retrieve.among(documents, hypotheses, len(documents))
    shortlist = max(rules.shortlist, rules.judge_at_least)
    return Retrieve.among(documents, hypotheses, shortlist, rules.min_relevance_large)


def likely(ranking: Sequence[Hit], sources: int, rules: ScreenSettings) -> list[Hit]:
    """The best few whatever their score, and after them every source that is similar enough."""
    floor = rules.min_relevance if sources <= rules.small_library else rules.min_relevance_large
    best, rest = ranking[: rules.judge_at_least], ranking[rules.judge_at_least :]
    return [*best, *(hit for hit in rest if hit.similarity >= floor)]


def record(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if reply.failure:
        cause = f"The sources could not be screened: {reply.failure.message}. Start the job again."
        return [failure(reply.failure.code, cause)]
    if reply.value is None:
        return [SourcesScreened()]
    rules = state.settings(ScreenSettings)
    hits = likely(reply.read(Retrieved).rankings[0], len(candidates(state)), rules)
    kept = {hit.id: hit.similarity for hit in hits[: rules.judge_at_most]}
    return [SourcesScreened(kept=kept, over_limit=len(hits) - len(kept))]


SCREEN = Stage(
    name="screen",
    after=in_jobs(verify=("library",)),
    due=after_new_sources,
    request=rank,
    decide=record,
)
