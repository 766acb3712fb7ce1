"""The only module that imports motor. PyMongo's AsyncMongoClient could take its place here."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar

from gridfs.errors import CorruptGridFile, NoFile
from motor.motor_asyncio import AsyncIOMotorClient, AsyncIOMotorCollection, AsyncIOMotorGridFSBucket
from pymongo import ReadPreference, WriteConcern, errors, monitoring
from pymongo.read_concern import ReadConcern

from peirce_contracts.errors import PeirceError, UnavailableError, UsageError
from peirce_runtime.telemetry import instruments

T = TypeVar("T")
Document = dict[str, Any]
Collection = AsyncIOMotorCollection[Document]

INLINE_BYTES = 4 * 2**20
"""Anything larger goes to GridFS. A document holds 16 MB, and needs room for its tags."""
DUPLICATE_KEY = 11000
# The server is shutting down, stepping down, or has no majority just now.
_PASSING = {6, 7, 50, 64, 89, 91, 134, 189, 262, 9001, 10107, 11600, 11602, 13435, 13436}
_PASSING_KINDS = (
    errors.ConnectionFailure,
    errors.WriteConcernError,
    errors.CursorNotFound,
    errors.DuplicateKeyError,  # Two upserts raced. The log reads its own duplicates.
)
_REFUSED = {13, 18}
logger = logging.getLogger("peirce.mongo")


class _Interruptions(monitoring.ConnectionPoolListener):
    """Counts lost connections, which the driver hides when it can reconnect."""

    count = 0

    def pool_cleared(self, event: monitoring.PoolClearedEvent) -> None:
        self.count += 1

    def _ignore(self, event: object) -> None: ...

    pool_created = pool_ready = pool_closed = connection_created = connection_ready = _ignore
    connection_closed = connection_check_out_started = connection_check_out_failed = _ignore
    connection_checked_out = connection_checked_in = _ignore


class Connection:
    """A MongoDB client that outlasts an outage of `patience` seconds. A service's has no limit."""

    def __init__(self, url: str, patience: float = math.inf) -> None:
        self.patience = patience
        self.troubled = -math.inf
        """When an operation last found the server unavailable, by the monotonic clock."""
        self._standalone = False
        self._interruptions = _Interruptions()
        try:
            self._client = AsyncIOMotorClient[Document](
                url,
                appname="peirce",
                serverSelectionTimeoutMS=3000,
                socketTimeoutMS=120_000,
                tz_aware=True,
                event_listeners=[self._interruptions],
            )
            name = self._client.get_default_database("peirce").name
        except (errors.PyMongoError, ValueError, OSError) as error:
            # The driver's message can quote the URL, and with it the password.
            cause = "" if "@" in url else f": {error}"
            raise UsageError(
                f"PEIRCE_MONGO_URL can't be used{cause}. It is like mongodb://USER:PASSWORD@HOST:"
                "27017/peirce, with the password percent-encoded and any files that it names there."
            ) from None
        self._use(name, "majority")

    def _use(self, name: str, acknowledgers: str | int) -> None:
        # Whatever the URL asks: nothing is acknowledged or read that a failover could take back.
        self._database = self._client.get_database(
            name,
            write_concern=WriteConcern(w=acknowledgers, j=True),
            read_concern=ReadConcern("majority"),
            read_preference=ReadPreference.PRIMARY,
        )
        # A new primary's majority view lags for a moment, and content that is missing counts as
        # erased. What a committed event names is on every primary, so it is read as it stands.
        self.latest = self._database.with_options(read_concern=ReadConcern("local"))
        self._blobs = AsyncIOMotorGridFSBucket(self.latest, "blobs")
        self._meta = self["meta"]

    @property
    def name(self) -> str:
        return self._database.name

    def __getitem__(self, collection: str) -> Collection:
        return self._database[collection]

    async def greet(self) -> None:
        """Call it before taking a collection."""
        hello = await self.retrying(lambda: self._database.command("hello"))
        self._standalone = "setName" not in hello and hello.get("msg") != "isdbgrid"
        if self._standalone:
            # Asked for "majority", a standalone MongoDB 8.0 answers before its journal is written,
            # even with j=true, and kill -9 then loses acknowledged writes. With 1 it waits.
            self._use(self.name, 1)

    async def writable(self) -> bool:
        try:
            async with asyncio.timeout(2):
                return bool((await self._database.command("hello"))["isWritablePrimary"])
        except (errors.PyMongoError, TimeoutError):
            return False

    async def retrying(self, work: Callable[[], Awaitable[T]]) -> T:
        """`work` must be safe to repeat: a write that seemed to fail may have been made."""
        began, pause = time.monotonic(), 0.05
        while True:
            try:
                return await work()
            except errors.PyMongoError as error:
                if getattr(error, "code", None) in _REFUSED:
                    raise UsageError(
                        "MongoDB refused the credentials in PEIRCE_MONGO_URL, or they give no "
                        f"right to read and write the database {self.name!r}."
                    ) from None
                if not _passing(error):
                    raise PeirceError(f"MongoDB refused an operation: {_cause(error)}") from error
                self.troubled = time.monotonic()
                instruments.count_error("mongo_unavailable")
                if time.monotonic() - began > self.patience:
                    raise UnavailableError(
                        f"MongoDB can't be reached ({_cause(error)}). Check PEIRCE_MONGO_URL, "
                        "and that the server runs."
                    ) from None
                logger.warning("MongoDB is unavailable, trying again: %s", _cause(error))
            await asyncio.sleep(pause)
            pause = min(2 * pause, 2)

    async def durably(
        self, read: Callable[[], Awaitable[T]], doubtful: Callable[[T], bool] = bool
    ) -> T:
        """Read only what a crash can't take back.

        A standalone server shows a write before it is in the journal, even to a majority read.
        Any journalled write waits for all earlier ones, so an empty one follows the read.
        """

        async def work() -> T:
            before = self._interruptions.count
            found = await read()
            if self._standalone and doubtful(found):
                await self._await_journal()
                if self._interruptions.count != before:
                    raise errors.AutoReconnect("the server restarted during a read")
            return found

        return await self.retrying(work)

    async def _await_journal(self) -> None:
        try:
            await self._meta.delete_one({"_id": None})
        except errors.OperationFailure as error:
            if error.code not in _REFUSED:
                raise
            self._standalone = False  # A read-only user can't ask, and builds on no event.

    async def scan(self, collection: str, query: Document) -> AsyncIterator[Document]:
        """Every match in the order of `_id`, with no cursor to lose in a failover."""
        after: Document = {}

        async def page() -> list[Document]:
            cursor = self[collection].find({**query, **after}, sort=[("_id", 1)], limit=100)
            return await cursor.to_list(None)

        while documents := await self.retrying(page):
            after = {"_id": {"$gt": documents[-1]["_id"]}}
            for document in documents:
                yield document

    async def index_blobs(self) -> None:
        """GridFS does this itself only at an upload to an empty bucket."""
        keys = [("files_id", 1), ("n", 1)]
        await self.retrying(lambda: self["blobs.chunks"].create_index(keys, unique=True))

    async def upload(self, data: bytes, about: Document) -> Any:
        return await self.retrying(lambda: self._blobs.upload_from_stream("", data, metadata=about))

    async def download(self, blob: Any) -> bytes | None:
        async def work() -> bytes | None:
            try:
                return await (await self._blobs.open_download_stream(blob)).read()
            except (NoFile, CorruptGridFile):
                return None

        return await self.retrying(work)

    async def delete_blobs(self, blobs: list[Any]) -> None:
        """Chunks first: a crash halfway leaves the record that leads to the rest."""
        if blobs:
            among = {"$in": blobs}
            await self.retrying(lambda: self["blobs.chunks"].delete_many({"files_id": among}))
            await self.retrying(lambda: self["blobs.files"].delete_many({"_id": among}))

    def close(self) -> None:
        self._client.close()


def _passing(error: errors.PyMongoError) -> bool:
    if isinstance(error, errors.BulkWriteError):
        codes = {problem["code"] for problem in error.details["writeErrors"]}
        return codes <= _PASSING | {DUPLICATE_KEY}
    return isinstance(error, _PASSING_KINDS) or getattr(error, "code", None) in _PASSING


def _cause(error: errors.PyMongoError) -> str:
    """A bulk error's text holds the documents, and so the text of sources."""
    if isinstance(error, errors.BulkWriteError):
        problems = error.details["writeErrors"] + error.details["writeConcernErrors"]
        return f"a write failed with code {problems[0]['code']}"
    return str(error).partition(" (configured timeouts")[0].partition(", full error")[0][:300]
