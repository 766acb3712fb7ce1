"""The log: one document for each commit, ordered and deduplicated by two unique indexes."""

import json
import time
from typing import Any

from bson import ObjectId
from pymongo import IndexModel, errors

from peirce_contracts.errors import IntegrityError
from peirce_runtime.stores.batching import Batched
from peirce_runtime.stores.mongo.connection import DUPLICATE_KEY, INLINE_BYTES, Connection, Document
from peirce_runtime.stores.protocol import Commit, ConflictError

INDEXES = [
    # `seq` lists every event of the commit, so the index refuses any overlap.
    IndexModel([("run", 1), ("seq", 1)], unique=True),
    IndexModel([("run", 1), ("key", 1)], unique=True),
    IndexModel([("run", 1), ("last", 1)]),
    IndexModel("unsent", sparse=True),
]
_SHARED_READ = 300
_EVENTS = {"_id": 0, "run": 1, "first": 1, "last": 1, "events": 1, "blob": 1}
_IN_ORDER = [("run", 1), ("last", 1)]


class MongoLog:
    """Appends and reads of different runs that coincide share one round trip."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._commits = connection["commits"]
        self._insert = Batched(self._insert_all)
        self._tail = Batched(self._read_tails)
        self._durable: dict[str, int] = {}
        self._opened: tuple[Any, list[str]] = (None, [])

    def acknowledged(self, run: str, seq: int) -> None:
        """The event's writer says that it is durable, which spares its readers a round trip."""
        if len(self._durable) > 10_000:
            self._durable.clear()
        self._durable[run] = max(seq, self._durable.get(run, 0))

    async def append(self, commit: Commit) -> None:
        last = commit.seq + len(commit.texts) - 1
        document: Document = {
            "_id": commit_id(commit.run, commit.seq),
            "run": commit.run,
            "key": commit.key,
            "seq": list(range(commit.seq, last + 1)),
            "first": commit.seq,
            "last": last,
            "writer": ObjectId(),
            "unsent": time.time(),
        }
        if commit.envelopes[-1].taskkey != commit.key:
            document["imported"] = True
        if sum(map(len, commit.texts)) <= INLINE_BYTES // 2:
            document["events"] = commit.texts
            return await self._insert(document)
        data = json.dumps(commit.texts).encode()
        document["blob"] = await self._connection.upload(data, {"commit": document["_id"]})
        try:
            return await self._insert(document)
        except ConflictError:
            await self._connection.delete_blobs([document["blob"]])
            raise

    async def _insert_all(self, documents: list[Document]) -> list[ConflictError | None]:
        refused = await self._connection.retrying(lambda: self._try_insert(documents))
        if refused:
            # A duplicate may be this very append, from an attempt whose answer was lost.
            query = {"_id": {"$in": [documents[index]["_id"] for index in refused]}}
            stored = await self._connection.retrying(
                lambda: self._commits.find(query, ["writer"]).to_list(None)
            )
            writers = {document["writer"] for document in stored}
            refused = {index for index in refused if documents[index]["writer"] not in writers}
        return [
            ConflictError(document["key"]) if index in refused else None
            for index, document in enumerate(documents)
        ]

    async def _try_insert(self, documents: list[Document]) -> set[int]:
        """The places of those that a unique index refused."""
        try:
            await self._commits.insert_many(documents, ordered=False)
        except errors.BulkWriteError as error:
            problems = error.details["writeErrors"]
            if error.details["writeConcernErrors"] or any(
                problem["code"] != DUPLICATE_KEY for problem in problems
            ):
                raise
            return {problem["index"] for problem in problems}
        return set()

    async def read(self, run: str, after: int, limit: int) -> list[str]:
        documents = await self._tail((run, after)) if limit > 1 else None
        if documents is None:
            documents = await self._read_page(run, after, limit)
        texts: list[str] = []
        for document in documents:
            if len(texts) >= limit:
                break
            events = await self.texts(document)
            start = max(0, after + 1 - document["first"])
            texts += events[start : start + limit]
        return texts[:limit]

    async def texts(self, document: Document) -> list[str]:
        if "blob" not in document:
            events: list[str] = document["events"]
            return events
        # A commit this large is read in many pages, and must not be downloaded for each.
        if self._opened[0] != document["blob"]:
            data = await self._connection.download(document["blob"])
            if data is None:
                raise IntegrityError(
                    f"Event {document['first']} of run {document['run']} is missing."
                )
            self._opened = (document["blob"], json.loads(data))
        return self._opened[1]

    async def _read_page(self, run: str, after: int, limit: int) -> list[Document]:
        async def find() -> list[Document]:
            """A commit holds any number of events, so the page is asked for in growing parts."""
            found: list[Document] = []
            reached, part = after, 64
            while reached < after + limit:
                part = min(4 * part, after + limit - reached)
                more = await self._find({"run": run, "last": {"$gt": reached}}, part)
                found += more
                if len(more) < part:
                    break
                reached = more[-1]["last"]
            return found

        return await self._connection.durably(find, self._doubtful)

    async def _read_tails(self, wanted: list[tuple[str, int]]) -> list[list[Document] | None]:
        """None for each when there is too much for one reply."""
        starts: dict[str, int] = {}
        for run, after in wanted:
            starts[run] = min(after, starts.get(run, after))
        # Runs at one position share a clause, since the planner's cost grows with their number.
        runs_at: dict[int, list[str]] = {}
        for run, after in starts.items():
            runs_at.setdefault(after, []).append(run)
        query = {"$or": [{"run": {"$in": r}, "last": {"$gt": at}} for at, r in runs_at.items()]}
        documents = await self._connection.durably(
            lambda: self._find(query, _SHARED_READ), self._doubtful
        )
        if len(documents) == _SHARED_READ:
            return [None] * len(wanted)
        by_run: dict[str, list[Document]] = {}
        for document in documents:
            by_run.setdefault(document["run"], []).append(document)
        return [[d for d in by_run.get(run, ()) if d["last"] > after] for run, after in wanted]

    async def _find(self, query: Document, limit: int) -> list[Document]:
        cursor = self._commits.find(
            query, _EVENTS, sort=_IN_ORDER, hint=_IN_ORDER, limit=limit, batch_size=limit
        )
        return await cursor.to_list(None)

    def _doubtful(self, documents: list[Document]) -> bool:
        return any(d["last"] > self._durable.get(d["run"], 0) for d in documents)

    async def heads(self) -> dict[str, int]:
        pipeline: list[Document] = [
            {"$sort": {"run": -1, "last": -1}},
            {"$group": {"_id": "$run", "last": {"$first": "$last"}}},
        ]
        rows = await self._connection.retrying(
            lambda: self._commits.aggregate(pipeline).to_list(None)
        )
        return {row["_id"]: row["last"] for row in rows}

    def close(self) -> None:
        self._insert.close()
        self._tail.close()


def commit_id(run: str, seq: int) -> str:
    """The id of a commit's document, which sorts by run and then by seq."""
    return f"{run}:{seq:09d}"
