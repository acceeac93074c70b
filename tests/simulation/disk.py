"""The real store, on a database in memory that outlives a crash, behind a gate that a schedule works."""

import asyncio
import sqlite3
import tempfile
from collections import deque
from contextlib import AsyncExitStack
from functools import cache
from pathlib import Path

from furtif.server.store.interface import StoreError
from furtif.server.store.sqlite.file import open_folder
from furtif.server.store.sqlite.store import SqliteStore, ThreadedConnection

FAILURE = "the simulated disk has failed"


@cache
def _template():
    copy = sqlite3.connect(":memory:")
    with tempfile.TemporaryDirectory() as folder:
        database, opened = open_folder(Path(folder))
        with opened:
            database.execute("PRAGMA journal_mode = DELETE")
            database.backup(copy)
    return copy


def empty_database():
    database = sqlite3.connect(":memory:")
    _template().backup(database)
    return database


class _NoThread:
    """A thread would let the system choose the order of events."""

    def do(self, work):
        future = asyncio.get_running_loop().create_future()
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        return future


class Gate:
    """Reads and writes wait in one line."""

    def __init__(self, database):
        both = ThreadedConnection(_NoThread(), database)
        self._store = SqliteStore(both, both, AsyncExitStack(), Path(":memory:"))
        self.line = deque()

    def __getattr__(self, name):
        async def call(*arguments):
            verdict = asyncio.get_running_loop().create_future()
            self.line.append((name, verdict))
            if await verdict == "fail":
                raise StoreError(FAILURE)
            result = await getattr(self._store, name)(*arguments)
            if verdict.result() == "land, and fail":
                raise StoreError(FAILURE)
            if verdict.result() == "land":
                await asyncio.Event().wait()
            return result

        return call

    @property
    def is_writing(self):
        return bool(self.line) and self.line[0][0] == "write"

    def admit(self, verdict="pass"):
        """The first in line may `pass`, `fail`, `land` with no word to its caller, or `land, and fail`."""
        _, waiting = self.line.popleft()
        if not waiting.cancelled():
            waiting.set_result(verdict)
