"""A websocket client that does as little as it can: no task, no queue and no decoding once play begins.

The load generator shares a machine with the server that it measures, so its own work is noise.
"""

import asyncio
import base64
import os
import ssl
from collections import deque
from collections.abc import Callable
from typing import cast

from websockets.frames import Frame, Opcode

from furtif.bench.counters import Counters, Traffic
from furtif.client.address import Address
from furtif.system.failure import Failure

_FINAL, _CLOSE, _PING = 0x80, int(Opcode.CLOSE), int(Opcode.PING)


class LoadConnection(asyncio.Protocol):
    """One websocket of the load generator, which counts what it receives."""

    _transport: asyncio.Transport

    def __init__(self, counters: Counters, traffic: Traffic) -> None:
        self._tally, self._traffic = counters, traffic
        self._unread = self._fragments = b""
        self._inbox: deque[bytes] = deque()
        self._arrival = asyncio.Event()
        self._listener: Callable[[bytes], None] = self._keep
        self._upgraded = self._closed = self._reads_on_demand = False

    async def upgrade(self, address: Address, path: str, subprotocol: str | None) -> None:
        lines = [
            f"GET {address.path}{path} HTTP/1.1",
            f"Host: {address.page.split('/')[2]}",
            "Upgrade: websocket",
            "Connection: Upgrade",
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}",
            "Sec-WebSocket-Version: 13",
            *([f"Sec-WebSocket-Protocol: {subprotocol}"] if subprotocol else []),
        ]
        self._transport.write("\r\n".join([*lines, "", ""]).encode())
        response = (await self.receive()).decode("latin-1")
        status = response.partition("\r\n")[0][:80]
        if status.split()[1:2] != ["101"]:
            raise Failure(f"{address.page} does not take a websocket: it answers {status!a}")
        if subprotocol and subprotocol not in response:
            raise Failure(f"{address.page} does not speak {subprotocol}")

    async def receive(self) -> bytes:
        """The next message, until `listen` is called."""
        while not self._inbox:
            if self._closed:
                raise Failure("the server closed a connection while the tables were being set")
            self._arrival.clear()
            await self._arrival.wait()
        return self._inbox.popleft()

    def listen(self, listener: Callable[[bytes], None]) -> None:
        self._listener = listener
        while self._inbox:
            listener(self._inbox.popleft())

    def send(self, message: bytes, opcode: Opcode = Opcode.BINARY) -> None:
        if not self._closed:
            self._transport.write(Frame(opcode, message).serialize(mask=True))

    def read_once(self) -> None:
        """Read what has come, and then pause until the next call."""
        self._reads_on_demand = True
        if not self._closed:
            self._transport.resume_reading()

    def close(self) -> None:
        self._closed = True
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self._closed:
            self._tally.errors["connection_lost"] += 1
        self._closed = True
        self._arrival.set()

    def data_received(self, data: bytes) -> None:
        if self._unread:
            data = self._unread + data
        if not self._upgraded:
            head, found, rest = data.partition(b"\r\n\r\n")
            if not found:
                self._unread = data
                return
            self._keep(head)
            self._upgraded, data = True, rest
        self._unread = data[self._read_frames(data) :]
        if self._reads_on_demand and not self._closed:
            self._transport.pause_reading()

    def _read_frames(self, data: bytes) -> int:
        """RFC 6455, section 5.2. Returns how many bytes made whole frames."""
        at, size, traffic = 0, len(data), self._traffic
        while at + 2 <= size:
            head, length, start = data[at], data[at + 1], at + 2
            if length >= 126:
                start += 2 if length == 126 else 8
                length = int.from_bytes(data[at + 2 : start])
            if (end := start + length) > size:
                break
            opcode = head & 0x0F
            if opcode < _CLOSE:
                traffic.frames += 1
                traffic.bytes += end - at
                message, self._fragments = self._fragments + data[start:end], b""
                if head & _FINAL:
                    self._listener(message)
                else:
                    self._fragments = message
            elif opcode == _PING:
                self.send(data[start:end], Opcode.PONG)
            elif opcode == _CLOSE:
                self._transport.close()
            at = end
        return at

    def _keep(self, message: bytes) -> None:
        self._inbox.append(message)
        self._arrival.set()


class Connector:
    """Opens one run's sockets, and closes them all."""

    def __init__(self, address: Address, counters: Counters) -> None:
        self.address, self.counters = address, counters
        self.sockets: list[LoadConnection] = []
        self._tls = ssl.create_default_context() if address.secure else None

    async def connect(
        self, path: str, subprotocol: str | None = None, *, spectator: bool = False
    ) -> LoadConnection:
        address, counters = self.address, self.counters
        socket = LoadConnection(counters, counters.to_spectators if spectator else counters.to_players)
        try:
            await asyncio.get_running_loop().create_connection(
                lambda: socket, address.host, address.port, ssl=self._tls
            )
        except OSError as error:
            own_text = isinstance(error, ssl.SSLError) or (error.errno or 0) <= 0
            cause = (error.strerror or "no address answers") if own_text else os.strerror(error.errno or 0)
            raise Failure(f"cannot connect to {address.page}: {cause}") from None
        self.sockets.append(socket)
        await socket.upgrade(address, path, subprotocol)
        return socket

    def close(self) -> None:
        for socket in self.sockets:
            socket.close()
