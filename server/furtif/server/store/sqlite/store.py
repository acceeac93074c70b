"""The default store: one SQLite file, with one thread that writes it and one that reads it."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, ExitStack
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from furtif.server.store.interface import Change, Entry, Probe, StoreDamaged, StoreError, Token
from furtif.server.store.queries import IDLE, OLD_REPLAYS, Store
from furtif.server.store.sqlite import journal
from furtif.server.store.sqlite.changes import apply_all
from furtif.server.store.sqlite.file import DATABASE, open_folder, open_for_reading
from furtif.server.store.sqlite.worker import Worker

T = TypeVar("T")


class ThreadedConnection(NamedTuple):
    """A connection to the file, and the only thread that uses it."""

    thread: Worker
    database: sqlite3.Connection

    @classmethod
    async def open(
        cls, name: str, connect: Callable[[], tuple[sqlite3.Connection, ExitStack]], stack: AsyncExitStack
    ) -> Self:
        """Both end with `stack`."""
        thread = Worker(name)
        stack.callback(thread.stop)
        database, opened = await thread.do(connect)
        stack.push_async_callback(thread.do, opened.close)
        return cls(thread, database)

    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """As one transaction."""

        def transaction() -> T:
            with self.database:
                return work(self.database)

        try:
            return await self.thread.do(transaction)
        except sqlite3.Error as error:
            damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT
            raise (StoreDamaged if damaged else StoreError)(str(error)) from error


class SqliteStore(Store):
    """With a write-ahead log, a read sees every commit that ended before it began, and none waits for it."""

    def __init__(
        self, writer: ThreadedConnection, reader: ThreadedConnection, opened: AsyncExitStack, path: Path
    ) -> None:
        self._writer, self._reader, self._opened, self._path = writer, reader, opened, path

    @classmethod
    async def open(cls, folder: Path) -> Self:
        # The writer closes last, since only it can fold the log into the file.
        async with AsyncExitStack() as stack:
            writer = await ThreadedConnection.open("furtif-store", lambda: open_folder(folder), stack)
            reader = await ThreadedConnection.open("furtif-reads", lambda: open_for_reading(folder), stack)
            return cls(writer, reader, stack.pop_all(), folder / DATABASE)

    async def write(self, changes: Sequence[Change]) -> None:
        def write(database: sqlite3.Connection) -> None:
            # SQLite goes on writing to a file that was deleted.
            if Probe in map(type, changes) and not self._path.exists():
                raise StoreError(f"{self._path} is gone")
            apply_all(database, changes)

        await self._writer.run(write)

    async def redeem(self, hash: str, now: float, token: Token) -> str | None:
        def redeem(database: sqlite3.Connection) -> str | None:
            query = """
                SELECT player FROM transfers WHERE hash = ?1 AND expires > ?2
                UNION ALL SELECT player FROM keys WHERE hash = ?1
            """
            for (player,) in database.execute(query, (hash, now)).fetchall():
                database.execute("DELETE FROM transfers WHERE hash = ?", [hash])
                apply_all(database, [token._replace(player=player)])
                return str(player)
            return None

        return await self._writer.run(redeem)

    async def journal(self, room: str) -> list[Entry]:
        heads = await self._select("SELECT last, number FROM heads WHERE room = ?1", room)
        start, length = heads[0] if heads else (None, None)
        newest_first: list[Entry] = []
        while start:
            page, start = await self._reader.run(partial(journal.page_back, room, start))
            newest_first += page
        if heads and not (newest_first and newest_first[0].number == length):
            raise StoreDamaged(f"record {length} is missing")
        return await super().journal(room) + newest_first[::-1]

    async def _journal_page(self, room: str, after: int) -> list[Entry]:
        return await self._reader.run(partial(journal.keyed_page, room, after))

    async def forget_room(self, room: str, before: float | None) -> None:
        def forget(database: sqlite3.Connection) -> None:
            query = f"DELETE FROM rooms WHERE code = ?2 AND (?1 IS NULL OR {IDLE})"
            if database.execute(query, (before, room)).rowcount:
                if before is None:
                    closed = "REPLACE INTO exits SELECT player, room, 'closed' FROM members WHERE room = ?"
                    database.execute(closed, [room])
                journal.forget(room, database)
                database.execute("DELETE FROM members WHERE room = ?", [room])

        await self._writer.run(forget)
        try:
            while await self._writer.run(journal.erase_some):
                pass
        except StoreDamaged:  # what cannot be read stays in the file, and must not hold later rooms up
            await self._writer.run(journal.drop_the_head)

    async def forget_replays(self, before: float, most: int) -> int:
        def forget(database: sqlite3.Connection) -> int:
            digests = database.execute(OLD_REPLAYS, (before, most)).fetchall()
            database.executemany("DELETE FROM replays WHERE digest = ?", digests)
            database.executemany("DELETE FROM history WHERE digest = ?", digests)
            return len(digests)

        return await self._writer.run(forget)

    async def aclose(self) -> None:
        await self._opened.aclose()

    async def _select(self, query: str, *values: object) -> list[Any]:
        return await self._reader.run(lambda database: database.execute(query, values).fetchall())
