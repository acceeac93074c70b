"""Abandons rooms of both games in every phase, by leaving and by vanishing. Afterwards memory, tasks and
timers must be back where they began. The server runs in this process, on a clock that skips its waits.

Run it as `python -m benchmarks.abandoned`.
"""

import argparse
import asyncio
import gc
import logging
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice, product
from logging.handlers import BufferingHandler
from pathlib import Path
from random import Random

from benchmarks.leavers import PHASES, Phase, Scene, StagedRest
from benchmarks.soaking import PATIENCE, conclude, resident_mib
from furtif.games import GAMES
from furtif.games.rest import crossing, odds, view
from furtif.server.app import Running, Settings, running
from furtif.server.limits import NO_RATE_LIMITS, Limits
from furtif.server.runtime.room_timer import LINGER
from furtif.server.store.sqlite.store import SqliteStore

WAYS = list(product(PHASES, (True, False)))
AT_ONCE = 2 * len(WAYS)
WARM_UP = 2 * AT_ONCE
"""Rooms before the first count, so that imports and caches are not taken for a leak."""
ALLOWED = {"other objects": 500, "memory blocks": 5000, "RSS in MiB": 10}
"""How far these may drift, whatever the number of rooms. All else must not change at all."""
CARD_TABLES = (view._preview, view.shown_path, odds.holds_fewer, crossing.path_of)
"""Caches that the deck bounds, but that take thousands of games to fill. They are emptied before a count."""


@dataclass(eq=False)
class Alarm:
    pending: set["Alarm"]
    when: float
    callback: Callable[[], None]

    def cancel(self) -> None:
        self.pending.discard(self)

    def ring(self) -> None:
        if self in self.pending:
            self.cancel()
            self.callback()


class SkippingClock:
    def __init__(self) -> None:
        self.alarms: set[Alarm] = set()
        self._now, self.resumed_at = 0.0, float("-inf")

    def now(self) -> float:
        return self._now

    def unix_time(self) -> float:
        return self._now

    def call_at(self, when: float, callback: Callable[[], None]) -> Alarm:
        self.alarms.add(alarm := Alarm(self.alarms, when, callback))
        if when <= self._now:
            asyncio.get_running_loop().call_soon(alarm.ring)
        return alarm

    def skip(self, seconds: float) -> None:
        end = self._now + seconds
        while (alarm := min(self.alarms, key=lambda each: each.when, default=None)) and alarm.when <= end:
            self._now = max(self._now, alarm.when)
            alarm.ring()
        self._now = end


class Soak:
    def __init__(self, server: Running, clock: SkippingClock) -> None:
        self._url, self._loaded = f"ws{server.address.removeprefix('http')}/ws", server.core.rooms.loaded
        self._clock, self._rng = clock, Random(1)
        self._post = server.core.services.delivery
        self._idle_tasks = len(asyncio.all_tasks())
        self.faults: list[str] = []

    async def abandon(self, rooms: int) -> None:
        ways = islice(cycle(WAYS), rooms)
        while batch := list(islice(ways, AT_ONCE)):
            async with asyncio.timeout(PATIENCE):
                await asyncio.gather(*(self._abandon_one(*phase, politely) for phase, politely in batch))
                # A request has a task, and so has a commit.
                while len(self._post) or len(asyncio.all_tasks()) > self._idle_tasks:
                    await asyncio.sleep(0.001)
            lengths = self._journal_lengths()
            self._clock.skip(LINGER - 1)
            if not self._journal_lengths().items() <= lengths.items():
                self.faults.append("a room played on with nobody there")
            self._clock.skip(2)

    async def census(self) -> dict[str, float]:
        await asyncio.sleep(0)  # the loop drops its cancelled timers as it turns
        for table in CARD_TABLES:
            table.cache_clear()
        gc.collect()
        objects, now = gc.get_objects(), asyncio.get_running_loop().time()
        ours = sum(str(type(each).__module__).startswith("furtif.server.") for each in objects)
        timers = [each for each in objects if type(each) is asyncio.TimerHandle]
        return {
            "loaded rooms": len(self._loaded),
            "tasks": len(asyncio.all_tasks()),
            "timers": len(self._clock.alarms) + sum(not t.cancelled() and t.when() > now for t in timers),
            "open files": len(list(Path("/proc/self/fd").iterdir())),
            "server objects": ours,
            "other objects": len(objects) - ours,
            "memory blocks": sys.getallocatedblocks(),
            "RSS in MiB": round(resident_mib(os.getpid()), 1),
        }

    async def _abandon_one(self, game: str, phase: Phase, politely: bool) -> None:
        scene = Scene(self._url, game, self._rng)
        await phase(scene)
        await scene.abandon(politely)

    def _journal_lengths(self) -> dict[str, int]:
        return {code: runner.room.state.length for code, runner in self._loaded.items()}


def leaks(before: dict[str, float], after: dict[str, float]) -> Iterator[str]:
    for name in before:
        if after[name] - before[name] > ALLOWED.get(name, 0):
            yield f"{name} went from {before[name]:,} to {after[name]:,}"


async def soak(rooms: int, folder: Path) -> list[str]:
    logging.getLogger().addHandler(log := BufferingHandler(sys.maxsize))
    # The counts by address stay, so one that leaked would refuse a guest. No rate refills on a still clock.
    limits, clock = replace(Limits(), requests=NO_RATE_LIMITS.requests), SkippingClock()
    settings = Settings(limits=limits, games={**GAMES, "rest": StagedRest()}, clock=clock, rng=Random(1))
    async with running(await SqliteStore.open(folder), settings) as server:
        run = Soak(server, clock)
        await run.abandon(WARM_UP)
        before, began = await run.census(), time.monotonic()
        await run.abandon(rooms)
        after = await run.census()
    print(f"{rooms:,} rooms, abandoned in {len(WAYS)} ways, in {time.monotonic() - began:.0f} s")
    print(f"{'':16}{'before':>10}{'after':>10}")
    for name in before:
        print(f"{name:16}{before[name]:>10,}{after[name]:>10,}")
    logged = [f"the server logged: {log.format(record)}" for record in log.buffer]
    return [*leaks(before, after), *run.faults, *logged]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=10_000)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        conclude(asyncio.run(soak(arguments.rooms, Path(folder))))


if __name__ == "__main__":
    main()
