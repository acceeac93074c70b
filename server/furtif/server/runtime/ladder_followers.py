"""Tells the connections that show a ladder when a rated game has moved it."""

import math
from collections.abc import Callable
from itertools import islice

from furtif.server.clock import Alarm, Clock
from furtif.server.transport.connection import Connection

EVERY = 2.0
AT_ONCE = 30
"""Each asks for the ladder again, so this bounds their cost, and keeps it within one address's rate."""


class LadderFollowers:
    """A follower is told once, and goes on by asking again. So a page that moves on need say nothing."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._current: dict[Connection, None] = {}
        self._stale: dict[Connection, None] = {}
        self._alarm: Alarm | None = None
        self._told_at = -math.inf
        self.tell_other_nodes: Callable[[], None] = lambda: None

    def add(self, connection: Connection) -> None:
        self._stale.pop(connection, None)
        self._current[connection] = None

    def discard(self, connection: Connection) -> None:
        self._current.pop(connection, None)
        self._stale.pop(connection, None)

    def game_rated(self) -> None:
        """On this node, and durably."""
        self.tell_other_nodes()
        self.ladder_changed()

    def ladder_changed(self) -> None:
        self._stale |= self._current
        self._current.clear()
        self._set_the_alarm()

    def _set_the_alarm(self) -> None:
        if self._stale and not self._alarm:
            self._alarm = self._clock.call_at(max(self._clock.now(), self._told_at + EVERY), self._tell)

    def _tell(self) -> None:
        self._alarm, self._told_at = None, self._clock.now()
        for connection in list(islice(self._stale, AT_ONCE)):
            del self._stale[connection]
            connection.send({"type": "ladder_changed"})
        self._set_the_alarm()
