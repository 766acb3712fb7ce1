"""A backup is one gzipped file of BSON records. It can be taken while the services run."""

import gzip
import os
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import bson
from pymongo import ReplaceOne

from peirce_contracts.errors import IntegrityError, NewerFormatError, PeirceError, UsageError
from peirce_runtime.stores.mongo.connection import Document
from peirce_runtime.stores.mongo.store import FORMAT, MongoStore

# Content is stored before its commit and a tag is forbidden before its content is deleted, so in
# this order every commit in the file has its content, and every erasure begun can be finished.
COLLECTIONS = ("commits", "content", "blobs.files", "blobs.chunks", "forbidden")
_BATCH = 100


async def back_up(store: MongoStore, path: Path) -> Counter[str]:
    """Returns how many documents of each collection it holds."""
    counts = Counter[str]()
    partial = path.with_name(f".{path.name}.partial")
    try:
        # It holds the text of every source.
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as raw:  # noqa: ASYNC230
            with gzip.GzipFile("", "wb", 3, raw) as file:
                file.write(bson.encode({"peirce_backup": FORMAT}))
                for name in COLLECTIONS:
                    async for document in store.connection.scan(name, {}):
                        file.write(bson.encode({"collection": name, "document": document}))
                        counts[name] += 1
                file.write(bson.encode({"end": counts.total()}))
            raw.flush()
            os.fsync(raw.fileno())
        partial.replace(path)
    except OSError as error:
        raise PeirceError(f"{path} can't be written: {error.strerror}.") from error
    finally:
        partial.unlink(missing_ok=True)
    return counts


async def restore(store: MongoStore, path: Path) -> Counter[str]:
    """Into a database with no events. A damaged file is refused before anything is written."""
    counts = Counter(name for name, _ in _records(path))
    connection = store.connection
    if await store.heads():
        raise UsageError(
            f"The database {connection.name!r} holds events already. Name an empty one in "
            "PEIRCE_MONGO_URL."
        )

    async def write(name: str, batch: list[Document]) -> None:
        writes = [ReplaceOne({"_id": one["_id"]}, one, upsert=True) for one in batch]
        await connection.retrying(lambda: connection[name].bulk_write(writes))

    await connection.index_blobs()
    for wanted in reversed(COLLECTIONS):
        batch: list[Document] = []
        for name, document in _records(path) if counts[wanted] else ():
            if name == wanted:
                batch.append(document)
            if len(batch) == _BATCH:
                await write(wanted, batch)
                batch = []
        if batch:
            await write(wanted, batch)
        if wanted == "content":
            await store.erase_forbidden()
    await store.outbox.reset()
    return counts


def _records(path: Path) -> Iterator[tuple[str, Document]]:
    count, begun = 0, False
    try:
        with gzip.open(path) as file:
            records = bson.decode_file_iter(file)  # type: ignore[call-overload]
            version = next(records)["peirce_backup"]
            begun = True
            if version > FORMAT:
                raise NewerFormatError(
                    f"{path} is in format {version}, and this Peirce reads up to format {FORMAT}. "
                    "Upgrade Peirce."
                )
            for record in records:
                if record.get("end") == count and not file.read(1):
                    return
                count += 1
                yield COLLECTIONS[COLLECTIONS.index(record["collection"])], record["document"]
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise UsageError(f"{path} can't be read: {error.strerror}.") from error
    except (OSError, EOFError, zlib.error, bson.InvalidBSON, KeyError, ValueError, StopIteration):
        if not begun:
            raise UsageError(f"{path} is not a file made by `peirce backup`.") from None
    raise IntegrityError(f"{path} is damaged or cut short. Nothing was restored.")
