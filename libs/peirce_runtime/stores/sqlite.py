"""The embedded store: one SQLite file, which several processes may share."""

import asyncio
import json
import sqlite3
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self, TypeVar

from peirce_contracts.errors import NewerFormatError, PeirceError
from peirce_runtime.stores.protocol import Commit, ConflictError, Content

T = TypeVar("T")

FORMAT = 1
_BUSY_SECONDS = 60
_SCHEMA = (
    """CREATE TABLE events (run TEXT NOT NULL, seq INTEGER NOT NULL, key TEXT, text TEXT NOT NULL,
        PRIMARY KEY (run, seq), UNIQUE (run, key))""",
    """CREATE TABLE content (id TEXT PRIMARY KEY, salt TEXT NOT NULL, run TEXT NOT NULL,
        key TEXT NOT NULL, request TEXT, stored REAL NOT NULL, body BLOB NOT NULL)""",
    "CREATE INDEX content_by_request ON content (request) WHERE request IS NOT NULL",
    """CREATE TABLE tags (tag TEXT NOT NULL, id TEXT NOT NULL REFERENCES content ON DELETE CASCADE,
        PRIMARY KEY (tag, id)) WITHOUT ROWID""",
    "CREATE INDEX tags_by_id ON tags (id)",
    "CREATE TABLE forbidden (tag TEXT PRIMARY KEY)",
    "CREATE TABLE leases (name TEXT PRIMARY KEY, owner TEXT NOT NULL, until REAL NOT NULL)",
    f"PRAGMA user_version = {FORMAT}",
)
_AMONG = "IN (SELECT value FROM json_each(?))"
_CONTENT = "SELECT id, body, salt, run, key, request FROM content"


