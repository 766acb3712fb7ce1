"""Judges each shortlisted source against the task's hypothesis."""

from collections.abc import Iterable, Sequence

from peirce_challenger.rules.drug_classes import borrowed_members
from peirce_challenger.rules.stance import LocalJudge, ModelJudge, judge_for
from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.verify import Grounds, SourceJudged
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_views.verify.screening import candidates, shortlisted


def sources(state: State) -> Iterable[tuple[str, int]]:
    """A source is judged again when a later one says which class its drug is in."""
    borrowed = borrowed_members(state)
    for source in shortlisted(state).values():
        teachers = borrowed.get(source.id, {}).values()
        yield source.id, max([source.seq, *(teacher.seq for teacher in teachers)])


def ask(state: State, task: Task) -> Request:
    return _judge(state, task).request(borrowed_members(state).get(task.subject, {}))


def record(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if reply.failure:
        code, why = reply.failure.code, Grounds(explanation=reply.failure.message)
        return [SourceJudged(source_id=task.subject, stance="unjudged", failure=code, content=why)]
    judgement = _judge(state, task).read(reply)
    reading = judgement.reading
    return [
        SourceJudged(
            source_id=task.subject,
            stance=judgement.stance,
            finding=reading.finding,
            confidence=round(reading.confidence, 4),
            comparator=reading.comparator,
            design=reading.design,
            denies_effect=reading.denies_effect,
            two_sided=reading.two_sided,
            excerpted=judgement.excerpted,
            invented_quotes=judgement.invented_quotes,
            content=Grounds(
                quotes=reading.quotes, effect=reading.effect, explanation=judgement.explanation
            ),
        )
    ]


def _judge(state: State, task: Task) -> LocalJudge | ModelJudge:
    document = candidates(state)[task.subject].document
    return judge_for(state, task.kind, state.brief.hypothesis or "", document)


JUDGE = Stage(name="judge", due=sources, request=ask, decide=record, rule=2)
