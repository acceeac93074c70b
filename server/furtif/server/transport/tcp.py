"""TCP connections, read a little at a time, so that none can take more than its turn of the event loop."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from ipaddress import ip_address
from typing import Literal, NamedTuple, Protocol, cast

from websockets import CloseCode

from furtif.protocol.wire import STOPPING
from furtif.server.clock import Clock
from furtif.server.limits import Bucket, Limits
from furtif.server.ticks import Ticks
from furtif.server.transport.addresses import Addresses, AddressUsage, IPAddress, unmapped
from furtif.server.transport.proxies import ProxySettings
from furtif.server.transport.write_buffer import WriteScheduler

log = logging.getLogger(__name__)

ASK_WITHIN, DOWNLOAD_WITHIN, CLOSE_WITHIN = 10.0, 30.0, 2.0
_SLICE = 512
"""Bytes parsed in one turn of the loop. One read can bring 40,000 frames."""
_SLOW_SLICE, _PENALTY_FACTOR = 0.0003, 50
"""A slice that took longer, in seconds, was a run of tiny frames: its socket waits 50 times as long."""
_NOTHING = memoryview(b"")

Work = Coroutine[object, None, None]


class Handler(Protocol):
    """What speaks on a socket: HTTP at first, and a websocket after an upgrade."""

    @property
    def owes_a_response(self) -> bool: ...

    def receive(self, data: bytes) -> None: ...

    def check_next(self) -> None:
        """Do ahead what can be done for the next message without changing anything."""

    def serve_next(self) -> bool:
        """Serve one message that was received. Returns False if there is none."""

    def drop(self, reason: str, code: CloseCode = ...) -> None: ...

    def connection_lost(self) -> None: ...


class Listener:
    """The sockets of one port, and what they share."""

    def __init__(self, limits: Limits, clock: Clock, ticks: Ticks, proxy: ProxySettings) -> None:
        self.limits, self.clock, self.ticks, self.proxy = limits, clock, ticks, proxy
        self.addresses, self.writes = Addresses(limits.address, clock, proxy.is_tunnel), WriteScheduler()
        self.sockets: set[TcpSocket] = set()
        self.emptied = asyncio.Event()

    async def close_all(self) -> None:
        while self.sockets:
            self.emptied.clear()
            for socket in list(self.sockets):
                socket.handler.drop(STOPPING, CloseCode.GOING_AWAY)
            await self.emptied.wait()


class TcpSocket(asyncio.Protocol):
    """One accepted socket. It owns a task only while its handler waits for something.

    It is `reading` until the client has `flooded` or `half_closed` it. Once it is `lost`, its handler still
    serves what was received, and then it is `done`.
    """

    peer: IPAddress
    transport: asyncio.Transport

    def __init__(self, listener: Listener, first_handler: Callable[["TcpSocket"], Handler]) -> None:
        self.listener, self._loop = listener, asyncio.get_running_loop()
        self.handler = first_handler(self)
        self.noise = Bucket(listener.limits.noise, listener.clock.now())
        """Every byte is taken from it, and the handler gives back those of real messages."""
        self._state: Literal["reading", "flooded", "half_closed", "lost", "done"] = "reading"
        self._usage: AddressUsage | None = None
        self._unread = _NOTHING
        self._work: asyncio.Task[None] | asyncio.Handle | None = None
        """While there is some, nothing more is read."""
        self._deadline: asyncio.TimerHandle | None = None
        self.read_at = time.perf_counter()
        """When what is being parsed came."""
        self._held = 0
        """Reads that wait for a tick: two at most, since the second pauses the reading."""

    @property
    def has_unread(self) -> bool:
        return bool(self._unread)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport, listener = cast(asyncio.Transport, transport), self.listener
        self.abort_in(ASK_WITHIN)
        if not (name := transport.get_extra_info("peername")):
            self.transport.abort()
            return
        self.peer = unmapped(ip_address(name[0]))
        listener.sockets.add(self)
        if not listener.proxy.trusts(self.peer):  # a proxy's sockets carry everybody
            self._usage = listener.addresses.of(self.peer)
            self._usage.sockets += 1
            if self._usage.sockets > listener.limits.address.sockets:
                self.transport.abort()

    def data_received(self, data: bytes) -> None:
        now, ticks = time.perf_counter(), self.listener.ticks
        if not ticks.must_hold(silence=now - self.read_at):
            self.take(data, now)
            self._advance()
            return
        is_first = not self._held and self._is_ready_for(data)
        if not is_first:
            self.transport.pause_reading()
        self._held += 1
        ticks.hold(_HeldRead(self, data, now, is_first))

    def take(self, data: bytes, read_at: float) -> None:
        self.read_at = read_at
        if self._is_ready_for(data):
            self._parse(data)
        else:
            self.transport.pause_reading()
            self._unread = memoryview(bytes(self._unread) + data)

    def serve_held(self) -> None:
        self._held -= 1
        self._advance()
        self._resume_if_all_is_read()

    def eof_received(self) -> bool:
        """Returns whether to stay open. Otherwise the transport writes what is left, and closes."""
        self._tick_early()
        self._state = "half_closed"
        self.abort_in(DOWNLOAD_WITHIN if self.handler.owes_a_response else CLOSE_WITHIN)
        return self.handler.owes_a_response

    def connection_lost(self, exc: Exception | None) -> None:
        self._tick_early()
        if self._usage:
            self._usage.sockets -= 1
        self.abort_in(None)
        self._state, self._unread = "lost", _NOTHING
        self.handler.connection_lost()
        self._advance()

    def write_eof(self) -> None:
        """Closing before the client has could reset the connection, and lose it the last bytes."""
        with suppress(OSError):
            (self.transport.close if self._state == "half_closed" else self.transport.write_eof)()

    def upgrade(self, handler: Handler) -> None:
        self.handler = handler
        if self._state == "half_closed":
            self.transport.abort()

    def abort_in(self, seconds: float | None) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None if seconds is None else self._loop.call_later(seconds, self.transport.abort)

    def wait_for(self, work: Work) -> None:
        """Read nothing more until it is done."""
        self._work = self._loop.create_task(work)
        self._work.add_done_callback(self._work_done)

    def yield_turn(self) -> None:
        """Go on after the other sockets."""
        self._work = self._work or self._loop.call_soon(self._work_done)

    def fail(self, error: BaseException) -> None:
        log.error("a connection is closed by a bug", exc_info=error)
        self.handler.drop("the server has a bug; its log has it", CloseCode.INTERNAL_ERROR)

    def _is_ready_for(self, data: bytes) -> bool:
        return len(data) <= _SLICE and not (self._work or self._unread)

    def _tick_early(self) -> None:
        """What came before the socket's end is served before it."""
        if self._held:
            self.listener.ticks.tick()

    def _resume_if_all_is_read(self) -> None:
        if self._state == "reading" and not (self._unread or self._held or self.transport.is_closing()):
            self.transport.resume_reading()

    def _advance(self) -> None:
        """Serve one message, or parse one slice."""
        if self._work or self._state == "done" or self.handler.serve_next():
            return
        if self._state == "lost":
            self._state = "done"
            del self.handler  # a reference cycle would be a leak: see ops/gc_tuning.py
            self.listener.sockets.discard(self)
            if not self.listener.sockets:
                self.listener.emptied.set()
        elif self._unread and self._state == "reading":
            self._parse_a_slice()

    def _work_done(self, task: asyncio.Task[None] | None = None) -> None:
        self._work = None
        if task and not task.cancelled() and (error := task.exception()):
            self.fail(error)
        self._advance()

    def _parse_a_slice(self) -> None:
        data, self._unread = bytes(self._unread[:_SLICE]), self._unread[_SLICE:] or _NOTHING
        self._resume_if_all_is_read()
        cpu, wall = time.thread_time(), time.perf_counter()
        self._parse(data)
        # The CPU's clock ticks every 15.6 ms on Windows, and the other counts time given to other processes.
        spent = min(time.thread_time() - cpu, time.perf_counter() - wall)
        penalty = _PENALTY_FACTOR * spent if spent > _SLOW_SLICE and self._unread else 0
        self._work = self._work or self._loop.call_later(penalty, self._work_done)

    def _parse(self, data: bytes) -> None:
        if self.noise.take(self.listener.clock.now(), len(data)):
            self.handler.receive(data)
        else:
            self._state = "flooded"
            self.transport.pause_reading()
            self.handler.drop("too much that is no message")


class _HeldRead(NamedTuple):
    """A `Read`. One that is large, or behind another of its socket, is only parsed when it is served."""

    socket: TcpSocket
    data: bytes
    read_at: float
    is_first: bool

    def parse(self) -> None:
        if self.is_first:
            self.socket.take(self.data, self.read_at)

    def check(self) -> None:
        if self.is_first:
            self.socket.handler.check_next()

    def serve(self) -> None:
        if not self.is_first:
            self.socket.take(self.data, self.read_at)
        self.socket.serve_held()
