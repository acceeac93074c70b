"""A loaded room's one timer: it wakes the room for its clocks, or to be unloaded."""

import math
from collections.abc import Callable

from furtif.server.clock import Alarm
from furtif.server.room.room import Room
from furtif.server.ticks import Ticks

LINGER = 300.0
"""Seconds that a room with nobody connected stays loaded, and so keeps its clocks as they stood."""


class RoomTimer:
    def __init__(self, room: Room, ticks: Ticks) -> None:
        self._room, self._ticks = room, ticks
        self._alarm: Alarm | None = None
        self._alarm_at = math.inf
        self._empty_since = math.inf

    @property
    def unload_at(self) -> float:
        """A room with no members is unloaded after a second: nobody can reconnect to it."""
        if self._room.next_wake < math.inf:  # a rated game ends whether or not anybody is connected
            return math.inf
        return self._empty_since + (LINGER if self._room.state.members() else 1)

    def set(self, now: float, ring: Callable[[], None]) -> None:
        """`ring` must call `cancel`."""
        if self._room.present:
            self._empty_since, when = math.inf, self._room.next_wake
        else:
            self._empty_since = min(self._empty_since, now)
            when = min(self.unload_at, self._room.next_wake)
        # An alarm that rings too early is only set again, which costs less than moving it each time.
        if not self._alarm_at <= when < math.inf:
            self.cancel()
            if when < math.inf:
                self._alarm, self._alarm_at = self._ticks.call_at(when, ring), when

    def linger_again(self, now: float, ring: Callable[[], None]) -> None:
        self._empty_since = now
        self.set(now, ring)

    def cancel(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm, self._alarm_at = None, math.inf
