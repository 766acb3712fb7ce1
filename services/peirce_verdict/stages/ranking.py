"""Scores each version of a hypothesis, and ranks the versions that stand."""

from collections.abc import Sequence
from functools import partial

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.discover import HypothesesRanked, HypothesisScored
from peirce_contracts.settings.discover import DiscoverSettings
from peirce_contracts.settings.verify import JudgeSettings
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_verdict.rules.scoring import composite, grounding, outcome, ranked
from peirce_verdict.rules.votes import votes
from peirce_views.discover.evidence import ballots, citations
from peirce_views.discover.hypotheses import board, owed, tested, versions
from peirce_views.format1 import discover as format1


def score(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    """Grounding alone makes no composite, so a hypothesis whose challenge failed is unscored."""
    version, settings = versions(state)[task.subject], state.settings(DiscoverSettings)
    cast = votes(ballots(state, version), state.settings(JudgeSettings).min_confidence)
    grounded = grounding(
        citations(version, cast),
        len(version.written.draft.unverified_references),
        users_own=version.written.origin == "user",
    )
    scores: dict[str, int | None] = {m.criterion: m.score for m in (*version.marks, grounded)}
    counted = scores if version.challenged else {}
    verdict, reason = outcome(counted, settings)
    return [
        HypothesisScored(
            hypothesis_id=task.subject,
            scores=scores,
            composite=composite(counted, settings),
            verdict=verdict,
            votes=cast,
            reason=reason,
            grounding=grounded.explanation,
        )
    ]


def rank(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    return [HypothesesRanked(hypothesis_ids=ranked(board(state)))]


SCORE = Stage(
    name="score",
    due=partial(owed, stage="score"),
    decide=score,
    rule=2,
    earlier_rules={1: lambda state, task, _: [format1.score(state, versions(state)[task.subject])]},
    announces=False,
)
RANK = Stage(
    name="rank",
    when=tested,
    decide=rank,
    rule=2,
    earlier_rules={1: lambda state, task, _: [format1.rank(state)]},
)
