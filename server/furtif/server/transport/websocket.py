"""One TCP connection, read a little at a time and written within a bound, so that it can hog nothing.

It drives the sans-I/O layer of `websockets`, and owns a task only while something of its own is awaited.
"""

import asyncio
import logging
import time
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from ipaddress import ip_address
from typing import Protocol, cast

from websockets import CloseCode, Frame, Request, Response, ServerProtocol, State, Subprotocol
from websockets.exceptions import NegotiationError
from websockets.frames import Opcode

from furtif.protocol.codec import BY_SUBPROTOCOL, JSON
from furtif.protocol.limits import MAX_FRAME_BYTES
from furtif.server.clock import Clock
from furtif.server.limits import Bucket, Limits
from furtif.server.transport.addresses import AddressUsage, IPAddress, unmapped
from furtif.server.transport.write_buffer import Writer, header

log = logging.getLogger(__name__)
_library_log = log.getChild("websockets")
_library_log.setLevel(logging.ERROR)  # below that it tells of each page, and quotes frames

ASK_WITHIN, DOWNLOAD_WITHIN, CLOSE_WITHIN = 10.0, 30.0, 2.0
_SLICE = 512
"""Bytes parsed in one turn of the loop. One read can bring 40,000 frames."""
_SLOW_SLICE, _REST_AFTER = 0.0003, 50
"""A slice that took longer, in seconds, was a run of pings or scraps: its socket rests 50 times as long."""
_FRAME_HEADER = 8
_NOTHING = memoryview(b"")

Work = Coroutine[object, None, None]


class Reader(Protocol):
    def take(self, message: str | bytes) -> Work | None:
        """Returns what must still be done before the next message is taken."""

    def take_pong(self, data: bytes) -> None: ...

    def end(self) -> None:
        """Comes once, after all work."""


class Porter(Protocol):
    limits: Limits
    clock: Clock
    writer: Writer

    def enter(self, socket: "Socket") -> AddressUsage | None:
        """Returns whom an accepted socket counts against, if anybody."""

    def leave(self, socket: "Socket") -> None: ...

    async def answer(self, socket: "Socket", request: Request) -> Response | None:
        """None lets the websocket handshake go on."""

    def admit(self, socket: "Socket") -> Reader | None:
        """None if it has hung up."""


class _Wire(ServerProtocol):
    def select_subprotocol(self, subprotocols: Sequence[Subprotocol]) -> Subprotocol | None:
        """The client's first choice among ours. One that offers none gets JSON."""
        chosen = next((name for name in subprotocols if name in BY_SUBPROTOCOL), None)
        if subprotocols and chosen is None:
            raise NegotiationError(f"this server speaks {' and '.join(BY_SUBPROTOCOL)}")
        return chosen

    def let_go(self) -> None:
        """Its parser and its errors' stacks hold it in turn, so only the collector would free them."""
        self.parser.close()
        error: BaseException | None
        for error in (self.parser_exc, self.handshake_exc):
            while error:
                error.__traceback__, error = None, error.__cause__ or error.__context__


