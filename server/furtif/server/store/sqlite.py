"""The default store: one SQLite file, worked by one thread."""

import asyncio
import sqlite3
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TypeVar

from furtif.server.store import sqlite_changes
from furtif.server.store.interface import (
    Ban,
    Change,
    Entry,
    Player,
    Probe,
    Standing,
    StoreDamaged,
    StoreError,
    Summary,
    Token,
)
from furtif.server.store.sqlite_file import DATABASE, open_folder

T = TypeVar("T")

_IDLE = "unix_time < ? AND status != 'playing'"
_UNBANNED = "entrant NOT IN (SELECT player FROM bans)"


class SqliteStore:
    def __init__(
        self, thread: ThreadPoolExecutor, database: sqlite3.Connection, opened: ExitStack, path: Path
    ) -> None:
        self._thread, self._database, self._opened, self._path = thread, database, opened, path

    @classmethod
    async def open(cls, folder: Path) -> Self:
        thread = ThreadPoolExecutor(1, "furtif-store")
        try:
            database, opened = await asyncio.get_running_loop().run_in_executor(thread, open_folder, folder)
            return cls(thread, database, opened, folder / DATABASE)
        except BaseException:
            thread.shutdown()
            raise

    async def write(self, changes: Sequence[Change]) -> None:
        def write() -> None:
            # SQLite goes on writing to a file that was deleted.
            if Probe in map(type, changes) and not self._path.exists():
                raise StoreError(f"{self._path} is gone")
            with self._database as database:
                sqlite_changes.apply_all(database, changes)

        await self._run(write)

    async def token(self, hash: str) -> Token | None:
        rows = await self._select("SELECT hash, player, admission FROM tokens WHERE hash = ?", hash)
        return Token(*rows[0]) if rows else None

    async def player(self, id: str) -> Player | None:
        rows = await self._select("SELECT id, name, program FROM players WHERE id = ?", id)
        return _player(*rows[0]) if rows else None

    async def players(self, named: str, most: int) -> list[Player]:
        query = "SELECT * FROM players WHERE instr(lower(name), lower(?)) ORDER BY rowid DESC LIMIT ?"
        return [_player(*row) for row in await self._select(query, named, most)]

    async def redeem(self, hash: str, now: float, token: Token) -> str | None:
        def redeem() -> str | None:
            with self._database as database:
                query = "SELECT player FROM transfers WHERE hash = ? AND expires > ?"
                for (player,) in database.execute(query, (hash, now)).fetchall():
                    database.execute("DELETE FROM transfers WHERE hash = ?", [hash])
                    sqlite_changes.apply_all(database, [token._replace(player=player)])
                    return str(player)
            return None

        return await self._run(redeem)

    async def bans(self) -> list[Ban]:
        return [Ban(*row) for row in await self._select("SELECT player, address FROM bans")]

    async def ladder(self, most: int, also: str) -> list[tuple[int, Standing, Player | None]]:
        query = f"""
            SELECT (SELECT 1 + count(*) FROM ratings WHERE rating > own.rating AND {_UNBANNED}),
                name, program, own.*
            FROM ratings AS own LEFT JOIN players ON id = entrant
            WHERE entrant = ?
                OR entrant IN (SELECT entrant FROM ratings WHERE {_UNBANNED} ORDER BY rating DESC LIMIT ?)
            ORDER BY rating DESC, entrant
        """
        return [
            (rank, Standing(*standing), _player(standing[0], name, program) if name else None)
            for rank, name, program, *standing in await self._select(query, also, most)
        ]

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

    async def unfinished_rooms(self, most: int) -> list[Summary]:
        query = """
            SELECT code, status, unix_time FROM rooms WHERE status = 'playing' ORDER BY unix_time DESC LIMIT ?
        """
        return [Summary(*row) for row in await self._select(query, most)]

    async def idle_rooms(self, before: float, most: int) -> list[str]:
        query = f"SELECT code FROM rooms WHERE {_IDLE} LIMIT ?"
        return [code for (code,) in await self._select(query, before, most)]

    async def forget_room(self, room: str, before: float | None) -> None:
        def forget() -> None:
            with self._database as database:
                query = f"DELETE FROM rooms WHERE code = ? AND (? OR {_IDLE})"
                if database.execute(query, (room, before is None, before)).rowcount:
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


def _player(id: str, name: str, program: int) -> Player:
    return Player(id, name, bool(program))


def _entry(room: str, number: int, unix_time: float, record: bytes, checksum: int | None) -> Entry:
    """Records of format 1 have no checksum."""
    if checksum not in (None, zlib.crc32(record)):
        raise StoreDamaged(f"record {number} is not as it was written")
    return Entry(room, number, unix_time, record.decode(errors="replace"))
