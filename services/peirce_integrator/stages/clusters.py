"""The stage that measures similarity and draws the clusters."""

from collections.abc import Iterable, Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.integration import DependenciesMapped, HypothesesClustered
from peirce_contracts.settings.integration import IntegrationSettings
from peirce_integrator.stages import common
from peirce_integrator.stages.neighbours import embedding, vectors_in
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_views.integrate.result import current, eligible


def due(state: State) -> Iterable[tuple[str, int]]:
    return [("run", state.revision)] if len(eligible(state).hypotheses) > 1 else []


def request(state: State, task: Task) -> Request | None:
    hypotheses = eligible(state).hypotheses
    return embedding(
        state, [*(h.mechanism for h in hypotheses), *(h.prediction for h in hypotheses)]
    )


def decide(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    from peirce_integrator.rules.clustering import programme
    from peirce_integrator.rules.ordering import unclustered
    from peirce_integrator.rules.similarity import likeness

    hypotheses = eligible(state).hypotheses
    mapped = (event.content for event in current(state, DependenciesMapped) if event.content)
    dependencies = [edge for content in mapped for edge in content.dependencies]
    if reply.failure:
        content = unclustered(hypotheses, dependencies)
    else:
        threshold = state.settings(IntegrationSettings).cohesion_threshold
        alike = likeness(hypotheses, vectors_in(reply))
        content = programme(hypotheses, dependencies, alike, threshold)
    clustered = HypothesesClustered(
        source_ids=common.sources(state), clusters=len(content.clusters), content=content
    )
    failures = (
        common.failed(state, task, "CLUSTERING_FAILED", reply.failure) if reply.failure else []
    )
    return [clustered, *failures]


CLUSTERS = Stage(name="clusters", due=due, request=request, decide=decide, rule=2)
