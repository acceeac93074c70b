"""One TCP connection, read a little at a time and written within a bound, so that it can hog nothing."""

import asyncio
import time
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, Protocol

from websockets import CloseCode
from websockets.asyncio.server import ServerConnection, broadcast

from furtif.server.clock import Clock
from furtif.server.limits import Bucket, Limits
from furtif.server.sources import IPAddress, Source, unmapped

CLOSE_WITHIN = 2.0
_SLICE = 512
"""Bytes parsed in one turn of the loop. One read can bring 40,000 frames."""
_SLOW_SLICE, _REST_AFTER = 0.0003, 50
"""A slice that took longer, in seconds, was a run of pings or scraps: its socket rests 50 times as long."""
_FRAME_HEADER = 8


class Porter(Protocol):
    limits: Limits
    clock: Clock

    def count_socket(self, peer: IPAddress) -> Source | None:
        """Whom an accepted socket counts against, if anybody."""


class Socket(ServerConnection):
    """It does its own flow control, so the library's must be off (`max_queue=None`)."""

    peer: IPAddress
    client: IPAddress
    """The peer, or whom a trusted proxy says that it speaks for."""

    def __init__(self, *arguments: Any, porter: Porter, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.text = True
        self.dropped_for: str | None = None
        self.patience: asyncio.Timeout | None = None
        """Around the reading of its messages. Dropping the socket makes it run out."""
        self._porter = porter
        self._counted: Source | None = None
        self._noise = Bucket(porter.limits.noise, porter.clock.now())
        self._unread = memoryview(b"")
        self._busy = self._had_turn = self._slice_due = self._deaf = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        if not (name := transport.get_extra_info("peername")):
            self.transport.abort()
            return
        self.peer = self.client = unmapped(ip_address(name[0]))
        if source := self._porter.count_socket(self.peer):
            self._counted = source
            source.sockets += 1
            if source.sockets > self._porter.limits.address.sockets:
                self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._counted:
            self._counted.sockets -= 1
        self._unread = memoryview(b"")
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if len(data) <= _SLICE and not (self._busy or self._unread):
            self._parse(data)
        else:
            self.transport.pause_reading()
            self._unread = memoryview(bytes(self._unread) + data)
            self._read_on()

    def begin(self, frame: str | bytes) -> bool:
        """A message is being served. Returns whether the other sockets should have a turn first."""
        self._noise.give_back(_FRAME_HEADER + len(frame if isinstance(frame, bytes) else frame.encode()))
        had_turn, self._had_turn, self._busy = self._had_turn, True, True
        return had_turn

    def finish(self) -> None:
        self._busy = False
        self._read_on()

    def opened(self) -> None:
        """The handshake's headers are not held against it."""
        self._noise.give_back(self._porter.limits.noise.burst)

    def put(self, frame: bytes) -> None:
        """The outbox is the transport's buffer. A reader that falls behind gets a fresh state on return."""
        if self.dropped_for or self.transport.is_closing():
            return
        if self.transport.get_write_buffer_size() > self._porter.limits.outbox_bytes:
            self.drop("too much is waiting to be read")
        else:
            broadcast([self], frame, text=self.text)

    def drop(self, reason: str) -> None:
        if not self.dropped_for:
            self.dropped_for = reason
            if self.patience:
                self.patience.reschedule(0)
            else:
                self.transport.abort()

    async def hang_up(self, code: CloseCode, reason: str) -> None:
        """`close` alone would wait for ever on a reader that has stalled."""
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSE_WITHIN):
                await self.close(code, reason)
        self.transport.abort()

    def _read_on(self, rest: float = 0) -> None:
        if self._unread and not self._slice_due:
            self._slice_due = True
            self.loop.call_later(rest, self._parse_a_slice)

    def _parse_a_slice(self) -> None:
        self._slice_due = False
        if self._busy or self._deaf or self.transport.is_closing():
            return
        data, self._unread = bytes(self._unread[:_SLICE]), self._unread[_SLICE:] or memoryview(b"")
        if not self._unread:
            self.transport.resume_reading()
        began = time.thread_time()
        self._parse(data)
        spent = time.thread_time() - began
        self._read_on(_REST_AFTER * spent if spent > _SLOW_SLICE else 0)

    def _parse(self, data: bytes) -> None:
        if self._noise.take(self._porter.clock.now(), len(data)):
            self._had_turn = False
            super().data_received(data)
        else:
            self._deaf = True
            self.transport.pause_reading()
            self.drop("too much that is no message")
