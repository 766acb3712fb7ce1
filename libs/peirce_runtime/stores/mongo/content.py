"""Erasable content. With no transactions, the order of the steps keeps an erased tag out."""

import time
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from bson import ObjectId
from pymongo import IndexModel, UpdateOne

from peirce_runtime.stores.batching import Batched
from peirce_runtime.stores.mongo.connection import INLINE_BYTES, Connection, Document
from peirce_runtime.stores.protocol import Content

INDEXES = [IndexModel("tags"), IndexModel("request", sparse=True), IndexModel("stored")]
_IDS_A_QUERY = 20_000


class MongoContent:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._retrying = connection.retrying
        self._content = connection["content"]
        self._forbidden = connection["forbidden"]
        self._put = Batched(self._put_all)
        self._get = Batched(self._get_all)

    async def put(self, contents: Sequence[Content]) -> set[str]:
        return await self._put(contents) if contents else set()

    async def _put_all(self, groups: list[Sequence[Content]]) -> list[set[str]]:
        contents = [content for group in groups for content in group]
        forbidden = await self._forbidden_among(contents)
        kept = [content for content in contents if forbidden.isdisjoint(content.tags)]
        if kept:
            await self._write(kept)
        # An erasure that began after the first look may have passed before the write.
        if late := await self._forbidden_among(kept):
            await self._delete({"tags": {"$in": sorted(late)}})
        forbidden |= late
        return [{c.id for c in group if not forbidden.isdisjoint(c.tags)} for group in groups]

    async def _write(self, contents: Sequence[Content]) -> None:
        documents = [await self._document(content) for content in contents]
        writes = [
            UpdateOne(
                {"_id": content.id},
                {"$setOnInsert": document, "$addToSet": {"tags": {"$each": list(content.tags)}}},
                upsert=True,
            )
            for content, document in zip(contents, documents, strict=True)
        ]
        await self._retrying(lambda: self._content.bulk_write(writes, ordered=False))
        for content, document in zip(contents, documents, strict=True):
            if "blob" in document and not await self._find(
                {"_id": content.id, "blob": document["blob"]}, "_id"
            ):
                await self._connection.delete_blobs([document["blob"]])

    async def _document(self, content: Content) -> Document:
        document: Document = {"salt": content.salt, "run": content.run, "key": content.key}
        document["stored"] = time.time()
        if content.request is not None:
            document["request"] = content.request
        if len(content.body) <= INLINE_BYTES:
            return {**document, "body": content.body}
        about = {"content": content.id, "tags": list(content.tags)}
        return {**document, "blob": await self._connection.upload(content.body, about)}

    async def _forbidden_among(self, contents: Iterable[Content]) -> set[str]:
        tags = sorted({tag for content in contents for tag in content.tags})
        if not tags:
            return set()
        query = {"_id": {"$in": tags}}
        rows = await self._retrying(lambda: self._forbidden.find(query).to_list(None))
        return {row["_id"] for row in rows}

    async def get(self, ids: Sequence[str]) -> dict[str, Content]:
        return await self._get(ids) if ids else {}

    async def _get_all(self, groups: list[Sequence[str]]) -> list[dict[str, Content]]:
        found: dict[str, Content] = {}
        for document in await self._by_id([i for ids in groups for i in ids], {"tags": 0}):
            if content := await self._opened(document):
                found[content.id] = content
        return [{i: found[i] for i in ids if i in found} for ids in groups]

    async def _by_id(self, ids: Sequence[str], fields: Document) -> list[Document]:
        async def find() -> list[Document]:
            found: list[Document] = []
            for start in range(0, len(ids), _IDS_A_QUERY):
                query = {"_id": {"$in": list(ids[start : start + _IDS_A_QUERY])}}
                cursor = self._connection.latest["content"].find(
                    query, fields, batch_size=_IDS_A_QUERY
                )
                found += await cursor.to_list(None)
            return found

        return await self._retrying(find)

    async def _opened(self, document: Document) -> Content | None:
        body = document.get("body")
        if "blob" in document:
            body = await self._connection.download(document["blob"])
        if body is None:
            return None
        return Content(
            document["_id"],
            body.encode() if isinstance(body, str) else body,
            document["salt"],
            run=document["run"],
            key=document["key"],
            request=document.get("request"),
        )

    async def tags(self, ids: Sequence[str]) -> dict[str, list[str]]:
        documents = await self._by_id(ids, {"tags": 1})
        return {d["_id"]: sorted(d["tags"]) for d in documents if d["tags"]}

    async def tag(self, content_id: str, tags: Sequence[str]) -> None:
        update = {"$addToSet": {"tags": {"$each": list(tags)}}}
        await self._retrying(lambda: self._content.update_one({"_id": content_id}, update))
        if await self._forbidden_among([Content(content_id, b"", tags=tags)]):
            await self._delete({"_id": content_id})

    async def recording(self, request: str) -> Content | None:
        document = await self._connection.durably(
            lambda: self._content.find_one(
                {"request": request}, {"tags": 0}, sort=[("stored", 1)], hint=[("request", 1)]
            )
        )
        return await self._opened(document) if document else None

    async def tagged(self, tag: str) -> list[tuple[str, str]]:
        return [(d["_id"], d["run"]) for d in await self._find({"tags": tag}, "run")]

    async def untagged(self) -> list[tuple[str, str, str]]:
        return [
            (d["_id"], d["run"], d["key"]) for d in await self._find({"tags": []}, "run", "key")
        ]

    async def forbid(self, tag: str) -> None:
        await self._retrying(lambda: self._forbidden.replace_one({"_id": tag}, {}, upsert=True))

    async def erase(self, tag: str, also: Sequence[str] = ()) -> None:
        await self.forbid(tag)
        await self._delete({"tags": tag})
        await self.discard(also)
        await self._delete_blobs({"metadata.tags": tag})

    async def erase_forbidden(self) -> None:
        """Finish erasures that a crash or a restore left half done."""
        async for row in self._connection.scan("forbidden", {}):
            if await self._find({"tags": row["_id"]}, "_id"):
                await self.erase(row["_id"])

    async def loose(self, after: float, before: float) -> list[tuple[str, str]]:
        query = {"stored": {"$gte": after, "$lt": before}, "request": None, "key": {"$ne": ""}}
        return [(d["_id"], d["run"]) for d in await self._find(query, "run")]

    async def discard(self, ids: Sequence[str]) -> None:
        for start in range(0, len(ids), _IDS_A_QUERY):
            await self._delete({"_id": {"$in": list(ids[start : start + _IDS_A_QUERY])}})

    async def discard_stray_blobs(self, before: float) -> None:
        """Uploads that a crash cut short, or kept from the document that was to name them."""
        old = {"$lt": ObjectId.from_datetime(datetime.fromtimestamp(before, UTC))}
        chunks = self._connection["blobs.chunks"]
        for blob in await self._retrying(lambda: chunks.distinct("files_id", {"files_id": old})):
            if not await self._in_use(blob):
                await self._connection.delete_blobs([blob])

    async def _in_use(self, blob: ObjectId) -> bool:
        async def look() -> bool:
            file = await self._connection["blobs.files"].find_one({"_id": blob})
            about = file["metadata"] if file else {}
            holder = self._connection["commits" if "commit" in about else "content"]
            query = {"_id": about.get("commit") or about.get("content"), "blob": blob}
            return await holder.find_one(query, ["_id"]) is not None

        return await self._retrying(look)

    async def _delete(self, query: Document) -> None:
        large = await self._find({**query, "blob": {"$exists": True}}, "blob")
        await self._connection.delete_blobs([document["blob"] for document in large])
        if large:
            await self._delete_blobs({"metadata.content": {"$in": [d["_id"] for d in large]}})
        await self._retrying(lambda: self._content.delete_many(query))

    async def _delete_blobs(self, query: Document) -> None:
        files = self._connection["blobs.files"]
        await self._connection.delete_blobs(
            await self._retrying(lambda: files.distinct("_id", query))
        )

    async def _find(self, query: Document, *fields: str) -> list[Document]:
        return await self._retrying(lambda: self._content.find(query, fields).to_list(None))

    def stop_batches(self) -> None:
        self._put.close()
        self._get.close()
