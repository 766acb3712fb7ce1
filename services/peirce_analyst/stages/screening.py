"""Chooses the sources that reach the judge."""

from collections.abc import Iterable, Sequence
from itertools import islice

from peirce_contracts.calls import Reply
from peirce_contracts.documents import Document
from peirce_contracts.event import Event
from peirce_contracts.events.runs import RunResumed, failure
from peirce_contracts.events.sources import SourceRead
from peirce_contracts.events.verify import SourcesScreened
from peirce_contracts.settings.verify import ScreenSettings
from peirce_models.retrieval import Hit, Retrieve, Retrieved
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_text.language import is_english
from peirce_views.verify.screening import candidates

_OPENING = 600


def after_new_sources(state: State) -> Iterable[tuple[str, int]]:
    """One task after new sources or a resume: a failed screening must not pass for an empty one."""
    read, resumed = state.last(SourceRead), state.last(RunResumed)
    return [("run", max(read.seq, resumed.seq if resumed else 0))] if read else []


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
    """The best few whatever their score, and after them every source that is near enough.

    The bar is higher in a large library, where chance matches abound.
    """

    def relevant(hit: Hit) -> bool:
        if sources > rules.small_library:
            return hit.similarity >= rules.min_relevance_large
        return hit.similarity >= rules.min_relevance or hit.lexical >= rules.min_word_match

    best, rest = ranking[: rules.judge_at_least], ranking[rules.judge_at_least :]
    return [*best, *filter(relevant, rest)]


def record(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if reply.failure:
        cause = f"The sources could not be screened: {reply.failure.message}."
        return [failure(reply.failure.code, cause)]
    if reply.value is None:
        return [SourcesScreened()]
    sources, rules = candidates(state), state.settings(ScreenSettings)
    hits = likely(reply.read(Retrieved).rankings[0], len(sources), rules)
    wanted: dict[str, float | None] = {hit.id: hit.similarity for hit in hits}
    # A low rank says nothing about another language. The judge reads such a source, or flags it.
    for key in sorted(sources.keys() - wanted.keys()):
        if not is_english(sources[key].document.text[:_OPENING]):
            wanted[key] = None
    kept = dict(islice(wanted.items(), rules.judge_at_most))
    return [SourcesScreened(kept=kept, over_limit=len(wanted) - len(kept))]


SCREEN = Stage(name="screen", due=after_new_sources, request=rank, decide=record)
