"""Counts the votes of a verify run: a few times while sources are judged, and then finally."""

from collections.abc import Callable, Iterator, Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.sources import SourcesIdentified
from peirce_contracts.events.verify import Count, SourceJudged, VerdictReached, VotesCounted
from peirce_contracts.settings.verify import JudgeSettings, VerdictSettings
from peirce_runtime.service import Decide, Stage, Task
from peirce_runtime.state import State
from peirce_verdict.rules.label import verdict
from peirce_verdict.rules.votes import votes
from peirce_views.format1 import verify as format1
from peirce_views.verify.judgements import ballots


def count(state: State) -> Count:
    cast = votes(ballots(state), state.settings(JudgeSettings).min_confidence)
    return verdict(cast, state.settings(VerdictSettings))


RULE = 2
EARLIER_RULES = {1: format1.count}
"""To change `count`, raise `RULE` and keep what it does today here, for good. While that is what
format 1 did, `format1.count` serves."""


def _recording(kind: type[Count], rule: Callable[[State], Count]) -> Decide:
    def decide(state: State, task: Task, reply: Reply) -> Sequence[Event]:
        return [kind(**dict(rule(state)))]

    return decide


def milestones(state: State) -> Iterator[tuple[str, int]]:
    """A new input, its 1st, 2nd, 4th... judgement and its last: so the counts stay few."""
    if not state.all(SourcesIdentified):
        return  # A log of format 1 has none.
    judged = state.all(SourceJudged)
    fresh = [fact.seq for fact in judged if fact.seq > state.revision]
    if len(fresh) < len(judged):
        yield "0", state.revision
    for nth, seq in enumerate(fresh, 1):
        if nth.bit_count() == 1 or (nth == len(fresh) and state.finished("judge")):
            yield str(nth), seq


def interim_counts_are_done(state: State) -> bool:
    """The verdict waits for this, so that no provisional count is written after it."""
    return not any(INTERIM_COUNT.open_tasks(state))


INTERIM_COUNT = Stage(
    name="interim_count",
    due=milestones,
    decide=_recording(VotesCounted, count),
    rule=RULE,
    earlier_rules={n: _recording(VotesCounted, rule) for n, rule in EARLIER_RULES.items()},
    announces=False,
)
VERDICT = Stage(
    name="verdict",
    when=interim_counts_are_done,
    decide=_recording(VerdictReached, count),
    rule=RULE,
    earlier_rules={n: _recording(VerdictReached, rule) for n, rule in EARLIER_RULES.items()},
)