class SqliteStore:
    """All statements run on one thread, so a busy database never blocks the event loop."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="peirce-sqlite")
        self._db: sqlite3.Connection

    @classmethod
    async def open(cls, path: Path) -> Self:
        store = cls(path)
        await store._run(store._connect)
        return store

    def _connect(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._db = sqlite3.connect(self._path, timeout=_BUSY_SECONDS, isolation_level=None)
        self._use_wal()
        for pragma in ("synchronous = FULL", "secure_delete = ON", "foreign_keys = ON"):
            self._db.execute(f"PRAGMA {pragma}")
        with self._transaction():
            found = self._db.execute("PRAGMA user_version").fetchone()[0]
            if found > FORMAT:
                raise NewerFormatError(
                    f"{self._path} is in format {found}, and this Peirce reads up to format "
                    f"{FORMAT}. Upgrade Peirce."
                )
            for statement in _SCHEMA if found == 0 else ():
                self._db.execute(statement)
            self._db.execute("CREATE TABLE IF NOT EXISTS swept (id PRIMARY KEY, until REAL)")

    def _use_wal(self) -> None:
        # The switch to WAL ignores the busy timeout, and two first commands can race for it.
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)

    def _transaction(self) -> sqlite3.Connection:
        self._db.execute("BEGIN IMMEDIATE")
        return self._db

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except (sqlite3.Error, OSError) as error:
            raise PeirceError(f"The log at {self._path} can't be used: {error}.") from error

    async def _rows(self, statement: str, *values: object) -> list[Any]:
        return await self._run(lambda: self._db.execute(statement, values).fetchall())

    async def append(self, commit: Commit) -> None:
        rows = [
            (commit.run, commit.seq + offset, None if offset else commit.key, text)
            for offset, text in enumerate(commit.texts)
        ]

        def write() -> None:
            try:
                with self._transaction() as db:
                    db.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows)
            except sqlite3.IntegrityError as error:
                raise ConflictError(commit.key) from error

        await self._run(write)

    async def read(self, run: str, after: int = 0, limit: int = 5000) -> list[str]:
        query = "SELECT text FROM events WHERE run = ? AND seq > ? ORDER BY seq LIMIT ?"
        return [text for (text,) in await self._rows(query, run, after, limit)]

    async def heads(self) -> dict[str, int]:
        return dict(await self._rows("SELECT run, max(seq) FROM events GROUP BY run"))

    async def put(self, contents: Sequence[Content]) -> set[str]:
        def write() -> set[str]:
            with self._transaction() as db:
                forbidden = self._forbidden([tag for c in contents for tag in c.tags])
                kept = [c for c in contents if forbidden.isdisjoint(c.tags)]
                db.executemany(
                    "INSERT OR IGNORE INTO content VALUES (?, ?, ?, ?, ?, ?, ?)",
                    [(c.id, c.salt, c.run, c.key, c.request, time.time(), c.body) for c in kept],
                )
                db.executemany(
                    "INSERT OR IGNORE INTO tags VALUES (?, ?)",
                    [(tag, c.id) for c in kept for tag in c.tags],
                )
            return {c.id for c in contents} - {c.id for c in kept}

        return await self._run(write) if contents else set()

    def _forbidden(self, tags: Sequence[str]) -> set[str]:
        rows = self._db.execute(
            f"SELECT tag FROM forbidden WHERE tag {_AMONG}", (json.dumps(tags),)
        )
        return {tag for (tag,) in rows}

    async def get(self, ids: Sequence[str]) -> dict[str, Content]:
        rows = await self._rows(f"{_CONTENT} WHERE id {_AMONG}", json.dumps(ids)) if ids else []
        return {row[0]: _content(row) for row in rows}

    async def tags(self, ids: Sequence[str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        query = f"SELECT id, tag FROM tags WHERE id {_AMONG} ORDER BY tag"
        for content_id, tag in await self._rows(query, json.dumps(ids)):
            found.setdefault(content_id, []).append(tag)
        return found

    async def tag(self, content_id: str, tags: Sequence[str]) -> None:
        def write() -> None:
            with self._transaction() as db:
                if not self._forbidden(tags):
                    db.executemany(
                        "INSERT OR IGNORE INTO tags SELECT ?, id FROM content WHERE id = ?",
                        [(tag, content_id) for tag in tags],
                    )
                    return
                db.execute("DELETE FROM content WHERE id = ?", (content_id,))
            self._scrub()

        await self._run(write)

    async def recording(self, request: str) -> Content | None:
        rows = await self._rows(f"{_CONTENT} WHERE request = ? ORDER BY rowid LIMIT 1", request)
        return _content(rows[0]) if rows else None

    async def tagged(self, tag: str) -> list[tuple[str, str]]:
        return await self._rows(
            "SELECT id, run FROM tags JOIN content USING (id) WHERE tag = ?", tag
        )

    async def untagged(self) -> list[tuple[str, str, str]]:
        return await self._rows(
            "SELECT id, run, key FROM content WHERE id NOT IN (SELECT id FROM tags)"
        )

    async def forbid(self, tag: str) -> None:
        await self._rows("INSERT OR IGNORE INTO forbidden VALUES (?)", tag)

    async def erase(self, tag: str, also: Sequence[str] = ()) -> None:
        def write() -> None:
            with self._transaction() as db:
                db.execute("INSERT OR IGNORE INTO forbidden VALUES (?)", (tag,))
                db.execute(
                    "DELETE FROM content WHERE id IN (SELECT id FROM tags WHERE tag = ?)", (tag,)
                )
                db.execute(f"DELETE FROM content WHERE id {_AMONG}", (json.dumps(also),))
            self._scrub()

        await self._run(write)

    def _scrub(self) -> None:
        """`secure_delete` misses copies left by page splits and in the write-ahead log."""
        self._db.execute("VACUUM")
        if self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise sqlite3.OperationalError("another process is reading it, so erase again")

    async def acquire(self, name: str, owner: str, seconds: float) -> bool:
        def write() -> bool:
            now = time.time()
            changed = self._db.execute(
                """INSERT INTO leases VALUES (?, ?, ?) ON CONFLICT (name) DO UPDATE
                SET owner = excluded.owner, until = excluded.until WHERE owner = ? OR until < ?""",
                (name, owner, now + seconds, owner, now),
            )
            return changed.rowcount > 0

        return await self._run(write)

    async def release(self, name: str, owner: str) -> None:
        await self._rows("DELETE FROM leases WHERE name = ? AND owner = ?", name, owner)

    async def loose(self, after: float, before: float) -> list[tuple[str, str]]:
        return await self._rows(
            """SELECT id, run FROM content
            WHERE stored >= ? AND stored < ? AND request IS NULL AND key != ''""",
            after,
            before,
        )

    async def swept_until(self) -> float:
        return max((until for (until,) in await self._rows("SELECT until FROM swept")), default=0.0)

    async def sweep(self, ids: Sequence[str], until: float) -> None:
        await self._rows(f"DELETE FROM content WHERE id {_AMONG}", json.dumps(ids))
        await self._rows("INSERT OR REPLACE INTO swept VALUES (1, ?)", until)

    async def close(self) -> None:
        await self._run(self._db.close)
        self._thread.shutdown()


def _content(row: Any) -> Content:
    content_id, body, salt, run, key, request = row
    raw = body.encode() if isinstance(body, str) else body
    return Content(content_id, raw, salt, run=run, key=key, request=request)
