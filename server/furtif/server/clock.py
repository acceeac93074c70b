"""Time, as something handed to the server, so that tests of timers never wait."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Alarm(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now(self) -> float:
        """Monotonic seconds."""

    def unix_time(self) -> float: ...

    def call_at(self, when: float, callback: Callable[[], None]) -> Alarm: ...


class LoopClock:
    """The event loop's own heap of timers is the one scheduler."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()

    def now(self) -> float:
        return self._loop.time()

    def unix_time(self) -> float:
        return time.time()

    def call_at(self, when: float, callback: Callable[[], None]) -> Alarm:
        return self._loop.call_at(max(when, self.now()), callback)


async def in_turns(items: Iterable[T]) -> AsyncIterator[T]:
    """For long work on the event loop: other tasks get a turn after every ten items."""
    for count, item in enumerate(items, 1):
        yield item
        if count % 10 == 0:
            await asyncio.sleep(0)
