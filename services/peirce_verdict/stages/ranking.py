"""Scores each version of a hypothesis, and ranks the versions that stand."""

from collections.abc import Sequence
from functools import partial

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.discover import HypothesesRanked, HypothesisScored
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_views.discover.hypotheses import owed, tested, trials
from peirce_views.discover.standings import marks, standings
from peirce_views.scoring import composite, outcome


def score(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    """Grounding alone makes no composite, so a hypothesis whose challenge failed is unscored."""
    trial, settings = trials(state)[task.subject], state.settings(DiscoverSettings)
    scores: dict[str, int | None] = {mark.criterion: mark.score for mark in marks(state, trial)}
    counted = scores if trial.challenged else {}
    return [
        HypothesisScored(
            hypothesis_id=task.subject,
            scores=scores,
            composite=composite(counted, settings),
            verdict=outcome(counted, settings)[0],
        )
    ]


def rank(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    return [HypothesesRanked(hypothesis_ids=tuple(t.written.id for t, _ in standings(state)))]


SCORE = Stage(
    name="score",
    due=partial(owed, stage="score"),
    decide=score,
    announces=False,
)
RANK = Stage(name="rank", when=tested, decide=rank)
