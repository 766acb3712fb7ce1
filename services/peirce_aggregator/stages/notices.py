"""Retractions and erasures reach every run: those that exist, and those that come later."""

from collections.abc import Iterable, Sequence

from peirce_aggregator.requests import (
    Carried,
    CarryNotice,
    LookUpNotices,
    Retractions,
)
from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.audit import NoticeCarried, NoticePosted
from peirce_contracts.events.runs import failure
from peirce_contracts.events.sources import SourceRead
from peirce_runtime.requests import Request
from peirce_runtime.service import Stage, Task
from peirce_runtime.state import State
from peirce_views.notices import standing_papers


def notices(state: State) -> Iterable[tuple[str, int]]:
    return ((str(fact.seq), fact.seq) for fact in state.all(NoticePosted))


def record_carrying(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    """Nothing if it failed: the command that posted the notice says so, and can be repeated."""
    return (
        [] if reply.failure else [NoticeCarried(notice=task.since, runs=reply.read(Carried).runs)]
    )


def newly_read(state: State) -> Iterable[tuple[str, int]]:
    """Notices posted after a look-up are carried to the run, so only new sources need another."""
    last = state.last(SourceRead)
    return [("run", last.seq)] if last else []


def look_up(state: State, task: Task) -> Request:
    return LookUpNotices(papers=standing_papers(state))


def apply_retractions(state: State, task: Task, reply: Reply) -> Sequence[Event]:
    if reply.failure:
        return [failure("notices_unread", f"Could not check retractions: {reply.failure.message}")]
    return [retraction.event() for retraction in reply.read(Retractions).found]


CARRY = Stage(
    name="carry",
    after=lambda state: (),
    due=notices,
    request=lambda state, task: CarryNotice(notice=task.since),
    decide=record_carrying,
    announces=False,
    on_source_stream=True,
)
NOTICES = Stage(
    name="notices",
    due=newly_read,
    request=look_up,
    decide=apply_retractions,
)
