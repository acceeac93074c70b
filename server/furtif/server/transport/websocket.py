"""Websocket frames in and out, on the sans-I/O layer of `websockets`."""

import logging
from collections.abc import Callable, Sequence
from typing import Literal, Protocol

from websockets import CloseCode, Frame, ServerProtocol, State, Subprotocol
from websockets.exceptions import NegotiationError
from websockets.frames import Opcode

from furtif.protocol.codec import BY_SUBPROTOCOL, JSON
from furtif.protocol.limits import MAX_FRAME_BYTES
from furtif.server.transport import tcp
from furtif.server.transport.write_buffer import header

_library_log = logging.getLogger(f"{__name__}.library")
_library_log.setLevel(logging.ERROR)  # below that it tells of each page, and quotes frames

_FRAME_HEADER = 8


class Receiver(Protocol):
    """What a websocket gives its messages to."""

    def check(self, message: str | bytes) -> None:
        """It may be shown the message that it will take next, to get it ready."""

    def take(self, message: str | bytes) -> tcp.Work | None:
        """Returns what must still be done before the next message is taken."""

    def take_pong(self, data: bytes, read_at: float) -> None: ...

    def end(self) -> None:
        """Comes once, after all work."""


class Parser(ServerProtocol):
    def __init__(self) -> None:
        super().__init__(max_size=MAX_FRAME_BYTES, logger=_library_log)

    def select_subprotocol(self, subprotocols: Sequence[Subprotocol]) -> Subprotocol | None:
        """The client's first choice among ours. One that offers none gets JSON."""
        chosen = next((name for name in subprotocols if name in BY_SUBPROTOCOL), None)
        if subprotocols and chosen is None:
            raise NegotiationError(f"this server speaks {' and '.join(BY_SUBPROTOCOL)}")
        return chosen

    def release(self) -> None:
        """Break the reference cycles that its generator and its errors' tracebacks make."""
        self.parser.close()
        error: BaseException | None
        for error in (self.parser_exc, self.handshake_exc):
            while error:
                error.__traceback__, error = None, error.__cause__ or error.__context__


class WebSocket:
    """A socket's handler after its upgrade.

    While it is `open`, messages go both ways. Once it is `closing`, those already received are still served.
    Then its receiver is told, and it is `ended`.
    """

    owes_a_response = False

    def __init__(
        self, socket: tcp.TcpSocket, parser: Parser, upgrade: Callable[["WebSocket"], Receiver | None]
    ) -> None:
        self.codec = BY_SUBPROTOCOL.get(parser.subprotocol or "", JSON)
        self.is_player = True
        """False for one who only watches, and can be written to after the players."""
        self.dropped_for: tuple[str, CloseCode] | None = None
        self._socket, self._parser = socket, parser
        self._opcode = Opcode.TEXT if self.codec.text else Opcode.BINARY
        self._state: Literal["open", "closing", "ended"] = "open"
        self._fragments: list[Frame] = []
        self._inbox: list[str | bytes] = []
        self._outbox: list[bytes] = []
        self._largest_write = 0
        self._receiver = upgrade(self)

    def receive(self, data: bytes) -> None:
        self._parser.receive_data(data)
        for frame in self._parser.events_received():
            if self._state == "open" and isinstance(frame, Frame):
                self._take_frame(frame)
        self._write_control_frames()

    def check_next(self) -> None:
        if self._inbox and self._receiver:
            self._receiver.check(self._inbox[0])

    def serve_next(self) -> bool:
        socket = self._socket
        if self._inbox and self._receiver:
            try:
                if work := self._receiver.take(self._inbox.pop(0)):
                    socket.wait_for(work)
            except Exception as error:
                socket.fail(error)
            if self._inbox or socket.has_unread or self._state != "open":
                socket.yield_turn()
            return True
        if self._state == "closing":
            receiver, self._receiver, self._state = self._receiver, None, "ended"
            if receiver:
                receiver.end()
        return False

    def put(self, frame: bytes) -> None:
        if self._state == "open":
            if not self._outbox:
                writes = self._socket.listener.writes
                (writes.flush_soon if self.is_player else writes.flush_in_turn)(self)
            self._outbox += header(self._opcode, len(frame)), frame

    def flush(self) -> None:
        """A client that falls behind is dropped, and gets a fresh state on return."""
        data, transport = b"".join(self._outbox), self._socket.transport
        self._outbox.clear()
        if data and not transport.is_closing():
            # One write can pass the limit by itself, as when `hello` brings a hundred rooms back.
            waiting = transport.get_write_buffer_size()
            self._largest_write = max(len(data), self._largest_write if waiting else 0)
            if waiting > self._socket.listener.limits.outbox_bytes + self._largest_write:
                self.drop("too much is waiting to be read")
            else:
                transport.write(data)

    def ping(self, data: bytes) -> None:
        if self._can_send:
            self._parser.send_ping(data)
            self._write_control_frames()

    def drop(self, reason: str, code: CloseCode = CloseCode.POLICY_VIOLATION) -> None:
        """Close, without serving what is left and without waiting for the client's answer."""
        self.dropped_for = self.dropped_for or (reason, code)
        if self._can_send:
            self._parser.send_close(code, reason)
        self._write_control_frames()
        self._inbox.clear()
        self._socket.yield_turn()  # the receiver ends later, since a room may be delivering to it now

    def connection_lost(self) -> None:
        self._parser.release()
        if self._state == "open":
            self._state = "closing"

    @property
    def _can_send(self) -> bool:
        """The parser may already have answered a close that came in the same read."""
        return self._state == "open" and self._parser.state is State.OPEN

    def _take_frame(self, frame: Frame) -> None:
        if frame.opcode is Opcode.PONG and self._receiver:
            self._receiver.take_pong(bytes(frame.data), self._socket.read_at)
        elif frame.opcode < Opcode.CLOSE:
            self._fragments.append(frame)
            if frame.fin:
                data = b"".join([each.data for each in self._fragments])
                is_text = self._fragments[0].opcode is Opcode.TEXT
                self._fragments.clear()
                self._socket.noise.give_back(_FRAME_HEADER + len(data))
                try:
                    self._inbox.append(data.decode() if is_text else data)
                except UnicodeDecodeError:
                    self.drop("a text frame is not UTF-8", CloseCode.INVALID_DATA)

    def _write_control_frames(self) -> None:
        """The parser's pings, pongs and close, after our own messages. Empty bytes mean the end."""
        if not (pieces := self._parser.data_to_send()):
            return
        socket = self._socket
        if not socket.transport.is_closing():
            socket.transport.write(b"".join([*self._outbox, *pieces]))
            if not pieces[-1]:
                socket.write_eof()
        self._outbox.clear()
        if self._state == "open" and self._parser.close_expected():
            self._state = "closing"
            socket.abort_in(tcp.CLOSE_WITHIN)
