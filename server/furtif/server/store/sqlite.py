"""The default store: one SQLite file, worked by one thread."""

import asyncio
import sqlite3
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TypeVar

from furtif.server.store.interface import (
    Change,
    Entry,
    Kept,
    Material,
    Membership,
    Player,
    StoreDamaged,
    StoreError,
    Summary,
)
from furtif.server.store.sqlite_file import open_folder

T = TypeVar("T")

_IDLE = "unix_time < ? AND status != 'playing'"
_SUMMARISE = """
    INSERT INTO rooms (code, status, unix_time) VALUES (?, ?, ?)
    ON CONFLICT (code) DO UPDATE SET status = excluded.status, unix_time = excluded.unix_time
"""


class SqliteStore:
    def __init__(self, thread: ThreadPoolExecutor, database: sqlite3.Connection, opened: ExitStack) -> None:
        self._thread, self._database, self._opened = thread, database, opened

    @classmethod
    async def open(cls, folder: Path) -> Self:
        thread = ThreadPoolExecutor(1, "furtif-store")
        try:
            return cls(thread, *await asyncio.get_running_loop().run_in_executor(thread, open_folder, folder))
        except BaseException:
            thread.shutdown()
            raise

    async def write(self, changes: Sequence[Change]) -> None:
        await self._run(lambda: _write(self._database, changes))

    async def player(self, token_hash: str) -> Player | None:
        rows = await self._select("SELECT id, name, token_hash FROM players WHERE token_hash = ?", token_hash)
        return Player(*rows[0]) if rows else None

    async def rooms_of(self, player: str, since: float, most: int) -> list[str]:
        query = """
            SELECT code FROM members JOIN rooms ON code = room
            WHERE player = ? AND (status = 'playing' OR unix_time >= ?)
            ORDER BY status = 'playing' DESC, unix_time DESC LIMIT ?
        """
        return [code for (code,) in await self._select(query, player, since, most)]

    async def journal(self, room: str) -> list[Entry]:
        query = """
            SELECT room, number, unix_time, CAST(record AS BLOB), checksum FROM journal
            WHERE room = ? ORDER BY number
        """
        return await self._run(lambda: [_entry(*row) for row in self._database.execute(query, [room])])

    async def material(self, digest: str) -> str | None:
        return await self._text("SELECT text FROM materials WHERE digest = ?", digest)

    async def has_room(self, room: str) -> bool:
        return bool(await self._select("SELECT 1 FROM rooms WHERE code = ?", room))

    async def has_replay(self, digest: str) -> bool:
        return bool(await self._select("SELECT 1 FROM replays WHERE digest = ?", digest))

    async def replay(self, digest: str) -> str | None:
        return await self._text("SELECT text FROM replays WHERE digest = ?", digest)

    async def last_replay(self, room: str) -> str | None:
        return await self._text("SELECT replay FROM rooms WHERE code = ?", room)

    async def idle_rooms(self, before: float, most: int) -> list[str]:
        query = f"SELECT code FROM rooms WHERE {_IDLE} LIMIT ?"
        return [code for (code,) in await self._select(query, before, most)]

    async def forget_room(self, room: str, before: float) -> None:
        def forget() -> None:
            with self._database as database:
                if database.execute(f"DELETE FROM rooms WHERE {_IDLE} AND code = ?", (before, room)).rowcount:
                    database.execute("DELETE FROM journal WHERE room = ?", [room])
                    database.execute("DELETE FROM members WHERE room = ?", [room])

        await self._run(forget)

    async def forget_replays(self, before: float, most: int) -> int:
        def forget() -> int:
            old = "SELECT digest FROM replays WHERE unix_time < ? LIMIT ?"
            with self._database as database:
                return database.execute(
                    f"DELETE FROM replays WHERE digest IN ({old})", (before, most)
                ).rowcount

        return await self._run(forget)

    async def aclose(self) -> None:
        await self._run(self._opened.close)
        self._thread.shutdown()

    async def _text(self, query: str, key: str) -> str | None:
        rows = await self._select(query, key)
        return rows[0][0] if rows else None

    async def _select(self, query: str, *values: object) -> list[Any]:
        return await self._run(lambda: self._database.execute(query, values).fetchall())

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except sqlite3.Error as error:
            damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT
            raise (StoreDamaged if damaged else StoreError)(str(error)) from error


def _write(database: sqlite3.Connection, changes: Sequence[Change]) -> None:
    with database:
        for change in changes:
            match change:
                case Entry():
                    row = (*change, zlib.crc32(change.record.encode()))
                    database.execute("INSERT INTO journal VALUES (?, ?, ?, ?, ?)", row)
                case Summary():
                    database.execute(_SUMMARISE, change)
                case Kept(digest, unix_time, text, room):
                    database.execute("REPLACE INTO replays VALUES (?, ?, ?)", (digest, unix_time, text))
                    database.execute("UPDATE rooms SET replay = ? WHERE code = ?", (digest, room))
                case Material():
                    database.execute("INSERT OR IGNORE INTO materials VALUES (?, ?)", change)
                case Player():
                    database.execute("REPLACE INTO players VALUES (?, ?, ?)", change)
                case Membership(player, room, True):
                    database.execute("REPLACE INTO members VALUES (?, ?)", (player, room))
                case Membership(player, room, False):
                    database.execute("DELETE FROM members WHERE player = ? AND room = ?", (player, room))


def _entry(room: str, number: int, unix_time: float, record: bytes, checksum: int | None) -> Entry:
    """Records of format 1 have no checksum."""
    if checksum not in (None, zlib.crc32(record)):
        raise StoreDamaged(f"record {number} is not as it was written")
    return Entry(room, number, unix_time, record.decode(errors="replace"))
