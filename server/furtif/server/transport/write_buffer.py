"""What waits to be written. Each socket gets one write for all that a turn of the loop gave it."""

import asyncio
import struct
from collections import deque
from typing import Protocol

from websockets.frames import Opcode

SPECTATORS_AT_ONCE, SPECTATORS_EVERY = 6, 0.001
"""Spectators are written to a few at a time, so that a crowd does not delay the games."""

_FINAL = 0x80
_SHORT, _MEDIUM, _LONG = (struct.Struct(layout).pack for layout in ("!BB", "!BBH", "!BBQ"))


def header(opcode: Opcode, size: int) -> bytes:
    """Of a whole, unmasked message. The library would copy and check each one, at five times the cost."""
    if size < 126:
        return _SHORT(_FINAL | opcode, size)
    return _MEDIUM(_FINAL | opcode, 126, size) if size < 1 << 16 else _LONG(_FINAL | opcode, 127, size)


class Writable(Protocol):
    def flush(self) -> None: ...


class WriteScheduler:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._players: list[Writable] = []
        self._spectators: deque[Writable] = deque()

    def flush_soon(self, socket: Writable) -> None:
        if not self._players:
            self._loop.call_soon(self._flush_players)
        self._players.append(socket)

    def flush_in_turn(self, socket: Writable) -> None:
        if not self._spectators:
            self._loop.call_later(SPECTATORS_EVERY, self._flush_a_run)
        self._spectators.append(socket)

    def _flush_players(self) -> None:
        sockets, self._players = self._players, []
        for socket in sockets:
            socket.flush()

    def _flush_a_run(self) -> None:
        for _ in range(min(SPECTATORS_AT_ONCE, len(self._spectators))):
            self._spectators.popleft().flush()
        if self._spectators:
            self._loop.call_later(SPECTATORS_EVERY, self._flush_a_run)
