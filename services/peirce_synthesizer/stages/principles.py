"""The synthesizer's stages in a synthesis."""

from collections.abc import Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.synthesize import PrinciplesComposed, SynthesisValidated
from peirce_contracts.settings.synthesize import SynthesizeSettings
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_synthesizer.rules.composition import Groundwork, candidates
from peirce_synthesizer.rules.parsimony import remediate, select
from peirce_views.synthesize.theses import clusters, relations, tensions, theses, variants


def compose(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    found = _groundwork(state)
    return [select(candidates(found), found)]


def mend(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    """Tries once to cover what a failed validation left uncovered."""
    checked = state.all(SynthesisValidated)[-1].event
    if checked.valid:
        return []
    return [
        remediate(state.all(PrinciplesComposed)[-1].event, checked.uncovered, _groundwork(state))
    ]


def _groundwork(state: State) -> Groundwork:
    return Groundwork(
        theses=theses(state),
        clusters=clusters(state),
        comparisons=list(relations(state).values()),
        variants=variants(state),
        tensions=tensions(state),
        settings=state.settings(SynthesizeSettings),
    )


STAGES = (Stage(name="compose", decide=compose), Stage(name="remediate", decide=mend))
