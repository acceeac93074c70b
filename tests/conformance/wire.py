"""A client written from the protocol's fixed core alone, as a stranger would write one."""

import asyncio
import itertools
import json

import msgpack
from websockets.asyncio.client import connect

MSGPACK = "furtif.v1.msgpack"
JSON = "furtif.v1.json"

# Only there so that a silent server gives a readable failure.
PATIENCE = 60


class Client:
    def __init__(self, socket):
        self.token = None
        self._socket = socket
        self._binary = socket.subprotocol == MSGPACK
        self._ids = itertools.count(1)
        self._unanswered = set()
        self._pushed = []
        self._heard = []

    @classmethod
    async def connect(cls, url, subprotocol):
        socket = await connect(url, subprotocols=[subprotocol] if subprotocol else None, proxy=None)
        assert socket.subprotocol == subprotocol
        return cls(socket)

    async def close(self):
        # Unread pushes would stall the closing handshake, so they are read while it runs.
        closing = asyncio.create_task(self._socket.close())
        async for _ in self._socket:
            pass
        await closing

    async def hello(self, name, token=None):
        reply = await self.ok("hello", name=name, **({"token": token} if token else {}))
        self.token = reply["token"]

    async def request(self, kind, **fields):
        """Send one request and return its reply. A client has one request in flight at a time."""
        message = {"type": kind, "id": next(self._ids), **fields}
        self._unanswered.add(message["id"])
        await self._socket.send(msgpack.packb(message) if self._binary else json.dumps(message))
        while self._unanswered:
            reply = await self._receive(f"the reply to {message}")
        assert reply["type"] in ("error", "state" if kind == "sync" else "ok"), (message, reply)
        return reply

    async def ok(self, kind, **fields):
        reply = await self.request(kind, **fields)
        assert reply["type"] != "error", f"{kind} {fields} was refused: {reply}"
        return reply

    async def pushed_state(self):
        while not self._pushed:
            await self._receive("a pushed state")
        return self._pushed.pop(0)

    def take_frames(self):
        """Every frame since the last call, unknown types and fields included: a leak could be anywhere."""
        heard, self._heard = self._heard, []
        return heard

    async def _receive(self, awaited):
        try:
            async with asyncio.timeout(PATIENCE):
                frame = await self._socket.recv()
        except TimeoutError:
            raise AssertionError(f"never got {awaited}; last frames: {self._heard[-3:]}") from None
        assert isinstance(frame, bytes if self._binary else str), f"wrong kind of frame: {frame!r}"
        message = msgpack.unpackb(frame) if self._binary else json.loads(frame)
        self._heard.append(message)
        if message.get("re") is not None:
            assert message["re"] in self._unanswered, f"a reply that nobody waits for: {message}"
            self._unanswered.remove(message["re"])
        elif message["type"] == "state":
            self._pushed.append(message)
        else:
            assert message["type"] != "error", f"the server could not read a request: {message}"
        return message
