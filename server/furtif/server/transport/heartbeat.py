"""Pings, to notice a dead peer and to measure the round trip for races."""

import os
import time

from furtif.server.clock import Clock
from furtif.server.transport.connection import Connection
from furtif.server.transport.websocket import WebSocket

PING_AFTER = 15.0
"""Seconds of silence. Pinging those who talk would cost 10,000 sockets as much as their games do."""
PONG_WITHIN = 35.0
"""Long enough for a bot that blocks its event loop through a default 30 s timer."""
_FIRST_PINGS = 3


class Heartbeat:
    __slots__ = (
        "_alarm",
        "_clock",
        "_connection",
        "_heard_at",
        "_ping",
        "_pings",
        "_socket",
        "_unanswered_since",
    )

    def __init__(self, socket: WebSocket, connection: Connection, clock: Clock) -> None:
        self._socket, self._connection, self._clock = socket, connection, clock
        self._pings = 0
        self.hear()
        self._send_ping()
        self._alarm = clock.call_at(self._heard_at + PING_AFTER, self._ring)

    def hear(self) -> None:
        self._heard_at = self._clock.now()
        self._unanswered_since: float | None = None

    def take_pong(self, data: bytes, read_at: float) -> None:
        """`read_at` is by `perf_counter`. A pong's wait for a tick is no part of the round trip."""
        self.hear()
        if data == self._ping[0]:
            took = read_at - self._ping[1]
            self._connection.round_trip = min(took, self._connection.round_trip or took)
            if self._pings < _FIRST_PINGS:
                self._send_ping()

    def stop(self) -> None:
        self._alarm.cancel()

    def _send_ping(self) -> None:
        self._pings += 1
        self._ping = os.urandom(4), time.perf_counter()
        self._socket.ping(self._ping[0])

    def _ring(self) -> None:
        now = self._clock.now()
        if self._unanswered_since is not None and now >= self._unanswered_since + PONG_WITHIN:
            self._socket.drop("no pong in time")
            return
        if self._unanswered_since is None and now >= self._heard_at + PING_AFTER - 1:
            self._unanswered_since = now
            self._send_ping()
        if self._unanswered_since is None:
            when = self._heard_at + PING_AFTER
        else:
            when = min(now + PING_AFTER, self._unanswered_since + PONG_WITHIN)
        self._alarm = self._clock.call_at(when, self._ring)