class Socket(asyncio.Protocol):
    peer: IPAddress
    client: IPAddress
    """The peer, or whom a trusted proxy says that it speaks for."""
    _transport: asyncio.Transport

    def __init__(self, porter: Porter) -> None:
        self.codec = JSON
        self.is_hurried = True
        """False for one who only watches, and can wait behind the players."""
        self.dropped_for: str | None = None
        self._porter, self._loop = porter, asyncio.get_running_loop()
        self._wire = _Wire(max_size=MAX_FRAME_BYTES, logger=_library_log)
        self._counted: AddressUsage | None = None
        self._reader: Reader | None = None
        self._noise = Bucket(porter.limits.noise, porter.clock.now())
        self._unread = _NOTHING
        self._fragments: list[Frame] = []
        self._inbox: list[str | bytes] = []
        self._work: asyncio.Task[None] | asyncio.Handle | None = None
        """While there is some, nothing more is read."""
        self._outbox: list[bytes] = []
        self._opcode = Opcode.TEXT
        self._deadline: asyncio.TimerHandle | None = None
        self._is_open = self._is_ending = self._is_deaf = self._is_lost = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._abort_in(ASK_WITHIN)
        if not (name := transport.get_extra_info("peername")):
            self._transport.abort()
            return
        self.peer = self.client = unmapped(ip_address(name[0]))
        if usage := self._porter.enter(self):
            self._counted = usage
            usage.sockets += 1
            if usage.sockets > self._porter.limits.address.sockets:
                self._transport.abort()

    def eof_received(self) -> None:
        self._abort_in(CLOSE_WITHIN)  # the transport closes, but first waits to write what is left

    def connection_lost(self, exc: Exception | None) -> None:
        if self._counted:
            self._counted.sockets -= 1
        self._abort_in(None)
        self._wire.let_go()
        self._is_open, self._is_lost, self._unread = False, True, _NOTHING
        self._go_on()

    def data_received(self, data: bytes) -> None:
        if len(data) <= _SLICE and not (self._work or self._unread):
            self._parse(data)
        else:
            self._transport.pause_reading()
            self._unread = memoryview(bytes(self._unread) + data)
        self._go_on()

    def put(self, frame: bytes) -> None:
        if self._is_open:
            if not self._outbox:
                writer = self._porter.writer
                (writer.flush_soon if self.is_hurried else writer.flush_in_turn)(self)
            self._outbox += header(self._opcode, len(frame)), frame

    def flush(self) -> None:
        """A reader that falls behind is dropped, and gets a fresh state on return."""
        data = b"".join(self._outbox)
        self._outbox.clear()
        if data and not self._transport.is_closing():
            if self._transport.get_write_buffer_size() > self._porter.limits.outbox_bytes:
                self.drop("too much is waiting to be read")
            else:
                self._transport.write(data)

    def ping(self, data: bytes) -> None:
        if self._is_open:
            self._wire.send_ping(data)
            self._write_for_the_wire()

    def drop(self, reason: str, code: CloseCode = CloseCode.POLICY_VIOLATION) -> None:
        """For a fault of the client's. Its reader ends without waiting for the client's answer."""
        if not self.dropped_for:
            self.dropped_for = reason
            self.hang_up(code, reason)

    def hang_up(self, code: CloseCode, reason: str) -> None:
        if self._is_open:
            self._is_open = False
            if self._wire.state is State.OPEN:  # the client's own close may have come in the same read
                self._wire.send_close(code, reason)
            self._write_for_the_wire()
        elif self._wire.state is State.CONNECTING:
            self._transport.abort()
        self._inbox.clear()
        self._loop.call_soon(self._go_on)  # later, since mail may be on its round

    def _go_on(self) -> None:
        """One message or one slice. The other sockets have a turn before the next."""
        if self._work:
            return
        if self._inbox and self._reader:
            if work := self._reader.take(self._inbox.pop(0)):
                self._await(work)
            elif self._inbox or self._unread or not self._is_open:
                self._work = self._loop.call_soon(self._worked)
            return
        if self._reader and not self._is_open:
            reader, self._reader = self._reader, None
            reader.end()
        if self._is_lost:
            self._porter.leave(self)
        elif self._unread and not self._is_deaf:
            self._parse_a_slice()

    def _await(self, work: Work) -> None:
        self._work = self._loop.create_task(work)
        self._work.add_done_callback(self._worked)

    def _worked(self, task: asyncio.Task[None] | None = None) -> None:
        self._work = None
        if task and not task.cancelled() and (error := task.exception()):
            self.fail(error)
        self._go_on()

    def fail(self, error: BaseException) -> None:
        log.error("a connection is closed by a bug", exc_info=error)
        self.hang_up(CloseCode.INTERNAL_ERROR, "the server has a bug; its log has it")

    def _parse_a_slice(self) -> None:
        data, self._unread = bytes(self._unread[:_SLICE]), self._unread[_SLICE:] or _NOTHING
        if not (self._unread or self._transport.is_closing()):
            self._transport.resume_reading()
        began = time.thread_time()
        self._parse(data)
        spent = time.thread_time() - began
        rest = _REST_AFTER * spent if spent > _SLOW_SLICE and self._unread else 0
        self._work = self._work or self._loop.call_later(rest, self._worked)

    def _parse(self, data: bytes) -> None:
        if not self._noise.take(self._porter.clock.now(), len(data)):
            self._is_deaf = True
            self._transport.pause_reading()
            self.drop("too much that is no message")
            return
        wire = self._wire
        wire.receive_data(data)
        for event in wire.events_received():
            if isinstance(event, Frame):
                self._receive(event)
            elif isinstance(event, Request):
                self._await(self._answer(event))
        self._write_for_the_wire()

    def _receive(self, frame: Frame) -> None:
        if not (self._is_open and self._reader):
            return
        if frame.opcode is Opcode.PONG:
            self._reader.take_pong(bytes(frame.data))
        elif frame.opcode < Opcode.CLOSE:
            self._fragments.append(frame)
            if frame.fin:
                data = b"".join([each.data for each in self._fragments])
                is_text = self._fragments[0].opcode is Opcode.TEXT
                self._fragments.clear()
                self._noise.give_back(_FRAME_HEADER + len(data))
                try:
                    self._inbox.append(data.decode() if is_text else data)
                except UnicodeDecodeError:
                    self.drop("a text frame is not UTF-8", CloseCode.INVALID_DATA)

    async def _answer(self, request: Request) -> None:
        response = await self._porter.answer(self, request) or self._wire.accept(request)
        request.headers.clear()  # the parser keeps the request for as long as the connection lasts
        if self._transport.is_closing() or self._wire.close_expected():
            return
        self._wire.send_response(response)
        self._write_for_the_wire()
        if self._wire.state is State.OPEN:
            self._abort_in(None)
            self._noise.give_back(self._porter.limits.noise.burst)  # its headers are not held against it
            self.codec = BY_SUBPROTOCOL.get(self._wire.subprotocol or "", JSON)
            self._opcode = Opcode.TEXT if self.codec.text else Opcode.BINARY
            self._is_open = True
            self._reader = self._porter.admit(self)

    def _write_for_the_wire(self) -> None:
        """What the library has to say: a response, a ping, a pong or a close. Empty bytes mean the end."""
        if not (pieces := self._wire.data_to_send()) or self._transport.is_closing():
            return
        self._transport.write(b"".join([*self._outbox, *pieces]))
        self._outbox.clear()
        if not pieces[-1]:
            with suppress(OSError):
                self._transport.write_eof()
        if self._wire.close_expected() and not self._is_ending:
            # Closing at once could reset the connection before the client has read why.
            self._is_open, self._is_ending = False, True
            self._abort_in(DOWNLOAD_WITHIN if self._wire.state is State.CONNECTING else CLOSE_WITHIN)

    def _abort_in(self, seconds: float | None) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None if seconds is None else self._loop.call_later(seconds, self._transport.abort)
