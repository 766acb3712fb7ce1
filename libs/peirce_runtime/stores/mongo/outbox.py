"""What is still to be announced, and a row for each run: its projection and when to look again.

A commit is born `unsent`. The mark goes only after the stream has its events and the run's row
has its seq, so both follow from the log alone, whichever process dies when.
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pymongo import IndexModel, UpdateOne

from peirce_runtime.stores.mongo.connection import Connection, Document
from peirce_runtime.stores.mongo.log import MongoLog, commit_id

INDEXES = [
    IndexModel("changed"),
    IndexModel("check_after", sparse=True),
    IndexModel("stale", sparse=True),
    IndexModel([("status", 1), ("started", -1)]),
]
PAGE = 500


@dataclass(frozen=True, slots=True)
class CommitRange:
    """Where a commit is in the log. Imported history wakes no service."""

    run: str
    first: int
    last: int
    imported: bool = False


@dataclass(frozen=True, slots=True)
class RunRow:
    run: str
    last: int
    changed: float


class Outbox:
    def __init__(self, connection: Connection, log: MongoLog) -> None:
        self._retrying = connection.retrying
        self._log = log
        self._commits = connection["commits"]
        self._runs = connection["runs"]

    async def unsent(self, before: float) -> list[tuple[CommitRange, Sequence[str]]]:
        """The commits from before this time that the stream has not confirmed, the oldest first."""
        query = {"unsent": {"$gt": 0, "$lt": before}}
        documents = await self._retrying(
            lambda: self._commits.find(query, sort=[("unsent", 1)], limit=PAGE).to_list(None)
        )
        return [(span(d), [] if d.get("imported") else await self._log.texts(d)) for d in documents]

    async def sent(self, spans: Sequence[CommitRange]) -> None:
        now = time.time()
        latest = {one.run: one for one in sorted(spans, key=lambda one: one.last)}
        await self._update(
            _changed(run, one.last, now, None if one.imported else now)
            for run, one in latest.items()
        )
        query = {"_id": {"$in": [commit_id(one.run, one.first) for one in spans]}}
        await self._retrying(lambda: self._commits.update_many(query, {"$unset": {"unsent": ""}}))

    async def quiet(self, since: float) -> list[RunRow]:
        """Runs that have had neither an event nor a check since then."""
        return await self._rows({"check_after": {"$gt": 0, "$lt": since}}, "check_after")

    async def checked(self, rows: Iterable[tuple[RunRow, float | None]]) -> None:
        """Note when each run's next wait begins, or None if it needs no more checks."""
        await self._update(
            UpdateOne(
                {"_id": row.run, "last": row.last},
                {"$set": {"check_after": at}} if at else {"$unset": {"check_after": ""}},
            )
            for row, at in rows
        )

    async def check_again(self) -> None:
        """Have unfinished and recent runs checked at once: the bus has lost its messages."""
        since = time.time() - 3600
        query = {"$or": [{"check_after": {"$gt": 0}}, {"changed": {"$gt": since}}]}
        await self._retrying(lambda: self._runs.update_many(query, {"$set": {"check_after": 1}}))

    async def stale(self) -> list[RunRow]:
        return await self._rows({"stale": True}, "stale")

    async def project(self, rows: Iterable[tuple[RunRow, Mapping[str, object]]]) -> None:
        """A row stays stale if an event came while it was projected, and never goes back."""
        writes = []
        for row, fields in rows:
            if fields:
                newer = {"_id": row.run, "seq": {"$not": {"$gt": fields["seq"]}}}
                writes.append(UpdateOne(newer, {"$set": fields}))
            writes.append(UpdateOne({"_id": row.run, "last": row.last}, {"$unset": {"stale": ""}}))
        await self._update(writes)

    async def annotate(self, run: str, service: str, fields: Mapping[str, object]) -> None:
        """An outside service's fields are kept apart, where they can overwrite no others."""
        await self._update([UpdateOne({"_id": run}, {"$set": {f"services.{service}": fields}})])

    async def reset(self) -> int:
        """Throw the rows away and make them again from the log. Returns how many there are."""
        await self._retrying(lambda: self._runs.delete_many({}))
        heads, now = await self._log.heads(), time.time()
        imported = await self._retrying(
            lambda: self._commits.find({"imported": True}, ["run", "last"]).to_list(None)
        )
        history = {(commit["run"], commit["last"]) for commit in imported}
        await self._update(
            _changed(run, last, now, None if (run, last) in history else 1)
            for run, last in heads.items()
        )
        return len(heads)

    async def _rows(self, query: Document, index: str) -> list[RunRow]:
        documents = await self._retrying(
            lambda: self._runs.find(query, sort=[(index, 1)], limit=PAGE).to_list(None)
        )
        return [RunRow(d["_id"], d["last"], d["changed"]) for d in documents]

    async def _update(self, writes: Iterable[UpdateOne]) -> None:
        if listed := list(writes):
            await self._retrying(lambda: self._runs.bulk_write(listed))


def _changed(run: str, last: int, now: float, check_after: float | None) -> UpdateOne:
    fields = {"changed": now, "stale": True} | ({"check_after": check_after} if check_after else {})
    return UpdateOne({"_id": run}, {"$max": {"last": last}, "$set": fields}, upsert=True)


def span(commit: Document) -> CommitRange:
    return CommitRange(
        commit["run"], commit["first"], commit["last"], commit.get("imported", False)
    )
