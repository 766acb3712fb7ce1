"""A `perform` that counts calls, and can hold them."""

import asyncio
from collections import Counter

from tests.fakes.servers import eventually


class Gate:
    def __init__(self, shut=True):
        self.begun = Counter()
        self._open = asyncio.Event()
        if not shut:
            self.open()

    def open(self):
        self._open.set()

    async def holds(self, calls):
        await eventually(lambda: self.begun.total() >= calls)

    async def __call__(self, request, context):
        self.begun[request.item] += 1
        await self._open.wait()
        return await request.perform(context)
