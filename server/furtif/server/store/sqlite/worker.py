"""One thread that does jobs in turn. An executor's two futures and their locks cost as much as a move."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class Worker:
    def __init__(self, name: str) -> None:
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[tuple[Callable[[], object], asyncio.Future[Any]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def do(self, job: Callable[[], T]) -> asyncio.Future[T]:
        if not self._thread.is_alive():
            raise RuntimeError("the store is closed")
        done: asyncio.Future[T] = self._loop.create_future()
        self._jobs.put((job, done))
        return done

    def stop(self) -> None:
        """After the jobs that it has."""
        self._jobs.put(None)
        self._thread.join()

    def _work(self) -> None:
        for queued in iter(self._jobs.get, None):
            self._do(*queued)
            del queued  # or an idle thread would keep its last job's data

    def _do(self, job: Callable[[], object], done: asyncio.Future[Any]) -> None:
        result, error = None, None
        try:
            result = job()
        except Exception as raised:
            error = raised
        with suppress(RuntimeError):  # the loop is closed
            self._loop.call_soon_threadsafe(_settle, done, result, error)


def _settle(done: asyncio.Future[Any], result: object, error: Exception | None) -> None:
    if done.cancelled():
        return
    if error:
        done.set_exception(error)
    else:
        done.set_result(result)
