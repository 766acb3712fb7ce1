"""Integration takes the pass and borderline hypotheses, in an order of its own."""

from collections.abc import Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.integration import HypothesesSupplied, IntegrationStarted
from peirce_contracts.results.integration import IntegrationInput
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State


def prepare(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    given = _input(state)
    kept = {h.id: h for h in given.hypotheses if h.verdict in ("pass", "borderline")}
    dependencies = given.dependencies and tuple(
        edge
        for edge in given.dependencies
        if edge.from_hypothesis_id in kept and edge.to_hypothesis_id in kept
    )
    hypotheses = tuple(kept[name] for name in sorted(kept))
    sources = {*given.source_ids, *(source for h in hypotheses for source in h.source_ids)}
    started = IntegrationStarted(
        hypotheses=len(hypotheses),
        source_ids=tuple(sorted(sources)),
        content=given.model_copy(update={"hypotheses": hypotheses, "dependencies": dependencies}),
    )
    return [started]


def _input(state: State) -> IntegrationInput:
    if state.job == "integrate":
        supplied = state.last(HypothesesSupplied)
        return (supplied and supplied.event.content) or IntegrationInput()
    from peirce_views.discover.result import integration_input

    return integration_input(state)


PREPARE = Stage(name="prepare", decide=prepare)
