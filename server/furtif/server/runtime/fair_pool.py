"""Worker processes whose time is shared evenly, so that one source of slow jobs delays only itself."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from typing import Generic

from furtif.system.workers import Job, Result, Setup, WorkerPool


@dataclass(slots=True)
class _Lane(Generic[Job, Result]):
    """The jobs of one source, oldest first."""

    used: float
    """Seconds of a worker's time, counted from what the others had used when it came."""
    waiting: deque[tuple[Job, float, asyncio.Future[Result]]] = field(default_factory=deque)
    running: int = 0


class FairPool(Generic[Job, Result]):
    """A `WorkerPool` for the event loop. The next job is from the source that has used the least time."""

    def __init__(self, setup: Setup[Job, Result], size: int) -> None:
        self.processes = WorkerPool(setup, size, quiet=True)  # a traceback may quote a hand
        self._free = size
        self._lanes: dict[str, _Lane[Job, Result]] = {}
        self._least_used = 0.0

    def unfinished(self, source: str) -> int:
        lane = self._lanes.get(source)
        return len(lane.waiting) + lane.running if lane else 0

    def submit(self, source: str, job: Job, within: float) -> asyncio.Future[Result]:
        """As `WorkerPool.submit`. The future is cancelled if the pool closes before the job starts."""
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        lane = self._lanes.setdefault(source, _Lane(self._least_used))
        lane.waiting.append((job, within, future))
        self._start_jobs()
        return future

    async def aclose(self) -> None:
        self.processes.closed = True  # now, since `submit` may be called before the thread runs
        self._start_jobs()
        await asyncio.to_thread(self.processes.close)

    def _start_jobs(self) -> None:
        while (self._free or self.processes.closed) and (
            lanes := [lane for lane in self._lanes.values() if lane.waiting]
        ):
            lane = min(lanes, key=lambda each: each.used)
            job, within, future = lane.waiting.popleft()
            if self.processes.closed or future.cancelled():
                future.cancel()
                continue
            self._least_used = max(self._least_used, lane.used)
            self._free -= 1
            lane.running += 1
            running = asyncio.wrap_future(self.processes.submit(job, within))
            running.add_done_callback(partial(self._finish, lane, future, time.monotonic()))

    def _finish(
        self,
        lane: _Lane[Job, Result],
        future: asyncio.Future[Result],
        began: float,
        done: asyncio.Future[Result],
    ) -> None:
        self._free += 1
        lane.running -= 1
        lane.used += time.monotonic() - began
        error = None if done.cancelled() else done.exception()
        if done.cancelled() or future.cancelled():
            future.cancel()
        elif error:
            future.set_exception(error)
        else:
            future.set_result(done.result())
        self._forget_idle_lanes()
        self._start_jobs()

    def _forget_idle_lanes(self) -> None:
        """One that is ahead of the busy lanes is kept: a pause between its jobs must not clear its debt."""
        busy = {source for source, lane in self._lanes.items() if lane.waiting or lane.running}
        self._lanes = {
            source: lane
            for source, lane in self._lanes.items()
            if source in busy or (busy and lane.used > self._least_used)
        }
