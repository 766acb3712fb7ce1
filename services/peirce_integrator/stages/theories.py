"""A theory for each cluster. The engine gives the words; code gives members, order, confidence."""

from collections.abc import Iterable, Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.integration import Composition, HypothesesClustered, TheoryComposed
from peirce_contracts.results.integration import (
    Candidate,
    Cluster,
    ComponentSummary,
    Dependency,
    Theory,
)
from peirce_integrator.rules.confidence import confidence
from peirce_integrator.rules.outline import TheoryDraft, outline
from peirce_integrator.stages import common
from peirce_models.ask import Prompt, evidence
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_views.integrate.result import current, eligible

PROMPT = Prompt("peirce_integrator", "theory", TheoryDraft, 5000, "medium")
# Of a larger cluster, a model is shown the best scored.
MOST_SHOWN = 24
MOST_LINKS = 60


def due(state: State) -> Iterable[tuple[str, int]]:
    return common.tasks(state, "theories", (cluster.id for cluster in _clusters(state)))


def request(state: State, task: Task) -> Request | None:
    if (model := common.model_of(state, task.kind)) is None:
        return None
    cluster, members, edges = _parts(state, task)
    shown = _shown(members)
    ids = {member.id for member in shown}
    links = [
        f"{e.from_hypothesis_id} needs {e.to_hypothesis_id} ({e.strength}): {e.explanation[:300]}"
        for e in edges
        if e.from_hypothesis_id in ids and e.to_hypothesis_id in ids
    ]
    return PROMPT.ask(
        model=model,
        sources=common.sources(state),
        question=evidence(eligible(state).question or "None was given.", tag="question"),
        measured=cluster.cluster_rationale,
        shown=len(shown),
        hypotheses=common.described(shown),
        dependencies=evidence("\n".join(links[:MOST_LINKS]) or "None.", tag="dependencies"),
    )


def decide(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    from peirce_integrator.rules.clustering import derived_id

    if reply.failure:
        return common.failed(state, task, "SYNTHESIS_FAILED", reply.failure)
    cluster, members, edges = _parts(state, task)
    references = common.References(_shown(members))
    if reply.value is None:
        draft = outline(cluster, members, edges)
    else:
        draft = _checked(reply.read(TheoryDraft), references, cluster, len(members))
    roles = {role.hypothesis_id: role.role for role in reversed(draft.roles) if role.role}
    value, working = confidence(members, cluster.cohesion_score)
    theory = Theory(
        id=derived_id("theory", cluster.hypothesis_ids),
        name=draft.name,
        cluster_id=cluster.id,
        unifying_principle=draft.unifying_principle,
        composite_statement=draft.composite_statement,
        component_hypothesis_ids=cluster.hypothesis_ids,
        component_summaries=[
            ComponentSummary(hypothesis_id=m.id, role=roles.get(m.id, "No role was described."))
            for m in members
        ],
        composite_confidence=value,
        confidence_rationale=working,
        synergies_identified=draft.synergies,
        tensions_identified=draft.tensions,
        suggested_investigation_order=cluster.hypothesis_ids,
        integration_risks=draft.risks,
    )
    named = cluster.model_copy(update={"name": draft.name, "cluster_rationale": draft.rationale})
    composed = TheoryComposed(
        item=cluster.id,
        source_ids=common.sources(state),
        confidence=value,
        content=Composition(cluster=named, theory=theory),
    )
    return [composed, *references.events(state, task, "synthesis")]


def _checked(
    draft: TheoryDraft, references: common.References, cluster: Cluster, size: int
) -> TheoryDraft:
    resolved = [(references.resolve(role.hypothesis_id), role) for role in draft.roles]
    unseen = f"The model read only the {MOST_SHOWN} best scored of these {size} hypotheses."
    return TheoryDraft(
        name=references.prose(draft.name) or cluster.name,
        rationale=f"{references.prose(draft.rationale)} {cluster.cluster_rationale}".strip(),
        unifying_principle=references.prose(draft.unifying_principle),
        composite_statement=references.prose(draft.composite_statement),
        roles=[
            role.model_copy(update={"hypothesis_id": name, "role": references.prose(role.role)})
            for name, role in resolved
            if name is not None
        ],
        synergies=references.passages(draft.synergies),
        tensions=references.passages(draft.tensions),
        risks=references.passages(draft.risks) + [unseen] * (size > MOST_SHOWN),
    )


def _clusters(state: State) -> Sequence[Cluster]:
    return next((e.content.clusters for e in current(state, HypothesesClustered) if e.content), ())


def _parts(state: State, task: Task) -> tuple[Cluster, list[Candidate], list[Dependency]]:
    """The cluster, its members in order, and what they need."""
    programme = current(state, HypothesesClustered)[0].content
    assert programme is not None
    cluster = next(cluster for cluster in programme.clusters if cluster.id == task.subject)
    ids = set(cluster.hypothesis_ids)
    by_id = {h.id: h for h in eligible(state).hypotheses if h.id in ids}
    edges = [edge for edge in programme.dependencies if edge.from_hypothesis_id in ids]
    return cluster, [by_id[name] for name in cluster.hypothesis_ids], edges


def _shown(members: Sequence[Candidate]) -> list[Candidate]:
    best = {m.id for m in sorted(members, key=lambda m: -(m.composite or 0))[:MOST_SHOWN]}
    return [member for member in members if member.id in best]


THEORIES = Stage(name="theories", due=due, request=request, decide=decide, rule=2)
