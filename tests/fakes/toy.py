"""A small job for tests of the runtime: one paid call for each item, then a total."""

import secrets

from peirce_contracts.calls import Reply, Usage
from peirce_contracts.event import Event
from peirce_contracts.events.runs import Brief, RunStarted
from peirce_runtime.log.journal import Author
from peirce_runtime.requests import Request
from peirce_runtime.service import Service, Stage, in_jobs


class ItemAdded(Event):
    type = "peirce.toy.added"
    revises = True
    item: int


class ItemSquared(Event):
    type = "peirce.toy.squared"
    item: int
    square: int | None

    def subject(self):
        return str(self.item)


class Totalled(Event):
    type = "peirce.toy.totalled"
    total: int


class Square(Request):
    kind = "square"
    item: int

    def ceiling(self):
        return 1.0

    async def perform(self, context):
        return Reply(value=self.item**2, usage=Usage(model="toy", output_tokens=1, usd=0.25))


def total(state, task, reply):
    return [Totalled(total=sum(f.event.square or 0 for f in state.latest(ItemSquared).values()))]


SQUARE = Stage(
    name="square",
    after=in_jobs(toy=()),
    due=lambda state: [(str(fact.event.item), fact.seq) for fact in state.all(ItemAdded)],
    request=lambda state, task: Square(item=int(task.subject)),
    decide=lambda state, task, reply: [ItemSquared(item=int(task.subject), square=reply.value)],
)
TOTAL = Stage(name="total", after=in_jobs(toy=("square",)), decide=total)


def services():
    from peirce_aggregator.stages.completion import COMPLETE

    return [Service("a", [SQUARE]), Service("b", [TOTAL]), Service("aggregator", [COMPLETE])]


async def start(system, items, run_id=None, **settings):
    run = run_id or secrets.token_hex(5)
    started = RunStarted(job="toy", ends_with="total", settings=settings, content=Brief())
    events = [started, *(i if isinstance(i, Event) else ItemAdded(item=i) for i in items)]
    await system.journal.commit(run, "run#start", lambda _: events, Author("gateway", "tester"))
    return run
