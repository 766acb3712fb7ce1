"""A stage's tasks are listed again only when something that they depend on has changed."""

from dataclasses import replace

from peirce import Client
from peirce_runtime.service import Service
from peirce_runtime.system import embedded
from tests.fakes import toy


async def squares(home, due):
    services = [Service("a", [replace(toy.SQUARE, due=due)]), *toy.services()[1:]]
    async with embedded(home, services) as system:
        run = await toy.start(system, range(30))
        await Client(system).wait(run, 60)
        return len((await system.journal.state(run)).all(toy.ItemSquared))


async def test_settling_a_task_does_not_list_the_others_again(home):
    listings = []
    assert await squares(home, lambda state: listings.append(1) or toy.SQUARE.due(state)) == 30
    assert len(listings) == 1


async def test_tasks_that_follow_from_earlier_results_are_found(home):
    def due(state):
        return [(str(n), 1) for n in range(min(5, len(state.latest(toy.ItemSquared)) + 1))]

    assert await squares(home, due) == 5


async def test_tasks_that_follow_from_settled_keys_are_found(home):
    def due(state):
        return [(str(n), 1) for n in range(5) if n == 0 or state.settled(f"square/{n - 1}@1")]

    assert await squares(home, due) == 5
