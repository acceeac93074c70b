"""What waits to be written. Each socket gets one write for all that a turn of the loop gave it."""

import asyncio
import struct
from collections import deque
from typing import Protocol

from websockets.frames import Opcode

UNHURRIED_AT_ONCE, UNHURRIED_EVERY = 6, 0.001
"""A crowd of spectators is written to in small runs, between which the tables go on."""

_FINAL = 0x80
_SHORT, _MEDIUM, _LONG = (struct.Struct(layout).pack for layout in ("!BB", "!BBH", "!BBQ"))


def header(opcode: Opcode, size: int) -> bytes:
    """Of a whole, unmasked message. The library would copy and check each one, at five times the cost."""
    if size < 126:
        return _SHORT(_FINAL | opcode, size)
    return _MEDIUM(_FINAL | opcode, 126, size) if size < 1 << 16 else _LONG(_FINAL | opcode, 127, size)


class Writable(Protocol):
    def flush(self) -> None: ...


class Writer:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._hurried: list[Writable] = []
        self._unhurried: deque[Writable] = deque()

    def flush_soon(self, socket: Writable) -> None:
        if not self._hurried:
            self._loop.call_soon(self._flush_hurried)
        self._hurried.append(socket)

    def flush_in_turn(self, socket: Writable) -> None:
        if not self._unhurried:
            self._loop.call_later(UNHURRIED_EVERY, self._flush_a_run)
        self._unhurried.append(socket)

    def _flush_hurried(self) -> None:
        sockets, self._hurried = self._hurried, []
        for socket in sockets:
            socket.flush()

    def _flush_a_run(self) -> None:
        for _ in range(min(UNHURRIED_AT_ONCE, len(self._unhurried))):
            self._unhurried.popleft().flush()
        if self._unhurried:
            self._loop.call_later(UNHURRIED_EVERY, self._flush_a_run)
