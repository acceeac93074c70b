"""A bounded pool of processes in which house bots think, so that the event loop never does."""

import asyncio
import logging
import os
import random
import time
from collections import Counter
from collections.abc import Callable

from furtif.protocol.wire import Json
from furtif.server.room.bots import THINK_WITHIN
from furtif.server.room.effects import BotJob
from furtif.server.runtime import bot_worker
from furtif.system.workers import WorkerPool

log = logging.getLogger(__name__)

MOST_PROCESSES = 4
OVERRUN_SECONDS = 5.0
"""A worker that thinks this much longer than `THINK_WITHIN` is killed. A late answer still serves a hint."""
_QUEUED_A_PROCESS = 32
_RETURN_SECONDS = 0.03
"""Kept for the answer to reach the room."""
_REFUSAL_SECONDS = (0.1, 0.17)
"""A bot whose job is refused plays on the event loop, and at instant pace asks again. Refused at once, or
all together, the bots of a few tables would take the whole loop."""


class BotPool:
    """The server's queue of `BotJob`s, and the workers that do them."""

    def __init__(self, counts: Counter[str], processes: int | None = None) -> None:
        size = processes or max(1, min(MOST_PROCESSES, (os.cpu_count() or 1) - 1))
        self._pool = WorkerPool(bot_worker.set_up, size, quiet=True)  # a traceback may quote a hand
        self._counts, self._free_places = counts, size * _QUEUED_A_PROCESS

    def warm_up(self) -> None:
        self._pool.warm_up()

    def think(self, job: BotJob, then: Callable[[Json | None], None]) -> None:
        """`then` is called later, once: with None if there was no time for the job, or if it failed."""
        if self._pool.closed or not self._free_places:
            self._counts["thoughts_skipped"] += 1
            asyncio.get_running_loop().call_later(random.uniform(*_REFUSAL_SECONDS), then, None)
            return

        def answered(future: asyncio.Future[Json | str | None]) -> None:
            self._free_places += 1
            answer = None if future.cancelled() else future.exception() or future.result()
            action = (
                answer if isinstance(answer, dict) and answer in job.observation.prompt["legal"] else None
            )
            if answer is not action and not self._pool.closed:
                cause = type(answer).__name__ if isinstance(answer, Exception) else answer
                cause = cause if isinstance(cause, str) else "illegal"
                log.error("a house bot failed to think (%s), and plays as `normal`", cause)
            self._counts["thoughts" if action else "thoughts_skipped"] += 1
            then(action)

        self._free_places -= 1
        deadline = time.monotonic() + THINK_WITHIN - _RETURN_SECONDS
        thinking = self._pool.submit((job, deadline), THINK_WITHIN + OVERRUN_SECONDS)
        asyncio.wrap_future(thinking).add_done_callback(answered)

    async def aclose(self) -> None:
        self._pool.closed = True  # now, since `think` may be called before the thread runs
        await asyncio.to_thread(self._pool.close)
