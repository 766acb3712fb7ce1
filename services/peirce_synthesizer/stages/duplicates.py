"""Merges hypotheses that say the same thing, and fails a run that has none."""

import re
from collections.abc import Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.discover import HypothesesMerged, Merger
from peirce_contracts.events.runs import RunCompleted, RunFailed, failure
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_contracts.settings.integration import IntegrationSettings
from peirce_models.local.requests import Embed, Vectors
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_text.direction import direction_of
from peirce_text.negation import DENIAL
from peirce_text.terms import terms
from peirce_text.words import words
from peirce_views.discover.hypotheses import first_drafts, writing
from peirce_views.discover.work import cause
from peirce_views.library import library


def compare(state: State, task: Task) -> Request | None:
    drafts = first_drafts(state)
    if len(drafts) < 2 or state.settings(IntegrationSettings).similarity == "lexical":
        return None
    sources = sorted({source for draft in drafts for source in draft.source_ids})
    return Embed(texts=tuple(draft.gist for draft in drafts), sources=tuple(sources))


def merge(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    drafts = first_drafts(state)
    if not drafts and not state.all(RunCompleted):
        return [_nothing_written(state)]
    vectors = None if reply.value is None else reply.read(Vectors).array().astype(float)
    texts, least = [draft.gist for draft in drafts], state.settings(DiscoverSettings).merge_at
    kept: list[int] = []
    mergers = []
    for place, draft in enumerate(drafts):
        alike = {
            other: similarity(
                texts[place],
                texts[other],
                0.0 if vectors is None else float(vectors[place] @ vectors[other]),
            )
            for other in kept
        }
        twin = max(alike, key=alike.__getitem__, default=None)
        if twin is None or alike[twin] < least or draft.origin == "user":
            kept.append(place)
        else:
            mergers.append(Merger(kept=drafts[twin].id, merged=draft.id, similarity=alike[twin]))
    merged, earlier = HypothesesMerged(mergers=tuple(mergers)), state.last(HypothesesMerged)
    return [] if merged.mergers == (earlier.event.mergers if earlier else ()) else [merged]


def similarity(one: str, other: str, cosine: float) -> float:
    """0 for claims that differ in a negation, a direction or a number, however close otherwise."""
    if _signs(one) != _signs(other):
        return 0.0
    first, second = set(terms(one)), set(terms(other))
    return round(max(cosine, len(first & second) / (len(first | second) or 1)), 3)


def _signs(text: str) -> tuple[list[int], set[str]]:
    """Its directions and denials in order, and its numbers: embeddings barely tell those apart."""
    said = words(DENIAL.sub(" not ", text))
    signs = [direction_of(word) for word in said if direction_of(word) or word == "not"]
    return signs, set(re.findall(r"\d+(?:\.\d+)?", text))


def _nothing_written(state: State) -> RunFailed:
    failed = next((one.failed for _, one in writing(state) if one.failed), None)
    if failed:
        # The run's failure can't be erased with a source, and a server's message may quote one.
        why = failed.event.code.replace("_", " ") if failed.event.source_ids else cause(failed)
        return failure(failed.event.code, f"No hypothesis could be written: {why}.")
    problem = (
        "No source has a finding in English to quote"
        if library(state).usable
        else "There is no usable source"
    )
    return failure(
        "no_usable_source",
        f"{problem}, and the local engine only quotes. Give it sources with abstracts, search for "
        "some with --search, or choose a language model with --model.",
    )


MERGE = Stage(name="merge", request=compare, decide=merge, rule=2)
