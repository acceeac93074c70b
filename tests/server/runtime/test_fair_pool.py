"""One source of slow jobs delays only itself."""

import asyncio
from concurrent.futures import Future
from types import SimpleNamespace

import pytest

from furtif.server.runtime import fair_pool
from furtif.server.runtime.fair_pool import FairPool


class Bench:
    """A pool of one worker, which is the test: a job is the seconds that it takes."""

    def __init__(self, monkeypatch):
        self.now, self.started = 0.0, asyncio.Queue()
        self.pool = FairPool(None, 1)
        monkeypatch.setattr(fair_pool, "time", SimpleNamespace(monotonic=lambda: self.now))
        monkeypatch.setattr(self.pool.processes, "submit", self._start)

    def _start(self, job, within):
        self.started.put_nowait((job, future := Future()))
        return future

    def keep_asking(self, source, seconds):
        """As a room does: its next job comes only after the answer to its last."""
        asking = self.pool.submit(source, (source, seconds), 1)
        asking.add_done_callback(lambda done: done.cancelled() or self.keep_asking(source, seconds))

    async def work(self, jobs):
        """Returns their sources."""
        sources = []
        for _ in range(jobs):
            (source, seconds), future = await self.started.get()
            self.now += seconds
            future.set_result(None)
            sources.append(source)
        return sources


@pytest.fixture
async def bench(monkeypatch):
    bench = Bench(monkeypatch)
    yield bench
    await bench.pool.aclose()


async def test_a_newcomer_waits_for_one_job_however_long_the_queue(bench):
    for _ in range(100):
        bench.keep_asking("slow", 1)
    await bench.work(5)
    bench.keep_asking("quick", 0.01)
    assert (await bench.work(3)).count("quick") >= 1


async def test_time_is_shared_and_not_turns_even_with_sources_that_pause_between_jobs(bench):
    for number in range(10):
        bench.keep_asking(f"slow {number}", 1)
    for _ in range(3):
        bench.keep_asking("quick", 0.02)
    sources = await bench.work(300)
    assert 3 <= sources.count("slow 0") <= 6
    assert sources.count("quick") > 230


async def test_a_job_that_is_no_longer_wanted_is_not_done_and_closing_cancels_the_rest(bench):
    first, unwanted, second, _, last = (bench.pool.submit("one", (name, 1), 1) for name in "abcde")
    unwanted.cancel()
    assert await bench.work(2) == ["a", "c"]
    await asyncio.gather(first, second)
    await bench.pool.aclose()
    assert last.cancelled()
