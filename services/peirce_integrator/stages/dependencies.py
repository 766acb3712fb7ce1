"""What each hypothesis needs from the others, unless the user has said."""

from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.integration import Dependencies, DependenciesMapped
from peirce_contracts.results.integration import Candidate, Dependency, DependencyType, Strength
from peirce_integrator.rules.dependencies import stated_dependencies
from peirce_integrator.stages import common
from peirce_integrator.stages.neighbours import nearness
from peirce_models.ask import Prompt, evidence
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_views.integrate.result import eligible

WHOLE = "run"


class Prerequisite(BaseModel):
    hypothesis_id: str = Field(description="The id of the hypothesis that is needed.")
    explanation: str = Field(description="One sentence: what is needed from it, and what for.")
    dependency_type: DependencyType = Field(
        json_schema_extra={
            "synonyms": {
                "logical": "theoretical",
                "foundational": "theoretical",
                "resource": "practical",
                "resources": "practical",
                "infrastructure": "practical",
                "evidence": "evidential",
                "validation": "evidential",
            }
        }
    )
    strength: Strength = Field(json_schema_extra={"synonyms": {"critical": "strong"}})


class Prerequisites(BaseModel):
    needs: list[Prerequisite] = Field(max_length=8, description="Often empty.")


PROMPT = Prompt("peirce_integrator", "dependencies", Prerequisites, 3000, "medium")


def due(state: State) -> Iterable[tuple[str, int]]:
    given = eligible(state)
    if len(given.hypotheses) < 2:
        return []
    if given.dependencies is not None or common.model_of(state, "dependencies") is None:
        return [(WHOLE, state.revision)]
    return common.tasks(
        state, "dependencies", range(len(given.hypotheses) if nearness(state) else 0)
    )


def request(state: State, task: Task) -> Request | None:
    if task.subject == WHOLE or (model := common.model_of(state, task.kind)) is None:
        return None
    own, shown = _shown(state, task)
    return PROMPT.ask(
        model=model,
        sources=common.sources(state),
        **common.listing(state, shown),
        subject=evidence(own.id, tag="subject"),
    )


def decide(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if reply.failure:
        return common.failed(state, task, "DEPENDENCY_MAPPING_FAILED", reply.failure)
    if task.subject == WHOLE:
        given = eligible(state)
        supplied = given.dependencies
        edges = stated_dependencies(given.hypotheses) if supplied is None else supplied
        return [_mapped(state, task, edges)]
    own, shown = _shown(state, task)
    references = common.References(shown)
    needs = [(references.resolve(n.hypothesis_id), n) for n in reply.read(Prerequisites).needs]
    inferred = [
        Dependency(
            from_hypothesis_id=own.id,
            to_hypothesis_id=needed,
            dependency_type=need.dependency_type,
            strength=need.strength,
            explanation=references.prose(need.explanation),
        )
        for needed, need in needs
        if needed is not None and needed != own.id
    ]
    return [_mapped(state, task, inferred), *references.events(state, task, "dependency")]


def _shown(state: State, task: Task) -> tuple[Candidate, Sequence[Candidate]]:
    hypotheses, near, place = eligible(state).hypotheses, nearness(state), int(task.subject)
    if not (near and near.neighbours):
        return hypotheses[place], hypotheses
    return hypotheses[place], [hypotheses[p] for p in sorted((place, *near.neighbours[place]))]


def _mapped(state: State, task: Task, edges: Sequence[Dependency]) -> Event:
    return DependenciesMapped(
        item=task.subject,
        source_ids=common.sources(state),
        dependencies=len(edges),
        content=Dependencies(dependencies=tuple(edges)),
    )


DEPENDENCIES = Stage(name="dependencies", due=due, request=request, decide=decide, rule=2)
