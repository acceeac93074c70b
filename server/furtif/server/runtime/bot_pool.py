"""Bounded pools of processes in which house bots think, so that the event loop never does."""

import asyncio
import logging
import os
import random
import time
from collections import Counter
from collections.abc import Callable

from furtif.protocol.wire import Json
from furtif.server.room.effects import BotJob
from furtif.server.runtime import bot_worker
from furtif.server.runtime.fair_pool import FairPool

log = logging.getLogger(__name__)

MOST_PROCESSES = 4
OVERRUN_SECONDS = 5.0
"""A worker that thinks this much longer than it may is killed. A late answer still serves a hint."""
_QUEUED_A_PROCESS = 32
_QUEUED_A_PACK = 500
"""More than one address has house bots: an adventure's partner waits its turn, and is not refused."""
_RETURN_SECONDS = 0.03
"""Kept for the answer to reach the room."""
_REFUSAL_SECONDS = (0.1, 0.17)
"""A bot whose job is refused plays on the event loop, and at instant pace asks again. Refused at once, or
all together, the bots of a few tables would take the whole loop."""

_Answer = Json | str | None


class BotPool:
    """The server's queues of `BotJob`s, and the workers that do them.

    Each deadline has its own workers, so a job that has 200 ms never waits behind one that may take a second.
    Packs share their workers' time evenly.
    """

    def __init__(self, counts: Counter[str], processes: int | None = None) -> None:
        self._size = processes or max(1, min(MOST_PROCESSES, (os.cpu_count() or 1) - 1))
        self._pools: dict[float, FairPool[tuple[BotJob, float], _Answer]] = {}
        self._counts, self._closed = counts, False

    def warm_up(self, within: float) -> None:
        if not self._closed:
            self._pool_for(within).processes.warm_up()

    def think(self, job: BotJob, then: Callable[[Json | None], None]) -> None:
        """`then` is called later, once: with None if there was no time for the job, or if it failed."""
        material = job.observation.material
        places = _QUEUED_A_PACK if material else self._size * _QUEUED_A_PROCESS
        if self._closed or (pool := self._pool_for(job.within)).unfinished(material) >= places:
            self._counts["thoughts_skipped"] += 1
            asyncio.get_running_loop().call_later(random.uniform(*_REFUSAL_SECONDS), then, None)
            return

        def answered(future: asyncio.Future[_Answer]) -> None:
            answer = None if future.cancelled() else future.exception() or future.result()
            action = (
                answer if isinstance(answer, dict) and answer in job.observation.prompt["legal"] else None
            )
            if answer is not action and not self._closed:
                cause = type(answer).__name__ if isinstance(answer, Exception) else answer
                cause = cause if isinstance(cause, str) else "illegal"
                log.error("a house bot failed to think (%s), and plays a quick move", cause)
            self._counts["thoughts" if action else "thoughts_skipped"] += 1
            then(action)

        deadline = time.monotonic() + job.within - _RETURN_SECONDS
        killed_after = min(job.within, bot_worker.LONGEST_THOUGHT) + OVERRUN_SECONDS
        pool.submit(material, (job, deadline), killed_after).add_done_callback(answered)

    async def aclose(self) -> None:
        self._closed = True
        await asyncio.gather(*(pool.aclose() for pool in self._pools.values()))

    def _pool_for(self, within: float) -> FairPool[tuple[BotJob, float], _Answer]:
        if within not in self._pools:
            self._pools[within] = FairPool(bot_worker.set_up, self._size)
        return self._pools[within]
