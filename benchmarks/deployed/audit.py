"""What must hold after chaos. Each count is of violations."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from peirce import Client
from peirce_contracts.events.runs import RunCompleted
from peirce_runtime.bus.jetstream.dead_letters import DeadLetters
from peirce_runtime.hosting.deployed import Deployment
from peirce_runtime.log.folding import pages

Hashes = Mapping[str, Sequence[str]]


async def check_runs(
    system: Deployment, runs: Sequence[str], consumed: Hashes, announced: set[str]
) -> tuple[int, Counter[str]]:
    """`consumed` is what a subscriber got of each run; `announced`, each hash seen on the bus."""
    client, wrong, logged = Client(system), Counter[str](), set[str]()
    for run in runs:
        replay = await client.replay(run)
        wrong["broken chains"] += not replay.intact
        wrong["runs that replay differently"] += not replay.reproduced
        events = [e async for page in pages(system.store, run) for e in page]
        commits = [key for (key, _), _ in groupby(events, lambda e: (e.taskkey, e.readseq))]
        endings = sum(event.type == RunCompleted.type for event in events)
        wrong["runs not completed"] += (await client.show(run)).status != "completed"
        wrong["events repeated"] += len(commits) - len(set(commits)) + max(0, endings - 1)
        wrong["runs that a subscriber saw differently"] += consumed[run] != [e.hash for e in events]
        logged |= {event.hash for event in events}
    wrong["announced events lost from the log"] = len(announced - logged)
    wrong["dead letters"] = len(await DeadLetters(system.bus.client, system.bus.names).all())
    return len(logged), wrong


async def check_calls(system: Deployment, witnessed: str) -> tuple[int, int, int]:
    """Calls begun, those that a crash cut off, and those begun although they had a recording."""
    begun = defaultdict(list)
    for digest, at in map(str.split, witnessed.splitlines()):
        begun[digest].append(float(at))
    recorded = defaultdict(list)
    async for content in system.store.connection.scan("content", {"request": {"$exists": True}}):
        recorded[content["request"]].append(content["stored"])
    repeated = sum(
        max(len(times) - 1, sum(at > min(times) for at in begun.get(name, ())))
        for name, times in recorded.items()
    )
    calls = sum(map(len, begun.values()))
    return calls, calls - sum(map(len, recorded.values())), repeated
