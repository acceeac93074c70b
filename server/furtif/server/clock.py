"""Time, as something handed to the server, so that tests of timers never wait."""

import asyncio
import math
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Alarm(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    resumed_at: float
    """When the process last went on after a suspension."""

    def now(self) -> float:
        """Monotonic seconds."""

    def unix_time(self) -> float: ...

    def call_at(self, when: float, callback: Callable[[], None]) -> Alarm: ...


class LoopClock:
    """The event loop's own heap of timers is the one scheduler."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.resumed_at = -math.inf

    def now(self) -> float:
        return self._loop.time()

    def unix_time(self) -> float:
        return time.time()

    def call_at(self, when: float, callback: Callable[[], None]) -> Alarm:
        return self._loop.call_later(max(0, when - self.now()), callback)


class _QueuedAlarm:
    __slots__ = ("callback", "timer")

    def __init__(self, callback: Callable[[], None]) -> None:
        self.callback: Callable[[], None] | None = callback
        self.timer: Alarm | None = None

    def cancel(self) -> None:
        if self.timer:
            self.timer.cancel()
        self.callback = self.timer = None


class AlarmQueue:
    """Rings the alarms that are due a few milliseconds' worth at a time, oldest first.

    Tables of instant bots are always due. In one turn of the loop, a hundred would hold it for a second.
    """

    SECONDS_A_TURN = 0.003

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._due: deque[_QueuedAlarm] = deque()

    def call_later(self, delay: float, callback: Callable[[], None]) -> Alarm:
        alarm = _QueuedAlarm(callback)
        alarm.timer = self._loop.call_later(delay, self._add, alarm)
        return alarm

    def _add(self, alarm: _QueuedAlarm) -> None:
        alarm.timer = None  # it refers back to the alarm
        if not self._due:
            self._loop.call_soon(self._ring)
        self._due.append(alarm)

    def _ring(self) -> None:
        ends = time.perf_counter() + self.SECONDS_A_TURN
        try:
            while self._due:
                alarm = self._due.popleft()
                if alarm.callback:
                    alarm.callback()
                if time.perf_counter() >= ends:
                    break
        finally:
            if self._due:
                self._loop.call_soon(self._ring)


class RunningTime(LoopClock):
    """A clock that stands still while the process does not run. Alarms may then ring early."""

    TICK, STALL = 0.1, 0.5
    """Seconds between two readings, and the gap between two that is not counted."""
    SUSPENSION = 5.0
    """After so long a gap, connections may be dead."""

    def __init__(self) -> None:
        super().__init__()
        self._read_at, self._lost = self._loop.time(), 0.0
        self._alarms = AlarmQueue()

    def call_at(self, when: float, callback: Callable[[], None]) -> Alarm:
        return self._alarms.call_later(max(0, when - self.now()), callback)

    def now(self) -> float:
        gap = (reading := self._loop.time()) - self._read_at
        self._read_at = reading
        if gap > self.STALL:
            self._lost += gap
            if gap > self.SUSPENSION:
                self.resumed_at = reading - self._lost
        return reading - self._lost

    async def keep_reading(self) -> None:
        """On some systems the loop's clock stops while the machine sleeps, and only the date shows that."""
        while True:
            date = self.unix_time()
            await asyncio.sleep(self.TICK)
            now = self.now()
            if self.unix_time() - date > self.SUSPENSION:
                self.resumed_at = now


async def in_turns(items: Iterable[T]) -> AsyncIterator[T]:
    """For long work on the event loop: other tasks get a turn after every ten items."""
    for count, item in enumerate(items, 1):
        yield item
        if count % 10 == 0:
            await asyncio.sleep(0)
