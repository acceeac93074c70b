"""Players who keep voiding rated games by not playing them must wait. It is forgotten at a restart."""

import math

from furtif.protocol.errors import Refusal

REMEMBERED_FOR = 3600.0
FORGIVEN = 2
WAIT_FOR_EACH = 300.0
"""Seconds after the last no-show, for each one in the past hour that is not forgiven."""


class NoShows:
    def __init__(self) -> None:
        self._times: dict[str, list[float]] = {}
        """By player, the least recent offender first."""

    def add(self, player: str, now: float) -> None:
        self._times[player] = [
            *(each for each in self._times.pop(player, ()) if now - each < REMEMBERED_FOR),
            now,
        ]
        while now - self._times[oldest := next(iter(self._times))][-1] > REMEMBERED_FOR:
            del self._times[oldest]

    def need_no_wait(self, player: str, now: float) -> None:
        if (times := self._times.get(player)) and (
            wait := times[-1] + WAIT_FOR_EACH * (len(times) - FORGIVEN) - now
        ) > 0:
            minutes = math.ceil(wait / 60)
            raise Refusal("must_wait", f"you left {len(times)} rated games unplayed; wait {minutes} min")
