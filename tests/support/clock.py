"""A clock that moves only when a test says so."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(eq=False)
class ManualAlarm:
    clock: "ManualClock"
    when: float
    callback: Callable[[], None] | None

    def cancel(self) -> None:
        """Like a real alarm, it lets go of its callback."""
        self.callback = None
        if self in self.clock.alarms:
            self.clock.alarms.remove(self)

    def ring(self) -> None:
        if self in self.clock.alarms and (callback := self.callback):
            self.cancel()
            callback()


class ManualClock:
    def __init__(self) -> None:
        self.time = 1000.0
        self.alarms: list[ManualAlarm] = []
        self.resumed_at = float("-inf")

    def now(self) -> float:
        return self.time

    def unix_time(self) -> float:
        return 1_800_000_000 + self.time

    def call_at(self, when: float, callback: Callable[[], None]) -> ManualAlarm:
        alarm = ManualAlarm(self, when, callback)
        self.alarms.append(alarm)
        if when <= self.time:
            asyncio.get_running_loop().call_soon(alarm.ring)
        return alarm

    def advance(self, seconds: float) -> None:
        end = self.time + seconds
        while due := [alarm for alarm in self.alarms if alarm.when <= end]:
            alarm = min(due, key=lambda each: each.when)
            self.time = max(self.time, alarm.when)
            alarm.ring()
        self.time = end
