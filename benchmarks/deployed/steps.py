"""Services whose work costs nothing, or only time. `python -m` runs one, like `peirce service`."""

import argparse
import asyncio
from collections.abc import Iterable, Sequence

from peirce_contracts.calls import Reply
from peirce_contracts.event import Event
from peirce_contracts.events.runs import RunCompleted, RunStarted
from peirce_runtime.config import config
from peirce_runtime.requests import Context, Request
from peirce_runtime.service import Service, Stage, Task, in_jobs
from peirce_runtime.state import State

STEPS = 10


class Pinged(Event):
    type = "peirce.bench.pinged"
    step: int


class Ponged(Event):
    type = "peirce.bench.ponged"
    step: int


class Answered(Event):
    type = "peirce.bench.answered"
    item: str


def size(state: State) -> int:
    return int(str(state.started.settings["size"]))


def relay(name: str, own: type[Pinged | Ponged], wakes_on: Sequence[str]) -> Service:
    """Two services take turns, so every step needs a message from the other's process."""

    def due(state: State) -> Iterable[tuple[str, int]]:
        step = len(state.all(Pinged)) + len(state.all(Ponged))
        mine = step % 2 == (own is Ponged)
        return [(str(step), step + 1)] if mine and step < size(state) else []

    def decide(state: State, task: Task, reply: Reply) -> Sequence[Event]:
        last = int(task.subject) + 1 == size(state)
        return [own(step=int(task.subject)), *[RunCompleted(job=state.job)] * last]

    stage = Stage(name=name, after=in_jobs(relay=()), due=due, decide=decide, announces=False)
    return Service(name, [stage], wakes_on)


def staged(name: str, parity: int) -> Service:
    """The same ten steps as whole stages, with the defaults that the real services use."""

    def stage(step: int) -> Stage:
        def decide(state: State, task: Task, reply: Reply) -> Sequence[Event]:
            return [Pinged(step=step), *[RunCompleted(job=state.job)] * (step + 1 == STEPS)]

        after = in_jobs(staged=(f"step{step - 1}",) if step else ())
        return Stage(name=f"step{step}", after=after, decide=decide)

    return Service(name, [stage(step) for step in range(parity, STEPS, 2)])


class Think(Request):
    """Stands in for a slow model."""

    kind = "think"
    run: str
    item: str
    seconds: float

    async def perform(self, context: Context) -> Reply:
        await asyncio.sleep(self.seconds)
        return Reply(value=self.item)


def think(state: State, task: Task) -> Request | None:
    seconds = float(str(state.started.settings["seconds"]))
    return Think(run=state.run, item=task.subject, seconds=seconds) if seconds else None


FAN_OUT = Service(
    "fan",
    [
        Stage(
            name="fan",
            after=in_jobs(fan=()),
            due=lambda state: ((str(item), 1) for item in range(size(state))),
            request=think,
            decide=lambda state, task, reply: [Answered(item=task.subject)],
        ),
        Stage(
            name="close",
            after=in_jobs(fan=("fan",)),
            decide=lambda state, task, reply: [RunCompleted(job=state.job)],
            announces=False,
        ),
    ],
)
SERVICES = {
    service.name: service
    for service in (
        relay("ping", Pinged, (RunStarted.type, Ponged.type)),
        relay("pong", Ponged, (Pinged.type,)),
        staged("even", 0),
        staged("odd", 1),
        FAN_OUT,
    )
}


def main() -> None:
    from peirce_runtime.hosting.lifecycle import serve

    parser = argparse.ArgumentParser()
    parser.add_argument("name", choices=SERVICES)
    parser.add_argument("--port", type=int)
    chosen = parser.parse_args()
    serve(SERVICES[chosen.name], *(config().server_urls or ("", "")), "127.0.0.1", chosen.port)


if __name__ == "__main__":
    main()
