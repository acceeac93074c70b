"""Drivers for the game of node/commits.js. They speak each framework's wire format, and decode no state."""

import asyncio
import json
from abc import abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Any, Self

import msgpack
from websockets.frames import Opcode

from furtif.bench.connections import Connector, LoadConnection
from furtif.bench.counters import Counters
from furtif.bench.load_table import SEATS, LoadTable
from furtif.client.address import Address
from furtif.system.failure import Failure

_GAME, _HAND = "commits", 5
_rng = Random(0)


class _CommitsTable(LoadTable):
    def __init__(self, counters: Counters, sockets: Sequence[LoadConnection], name: str) -> None:
        self.name, self.commits = name, 0
        super().__init__(counters, sockets)

    @abstractmethod
    def commit(self, seat: int, place: int) -> None:
        """Of the card at this place in the hand."""

    def act(self) -> bool:
        self.commit(self.commits % SEATS, _rng.randrange(_HAND))
        self.commits += 1
        return self.commits % SEATS == 0


class BoardgameTable(_CommitsTable):
    """Socket.IO 5 over Engine.IO 4, on a websocket from the start."""

    _PING, _PONG = b"2", b"3"
    _CONNECT, _EVENT = f"40/{_GAME},".encode(), f"42/{_GAME},".encode()
    _UPDATE = _EVENT + b'["update"'

    @classmethod
    async def open(cls, connector: Connector, number: int) -> Self:
        sockets, name = [], f"table-{number}"
        for seat in range(SEATS):
            socket = await connector.connect("/socket.io/?EIO=4&transport=websocket")
            await _until(socket, b"0")
            socket.send(cls._CONNECT, Opcode.TEXT)
            await _until(socket, cls._CONNECT)
            cls._emit(socket, "sync", name, str(seat), None, SEATS)
            await _until(socket, cls._EVENT + b'["sync"')
            sockets.append(socket)
        return cls(connector.counters, sockets, name)

    def commit(self, seat: int, place: int) -> None:
        move = {"type": "MAKE_MOVE", "payload": {"type": "commit", "args": [place], "playerID": str(seat)}}
        self._emit(self.sockets[seat], "update", move, self.commits, self.name, str(seat))

    def on_message(self, seat: int, message: bytes) -> None:
        if message.startswith(self._UPDATE):
            self.confirm(seat)
        elif message == self._PING:
            self.sockets[seat].send(self._PONG, Opcode.TEXT)

    @classmethod
    def _emit(cls, socket: LoadConnection, *event: object) -> None:
        socket.send(cls._EVENT + json.dumps(event, separators=(",", ":")).encode(), Opcode.TEXT)


class ColyseusTable(_CommitsTable):
    """A seat is reserved over HTTP. On the websocket, a message's first byte is its kind."""

    _JOIN, _STATE, _PATCH = b"\x0a", b"\x0e", b"\x0f"
    _COMMIT = b"\x0d" + msgpack.packb("commit")

    @classmethod
    async def open(cls, connector: Connector, number: int) -> Self:
        sockets, way_in = [], f"create/{_GAME}"
        for _ in range(SEATS):
            reserved = await _post(connector.address, f"/matchmake/{way_in}")
            room = reserved["room"]
            socket = await connector.connect(
                f"/{room['processId']}/{room['roomId']}?sessionId={reserved['sessionId']}"
            )
            await _until(socket, cls._JOIN)
            socket.send(cls._JOIN)
            await _until(socket, cls._STATE)
            sockets.append(socket)
            way_in = f"joinById/{room['roomId']}"
        return cls(connector.counters, sockets, room["roomId"])

    def commit(self, seat: int, place: int) -> None:
        self.sockets[seat].send(self._COMMIT + msgpack.packb(place))

    def on_message(self, seat: int, message: bytes) -> None:
        if message.startswith(self._PATCH) and self.commits:
            self.confirm(seat)


async def _until(socket: LoadConnection, start: bytes) -> None:
    while not (await socket.receive()).startswith(start):
        pass


async def _post(address: Address, path: str) -> dict[str, Any]:
    """In HTTP/1.0, whose reply is not chunked, and ends with the connection."""
    reader, writer = await asyncio.open_connection(address.host, address.port)
    try:
        writer.write(f"POST {path} HTTP/1.0\r\nContent-Length: 2\r\n\r\n{{}}".encode())
        reply = dict(json.loads((await reader.read()).partition(b"\r\n\r\n")[2]))
    finally:
        writer.close()
    if "error" in reply:
        raise Failure(f"Colyseus refuses {path}: {reply['error']}")
    return reply
