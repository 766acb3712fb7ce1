"""The verdict service's stages in a synthesis."""

from collections.abc import Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.synthesize import (
    ConsensusChecked,
    PrinciplesComposed,
    SynthesisValidated,
    TensionsResolved,
)
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_verdict.rules.consensus import variants_of
from peirce_verdict.rules.resolution import remaining, resolve
from peirce_verdict.rules.validation import validate
from peirce_views.synthesize.theses import clusters, pages, relations, theses, variants
from peirce_views.synthesize.variants import by_cluster


def check_consensus(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    settings, found, every = state.settings(SynthesizeSettings), theses(state), clusters(state)
    edges = by_cluster(every, relations(state).values())
    made = [v for one in every for v in variants_of(one, found, edges[one.id], settings)]
    return [ConsensusChecked(variants=page) for page in pages(made)]


def resolve_tensions(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    settings, found = state.settings(SynthesizeSettings), theses(state)
    made = [resolve(one, other, found, settings) for one, other in remaining(variants(state))]
    return [TensionsResolved(tensions=page) for page in pages(made, 250)]


def validate_principles(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    """Nothing, if the latest principles have been validated already."""
    composed, checked = state.all(PrinciplesComposed)[-1], state.last(SynthesisValidated)
    if checked and checked.seq > composed.seq:
        return []
    settings = state.settings(SynthesizeSettings)
    return [validate(composed.event.principles, theses(state), settings, composed.event.round)]


STAGES = (
    Stage(name="consensus", decide=check_consensus),
    Stage(name="resolve", decide=resolve_tensions),
    Stage(name="validate", decide=validate_principles),
    Stage(name="revalidate", decide=validate_principles),
)
