"""Makes a plain function of a client's method."""

import asyncio
import functools
import inspect
import os
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Concatenate, ParamSpec, TypeVar

from peirce._client import Client, connect
from peirce._replaying import is_bundle, replay_bundle
from peirce_contracts.results.audit import ReplayReport

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def blocking(method: Callable[Concatenate[Client, P], Coroutine[Any, Any, T]]) -> Callable[P, T]:
    async def connected(*args: P.args, **kwargs: P.kwargs) -> T:
        async with connect() as client:
            return await method(client, *args, **kwargs)

    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        with _own_loop() as run:
            value: T = run(connected(*args, **kwargs))
            return value

    return _named_after(method, call)


def blocking_iterator(
    method: Callable[Concatenate[Client, P], AsyncIterator[T]],
) -> Callable[P, Iterator[T]]:
    async def connected(*args: P.args, **kwargs: P.kwargs) -> AsyncIterator[T]:
        async with connect() as client:
            async for item in method(client, *args, **kwargs):
                yield item

    async def step(items: AsyncIterator[T]) -> list[T]:
        async for item in items:
            return [item]
        return []

    def call(*args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        items = connected(*args, **kwargs)
        with _own_loop() as run:
            while found := run(step(items)):
                yield found[0]

    return _named_after(method, call)


def blocking_replay(
    run: str | os.PathLike[str], head: str | None = None, signer: str | None = None
) -> ReplayReport:
    """Check a run's chain and decide it again, with no call. A bundle needs no database."""
    if not is_bundle(run):
        return blocking(Client.replay)(run, head, signer)
    with _own_loop() as wait_for:
        report: ReplayReport = wait_for(replay_bundle(run, head, signer))
        return report


@contextmanager
def _own_loop() -> Iterator[Callable[[Coroutine[Any, Any, Any]], Any]]:
    """A new event loop: on another thread if this one has a loop already, as in a notebook."""
    try:
        asyncio.get_running_loop()
        nested = True
    except RuntimeError:
        nested = False
    runner = asyncio.Runner()
    if not nested:
        with runner:
            yield runner.run
        return
    with ThreadPoolExecutor(1) as thread:
        loop = thread.submit(runner.get_loop).result()
        try:
            yield lambda work: thread.submit(runner.run, work).result()
        finally:
            for task in asyncio.all_tasks(loop):
                loop.call_soon_threadsafe(task.cancel)
            thread.submit(runner.close).result()


def _named_after(method: Callable[..., Any], function: F) -> F:
    functools.update_wrapper(function, method)
    signature = inspect.signature(method)
    without_self = signature.replace(parameters=list(signature.parameters.values())[1:])
    function.__signature__ = without_self  # type: ignore[attr-defined]
    return function
