"""The `Store` of a deployment."""

import math
import time
from collections.abc import Sequence
from typing import Self

from pymongo import ReturnDocument

from peirce_contracts.errors import NewerFormatError
from peirce_runtime.stores.mongo import content, log, outbox
from peirce_runtime.stores.mongo.connection import Connection, Document
from peirce_runtime.stores.protocol import Commit

FORMAT = 1
RENEWAL_SECONDS = 8


class MongoStore(content.MongoContent):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.connection = connection
        self.log = log.MongoLog(connection)
        self.outbox = outbox.Outbox(connection, self.log)
        self._leases = connection["leases"]
        self._meta = connection["meta"]

    @classmethod
    async def open(cls, url: str, patience: float = math.inf) -> Self:
        """The URL's path names the database: `peirce` if it has none."""
        connection = Connection(url, patience)
        try:
            await connection.greet()
            store = cls(connection)
            await connection.retrying(store._prepare)
        except BaseException:
            connection.close()
            raise
        return store

    async def _prepare(self) -> None:
        """It writes only to a new database, so a consumer can have a read-only user."""
        found = await self._meta.find_one({"_id": "format"})
        if found is None:
            await self.connection["commits"].create_indexes(log.INDEXES)
            await self.connection["content"].create_indexes(content.INDEXES)
            await self.connection["runs"].create_indexes(outbox.INDEXES)
            update = {"$max": {"version": FORMAT}}
            await self._meta.update_one({"_id": "format"}, update, upsert=True)
        elif found["version"] > FORMAT:
            raise NewerFormatError(
                f"The MongoDB database {self.connection.name!r} is in format {found['version']}, "
                f"and this Peirce reads up to format {FORMAT}. Upgrade Peirce."
            )

    async def append(self, commit: Commit) -> None:
        await self.log.append(commit)

    async def read(self, run: str, after: int = 0, limit: int = 5000) -> list[str]:
        return await self.log.read(run, after, limit)

    async def heads(self) -> dict[str, int]:
        return await self.log.heads()

    async def acquire(self, name: str, owner: str, seconds: float) -> bool:
        """Take or renew a lease, by the server's clock: the holders' clocks need not agree."""
        me, until = {"$literal": owner}, {"$add": ["$$NOW", round(seconds * 1000)]}

        async def take() -> Document:
            # No holder could renew during an outage, so each is given time to, once it is over.
            calm = time.monotonic() - self.connection.troubled > RENEWAL_SECONDS
            lapsed = {"$lt": ["$until", "$$NOW"]} if calm else {"$not": ["$owner"]}
            free = {"$or": [{"$eq": ["$owner", me]}, lapsed]}
            taken = {
                "owner": {"$cond": [free, me, "$owner"]},
                "until": {"$cond": [free, until, "$until"]},
            }
            return await self._leases.find_one_and_update(
                {"_id": name}, [{"$set": taken}], upsert=True, return_document=ReturnDocument.AFTER
            )

        lease = await self._retrying(take)
        return bool(lease["owner"] == owner)

    async def release(self, name: str, owner: str) -> None:
        await self._retrying(lambda: self._leases.delete_one({"_id": name, "owner": owner}))

    async def swept_until(self) -> float:
        mark = await self._retrying(lambda: self._meta.find_one({"_id": "swept"}))
        return mark["until"] if mark else 0.0

    async def sweep(self, ids: Sequence[str], until: float) -> None:
        await self.discard(ids)
        await self.discard_stray_blobs(until)
        await self.erase_forbidden()
        lapsed = {"$expr": {"$lt": ["$until", "$$NOW"]}}
        await self._retrying(lambda: self._leases.delete_many(lapsed))
        update = {"$max": {"until": until}}
        await self._retrying(lambda: self._meta.update_one({"_id": "swept"}, update, upsert=True))

    async def close(self) -> None:
        self.log.close()
        self.stop_batches()
        self.connection.close()
