"""Ticks: a busy server lets reads gather for a few milliseconds, and then serves them together.

The same code takes less time when it runs ten times in a row than when it runs once a millisecond, and
a tick's moves share one commit. Rooms cannot tell: each read is served at the time when it came.
"""

import logging
import math
from collections import deque
from collections.abc import Callable
from typing import NamedTuple, Protocol

from furtif.server.clock import Alarm, Clock

log = logging.getLogger(__name__)


class Pace(NamedTuple):
    seconds: float = 0.010
    """From one tick to the next."""
    busy_rate: float = 300
    """Unhurried reads a second, from which a server ticks."""


_UNHURRIED = 0.1
"""Seconds of silence before a read. Bots at instant pace leave less, and ticks would only slow them down."""
_WINDOW = 0.1
"""Seconds over which reads are counted."""


class Read(Protocol):
    """What a socket has received. A tick takes all its reads through one stage before it starts the next."""

    def parse(self) -> None: ...

    def check(self) -> None: ...

    def serve(self) -> None: ...


class Ticks:
    """Holds reads until the next tick. It is also the rooms' clock, which never passes a read that waits.

    So a tap is timed from its arrival, and no time-out or end of a race overtakes a move that came first.
    """

    def __init__(self, clock: Clock, timer: Clock, pace: Pace) -> None:
        """`timer` rings the ticks, which must not queue behind the rooms' alarms."""
        self._clock, self._timer, self.pace = clock, timer, pace
        self._held: deque[tuple[float, Read]] = deque()
        self._overdue: list[_PatientAlarm] = []
        self._next: Alarm | None = None
        self._ticked_at = self._counted_from = self._busy_until = -math.inf
        self._count = 0

    @property
    def held(self) -> int:
        return len(self._held)

    def must_hold(self, silence: float) -> bool:
        """Whether a read waits for a tick. `silence` is the time since its socket's last."""
        now = self._timer.now()
        if now >= self._counted_from + _WINDOW:
            self._counted_from, self._count = now, 0
        self._count += silence >= _UNHURRIED
        if self._count >= self.pace.busy_rate * _WINDOW:
            self._busy_until = self._counted_from + 2 * _WINDOW
        return bool(self._held) or now < self._busy_until

    def hold(self, read: Read) -> None:
        self._held.append((self._clock.now(), read))
        if self._next is None:
            self._next = self._timer.call_at(self._ticked_at + self.pace.seconds, self.tick)

    def tick(self) -> None:
        if self._next:
            self._next.cancel()
        self._next, self._ticked_at = None, self._timer.now()
        reads = [read for _, read in self._held]
        for read in reads:
            _guarded(read.parse)
        for read in reads:
            _guarded(read.check)
        for read in reads:
            _guarded(read.serve)
            self._held.popleft()
        overdue, self._overdue = self._overdue, []
        for alarm in overdue:
            alarm.set(self._clock)

    def now(self) -> float:
        """When the oldest read that is not yet served came, or else the present. It never goes back."""
        return self._held[0][0] if self._held else self._clock.now()

    def unix_time(self) -> float:
        """The date of `now`."""
        return self._clock.unix_time() - self.lag

    @property
    def lag(self) -> float:
        """How far `now` is behind the present."""
        return self._clock.now() - self._held[0][0] if self._held else 0

    def call_at(self, when: float, callback: Callable[[], None]) -> Alarm:
        """It rings once all that was read before `when` is served."""
        alarm = _PatientAlarm(when, callback, self._ring)
        alarm.set(self._clock)
        return alarm

    def _ring(self, alarm: "_PatientAlarm", callback: Callable[[], None]) -> None:
        if self._held and self._held[0][0] < alarm.when:
            self._overdue.append(alarm)
        else:
            alarm.cancel()
            callback()


class _PatientAlarm:
    """An alarm that can be set again if it rings while earlier reads still wait."""

    __slots__ = ("_alarm", "_callback", "_ring", "when")

    def __init__(
        self,
        when: float,
        callback: Callable[[], None],
        ring: Callable[["_PatientAlarm", Callable[[], None]], None],
    ) -> None:
        self.when, self._ring = when, ring
        self._callback: Callable[[], None] | None = callback
        self._alarm: Alarm | None = None

    def set(self, clock: Clock) -> None:
        if callback := self._callback:
            self._alarm = clock.call_at(self.when, lambda: self._ring(self, callback))

    def cancel(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = self._callback = None


def _guarded(stage: Callable[[], None]) -> None:
    try:
        stage()
    except Exception:
        log.exception("a read failed in a tick")
