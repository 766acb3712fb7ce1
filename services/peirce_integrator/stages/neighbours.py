"""Finds the hypotheses nearest to each other one and to each requirement.

A model is shown only those, so its calls grow with the hypotheses and not with their pairs.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.integration import HypothesesCompared, Nearness
from peirce_contracts.settings.integration import IntegrationSettings
from peirce_integrator.stages import common
from peirce_models.local.requests import Embed, Vectors
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_text.terms import keywords
from peirce_views.integrate.result import current, eligible, requirements

if TYPE_CHECKING:
    from peirce_integrator.rules.similarity import Matrix


class EmbedIfPossible(Embed):
    """In `discover`, a missing model costs the integration and not the ranked hypotheses."""

    essential = False


def embedding(state: State, texts: Iterable[str]) -> Request | None:
    if state.settings(IntegrationSettings).similarity == "lexical":
        return None
    kind = Embed if state.job == "integrate" else EmbedIfPossible
    return kind(texts=tuple(text or "-" for text in texts), sources=common.sources(state))


def vectors_in(reply: Reply) -> "Matrix | None":
    return None if reply.value is None else reply.read(Vectors).array().astype("float64")


def nearness(state: State) -> Nearness | None:
    """What the comparison found, or None if it failed."""
    return next((event.content for event in current(state, HypothesesCompared)), None)


def due(state: State) -> Iterable[tuple[str, int]]:
    return [("run", state.revision)] if eligible(state).hypotheses else []


def request(state: State, task: Task) -> Request | None:
    wanted = requirements(state)
    measured = common.model_of(state, "coverage") is None
    crowded = len(eligible(state).hypotheses) > _room(state)
    if _finds_neighbours(state) or (wanted and (measured or crowded)):
        return embedding(state, _texts(state))
    return None


def decide(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    import numpy as np

    from peirce_integrator.rules.similarity import cosine, overlap

    if reply.failure:
        return common.failed(state, task, "CLUSTERING_FAILED", reply.failure)
    texts, vectors, room = _texts(state), vectors_in(reply), _room(state)
    count = len(eligible(state).hypotheses)

    def best(scores: "Matrix") -> list[int]:
        return [int(place) for place in np.argsort(-scores, kind="stable")[:room]]

    neighbours = []
    if _finds_neighbours(state):
        alike = overlap(texts[:count], None if vectors is None else vectors[:count])
        np.fill_diagonal(alike, -1)
        neighbours = [tuple(sorted(best(row))) for row in alike]
    words = [keywords(text) for text in texts]
    matches = []
    for place in range(count, len(texts)):
        scores = np.array([len(words[place] & w) / (len(words[place]) or 1) for w in words[:count]])
        if vectors is not None:
            scores = np.maximum(scores, cosine(vectors[[place]], vectors[:count])[0])
        matches.append(tuple((near, round(float(scores[near]), 4)) for near in best(scores)))
    content = Nearness(neighbours=tuple(neighbours), matches=tuple(matches))
    return [HypothesesCompared(source_ids=common.sources(state), content=content)]


def _texts(state: State) -> list[str]:
    hypotheses = (hypothesis.wording for hypothesis in eligible(state).hypotheses)
    return [*hypotheses, *(requirement.description for requirement in requirements(state))]


def _room(state: State) -> int:
    return state.settings(IntegrationSettings).integration_neighbours


def _finds_neighbours(state: State) -> bool:
    given = eligible(state)
    asks = given.dependencies is None and common.model_of(state, "dependencies") is not None
    return asks and len(given.hypotheses) > _room(state) + 1


COMPARE = Stage(name="compare", due=due, request=request, decide=decide, rule=2)
