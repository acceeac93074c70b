"""The default store: one SQLite file, worked by one thread."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Self, TypeVar

from furtif.server.store.interface import (
    Change,
    Entry,
    Material,
    Membership,
    Player,
    StoreError,
    StoreInUse,
    Summary,
)

T = TypeVar("T")

DATABASE = "furtif.db"
_APPLICATION_ID = int.from_bytes(b"Furt")

_MIGRATIONS = (
    """
    CREATE TABLE players (id TEXT PRIMARY KEY, name TEXT NOT NULL, token_hash TEXT NOT NULL UNIQUE);
    CREATE TABLE rooms (code TEXT PRIMARY KEY, status TEXT NOT NULL, unix_time REAL NOT NULL);
    CREATE TABLE members (player TEXT, room TEXT, PRIMARY KEY (player, room)) WITHOUT ROWID;
    CREATE TABLE materials (digest TEXT PRIMARY KEY, text TEXT NOT NULL);
    CREATE TABLE journal (
        room TEXT, number INTEGER, unix_time REAL NOT NULL, record TEXT NOT NULL, PRIMARY KEY (room, number)
    ) WITHOUT ROWID;
    """,
)
"""A database's `user_version` is how many of these it has had. Released ones never change."""


class SqliteStore:
    def __init__(self, thread: ThreadPoolExecutor, database: sqlite3.Connection, opened: ExitStack) -> None:
        self._thread, self._database, self._opened = thread, database, opened

    @classmethod
    async def open(cls, folder: Path) -> Self:
        thread = ThreadPoolExecutor(1, "furtif-store")
        try:
            return cls(thread, *await asyncio.get_running_loop().run_in_executor(thread, _open, folder))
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
        query = "SELECT room, number, unix_time, record FROM journal WHERE room = ? ORDER BY number"
        return [Entry(*row) for row in await self._select(query, room)]

    async def material(self, digest: str) -> str | None:
        rows = await self._select("SELECT text FROM materials WHERE digest = ?", digest)
        return str(rows[0][0]) if rows else None

    async def aclose(self) -> None:
        await self._run(self._opened.close)
        self._thread.shutdown()

    async def _select(self, query: str, *values: object) -> list[Any]:
        return await self._run(lambda: self._database.execute(query, values).fetchall())

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except sqlite3.Error as error:
            raise StoreError(str(error)) from error


def _write(database: sqlite3.Connection, changes: Sequence[Change]) -> None:
    with database:
        for change in changes:
            match change:
                case Entry():
                    database.execute("INSERT INTO journal VALUES (?, ?, ?, ?)", change)
                case Summary():
                    database.execute("REPLACE INTO rooms VALUES (?, ?, ?)", change)
                case Material():
                    database.execute("INSERT OR IGNORE INTO materials VALUES (?, ?)", change)
                case Player():
                    database.execute("REPLACE INTO players VALUES (?, ?, ?)", change)
                case Membership(player, room, True):
                    database.execute("REPLACE INTO members VALUES (?, ?)", (player, room))
                case Membership(player, room, False):
                    database.execute("DELETE FROM members WHERE player = ? AND room = ?", (player, room))


def _open(folder: Path) -> tuple[sqlite3.Connection, ExitStack]:
    with ExitStack() as opened:
        try:
            for each in (*reversed(folder.parents), folder):
                if not each.is_dir():
                    each.mkdir(0o700, exist_ok=True)
            # Opened here first for the system's own reason, and so that only we can read the hands.
            for name in ("lock", DATABASE):
                if not (folder / name).exists():
                    (folder / name).touch(0o600)
            _lock(opened.enter_context(closing(sqlite3.connect(folder / "lock", timeout=0))), folder)
            database = opened.enter_context(closing(sqlite3.connect(folder / DATABASE)))
            _migrate(database, folder / DATABASE)
        except FileExistsError:
            raise StoreError(f"cannot use the data folder {folder}: a file is in its way") from None
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StoreError(f"cannot use the data folder {folder}: {cause}") from None
        return database, opened.pop_all()


def _lock(lock: sqlite3.Connection, folder: Path) -> None:
    """SQLite's own file lock works on every system, and ends with the process however that ends."""
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise StoreInUse(f"another Furtif server is using the data folder {folder}") from None
        raise


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    (application,) = database.execute("PRAGMA application_id").fetchone()
    if application != _APPLICATION_ID and database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise StoreError(f"{path} is not a Furtif database")
    if version > len(_MIGRATIONS):
        raise StoreError(f"{path} was written by a newer Furtif (format {version}); upgrade to open it")
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = FULL")
    database.execute("PRAGMA fullfsync = ON")  # macOS otherwise leaves commits in the drive's cache
    for number, script in enumerate(_MIGRATIONS[version:], version + 1):
        marks = f"PRAGMA user_version = {number}; PRAGMA application_id = {_APPLICATION_ID};"
        database.executescript(f"BEGIN; {script} {marks} COMMIT;")
    # A read-only file opens without complaint; find out now rather than at the first move.
    database.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")
