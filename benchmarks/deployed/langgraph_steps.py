"""The same ten steps in LangGraph. It runs in an environment of its own, without Peirce.

For each line `MODE RUNS AT_ONCE` on standard input it prints the seconds and CPU seconds taken.
"""

import asyncio
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from typing import TypedDict

from langgraph.checkpoint.mongodb import MongoDBSaver
from langgraph.graph import END, START, StateGraph
from pymongo import MongoClient

STEPS = 10


class Count(TypedDict):
    step: int


def step(state: Count) -> Count:
    return {"step": state["step"] + 1}


async def async_step(state: Count) -> Count:
    return step(state)


def graph(node, saver):
    builder = StateGraph(Count)
    names = [f"step{number}" for number in range(STEPS)]
    for name in names:
        builder.add_node(name, node)
    for before, after in zip([START, *names], [*names, END], strict=True):
        builder.add_edge(before, after)
    return builder.compile(checkpointer=saver)


def arguments():
    return {"step": 0}, {"configurable": {"thread_id": uuid.uuid4().hex}}


def on_threads(compiled, runs: int, at_once: int) -> list[Count]:
    with ThreadPoolExecutor(at_once) as pool:
        return list(
            pool.map(lambda _: compiled.invoke(*arguments(), durability="sync"), range(runs))
        )


async def on_a_loop(compiled, runs: int, at_once: int) -> list[Count]:
    tickets = iter(range(runs))

    async def keep_starting() -> list[Count]:
        return [await compiled.ainvoke(*arguments(), durability="sync") for _ in tickets]

    done = await asyncio.gather(*(keep_starting() for _ in range(at_once)))
    return [state for some in done for state in some]


def main() -> None:
    # What Peirce asks of a standalone server.
    saver = MongoDBSaver(MongoClient(sys.argv[1], w=1, journal=True), "langgraph")
    plain, asynchronous = graph(step, saver), graph(async_step, saver)
    for line in sys.stdin:
        mode, runs, at_once = line.split()
        began, cpu = time.perf_counter(), time.process_time()
        if mode == "threads":
            states = on_threads(plain, int(runs), int(at_once))
        else:
            states = asyncio.run(on_a_loop(asynchronous, int(runs), int(at_once)))
        assert states == [{"step": STEPS}] * int(runs)
        print(time.perf_counter() - began, time.process_time() - cpu, flush=True)


if __name__ == "__main__":
    main()
