"""A paid call reserves the most that it can cost, in the log, before it is made."""

from collections.abc import Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.runs import BudgetReserved
from peirce_contracts.settings.base import RunSettings
from peirce_runtime.log.journal import Author, Journal
from peirce_runtime.service import Task
from peirce_runtime.state import State
from peirce_runtime.work.leases import NotYetError

OVER_BUDGET = "budget_exhausted"


async def reserve(
    journal: Journal, run: str, task: Task, ceiling: float | None, author: Author
) -> Reply | None:
    """Set the call's ceiling aside. None if that worked, else the failure that answers it."""
    if ceiling == 0:
        return None
    state = await journal.state(run)
    budget = state.settings(RunSettings).budget
    if budget is None:
        return None
    if ceiling is None:
        return Reply.failed(OVER_BUDGET, "the model's price is unknown, so no budget can be kept")

    def decide(state: State) -> Sequence[Event]:
        if task.key in state.reservations:
            return []
        held = state.reservations.values()
        if state.spent + sum(fact.event.usd for fact in held) + ceiling <= budget:
            return [BudgetReserved(task=task.key, usd=ceiling)]
        # Calls in flight usually cost less than they reserved. A reservation from before the
        # latest input may have lost its call in a crash, so nothing waits for it.
        if state.spent + ceiling <= budget and any(fact.seq > state.revision for fact in held):
            raise NotYetError(task.key)
        return []

    await journal.commit(run, f"{task.key}#reserve@{state.seq}", decide, author)
    if task.key in (await journal.state(run)).reservations:
        return None
    return Reply.failed(OVER_BUDGET, f"the budget of ${budget:g} has too little left for this call")
