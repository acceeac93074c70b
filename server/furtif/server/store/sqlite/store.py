"""The default store: one SQLite file, worked by one thread."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TypeVar

from furtif.server.store.interface import Change, Entry, Probe, StoreDamaged, StoreError, Token
from furtif.server.store.queries import IDLE, JOURNAL_PAGE, OLD_REPLAYS, Store, checked_entry
from furtif.server.store.sqlite.changes import apply_all
from furtif.server.store.sqlite.file import DATABASE, open_folder
from furtif.server.store.sqlite.worker import Worker

T = TypeVar("T")


class SqliteStore(Store):
    def __init__(self, thread: Worker, database: sqlite3.Connection, opened: ExitStack, path: Path) -> None:
        self._thread, self._database, self._opened, self._path = thread, database, opened, path

    @classmethod
    async def open(cls, folder: Path) -> Self:
        thread = Worker("furtif-store")
        try:
            database, opened = await thread.do(lambda: open_folder(folder))
            return cls(thread, database, opened, folder / DATABASE)
        except BaseException:
            thread.stop()
            raise

    async def write(self, changes: Sequence[Change]) -> None:
        def write() -> None:
            # SQLite goes on writing to a file that was deleted.
            if Probe in map(type, changes) and not self._path.exists():
                raise StoreError(f"{self._path} is gone")
            apply_all(self._database, changes)

        await self._run(write)

    async def redeem(self, hash: str, now: float, token: Token) -> str | None:
        def redeem() -> str | None:
            query = "SELECT player FROM transfers WHERE hash = ? AND expires > ?"
            for (player,) in self._database.execute(query, (hash, now)).fetchall():
                self._database.execute("DELETE FROM transfers WHERE hash = ?", [hash])
                apply_all(self._database, [token._replace(player=player)])
                return str(player)
            return None

        return await self._run(redeem)

    async def _journal_page(self, room: str, after: int) -> list[Entry]:
        query = """
            SELECT room, number, unix_time, CAST(record AS BLOB), checksum FROM journal
            WHERE room = ? AND number > ? ORDER BY number LIMIT ?
        """
        values = room, after, JOURNAL_PAGE
        return await self._run(lambda: [checked_entry(*row) for row in self._database.execute(query, values)])

    async def forget_room(self, room: str, before: float | None) -> None:
        def forget() -> None:
            query = f"DELETE FROM rooms WHERE code = ?2 AND (?1 IS NULL OR {IDLE})"
            if self._database.execute(query, (before, room)).rowcount:
                if before is None:
                    closed = "REPLACE INTO exits SELECT player, room, 'closed' FROM members WHERE room = ?"
                    self._database.execute(closed, [room])
                self._database.execute("DELETE FROM journal WHERE room = ?", [room])
                self._database.execute("DELETE FROM members WHERE room = ?", [room])

        await self._run(forget)

    async def forget_replays(self, before: float, most: int) -> int:
        query = f"DELETE FROM replays WHERE digest IN ({OLD_REPLAYS})"
        return await self._run(lambda: self._database.execute(query, (before, most)).rowcount)

    async def aclose(self) -> None:
        await self._thread.do(self._opened.close)
        self._thread.stop()

    async def _select(self, query: str, *values: object) -> list[Any]:
        return await self._run(lambda: self._database.execute(query, values).fetchall())

    async def _run(self, work: Callable[[], T]) -> T:
        """On the store's thread, as one transaction."""

        def transaction() -> T:
            with self._database:
                return work()

        try:
            return await self._thread.do(transaction)
        except sqlite3.Error as error:
            damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT
            raise (StoreDamaged if damaged else StoreError)(str(error)) from error
