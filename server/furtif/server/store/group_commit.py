"""Group commit: whatever all rooms appended while the last commit ran goes into the next one."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence

from furtif.server.store.interface import Change, Entry, StoreError
from furtif.server.store.queries import Store

log = logging.getLogger(__name__)

BUSY_PACE = 0.003
"""Seconds from one commit to the next while several rooms write. A commit costs as much as two moves."""


class GroupCommit:
    """The one writer of the store."""

    def __init__(self, store: Store, pace: float = 0) -> None:
        self._store, self._pace = store, pace
        self._changes: list[Change] = []
        self._callbacks: list[Callable[[bool], None]] = []
        self._writer: asyncio.Task[None] | None = None
        self.is_failing = False
        self.on_commit: Callable[[float, bool], None] = lambda seconds, durable: None

    @property
    def backlog(self) -> int:
        return len(self._callbacks)

    def append(self, changes: Sequence[Change], then: Callable[[bool], None]) -> None:
        """`then` is told whether the changes are durable. Callbacks run in the order of appending."""
        self._changes += changes
        self._callbacks.append(then)
        if self._writer is None:
            self._writer = asyncio.create_task(self._write_all())

    async def write(self, *changes: Change) -> bool:
        done = asyncio.get_running_loop().create_future()
        self.append(changes, lambda durable: None if done.cancelled() else done.set_result(durable))
        return bool(await done)

    async def drain(self) -> None:
        while self._writer:
            await asyncio.shield(self._writer)

    async def _write_all(self) -> None:
        while self._callbacks:
            changes, self._changes = self._changes, []
            callbacks, self._callbacks = self._callbacks, []
            began = time.perf_counter()
            durable = await self._commit(changes)
            if changes:
                self.is_failing = not durable
                self.on_commit(time.perf_counter() - began, durable)
            if not durable:
                # What came meanwhile builds on what was lost, and would leave a gap in a journal.
                callbacks += self._callbacks
                self._changes, self._callbacks = [], []
            for callback in callbacks:
                try:
                    callback(durable)
                except Exception:
                    log.exception("a room failed after its commit")
            if self._pace and len({each.room for each in changes + self._changes if type(each) is Entry}) > 1:
                await asyncio.sleep(began + self._pace - time.perf_counter())
        self._writer = None

    async def _commit(self, changes: list[Change]) -> bool:
        try:
            if changes:
                await self._store.write(changes)
        except StoreError as error:
            log.error("cannot write to the store: %s", error)
            return False
        except Exception:
            log.exception("cannot write to the store")
            return False
        return True
