"""The ill-behaved clients of `flood.py`. They write their own frames, since no library sends such things."""

import asyncio
import itertools
import json
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from random import Random

from benchmarks.soaking import LOOPBACK
from furtif.protocol.invitations import CODE_ALPHABET, CODE_LENGTH
from furtif.protocol.limits import MAX_FRAME_BYTES
from furtif.protocol.wire import Json

COME_BACK_AFTER = 0.1
HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
_CONTINUATION, _FIRST_FRAGMENT, _TEXT, _BINARY, _CLOSE, _PING, _PONG = 0, 1, 0x81, 0x82, 0x88, 0x89, 0x8A
_BATCH_BYTES = 1 << 15


def frame(kind: int, payload: bytes = b"") -> bytes:
    """Its mask is all zeroes, which changes nothing."""
    size = bytes([0x80 | len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2)
    return bytes([kind]) + size + bytes(4) + payload


def request(kind: str, **fields: object) -> bytes:
    return frame(_TEXT, json.dumps({"type": kind, "id": 1, **fields}).encode())


class RawConnection:
    """A websocket on which any bytes can be written."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer

    async def shake_hands(self) -> None:
        self.writer.write(HANDSHAKE)
        await self.reader.readuntil(b"\r\n\r\n")

    async def greet(self) -> None:
        await self.shake_hands()
        await self.ask("hello", name="Pest")

    async def ask(self, kind: str, **fields: object) -> Json:
        self.writer.write(request(kind, **fields))
        while True:
            opening, size = await self.reader.readexactly(2)
            if size >= 126:
                size = int.from_bytes(await self.reader.readexactly(2 if size == 126 else 8))
            payload = await self.reader.readexactly(size)
            if opening == _PING:
                self.writer.write(frame(_PONG, payload))
            elif opening == _CLOSE:
                raise ConnectionError
            elif "re" in (message := json.loads(payload)):
                return dict(message)

    async def enter_a_room(self) -> str:
        await self.greet()
        while not (room := (await self.ask("create", game="rest", options={"pace": "instant"})).get("room")):
            await asyncio.sleep(COME_BACK_AFTER)
        await self.ask("add_bot", room=room)
        await self.ask("start", room=room)
        return str(room)

    async def send_forever(self, frames: bytes) -> None:
        """As fast as the server takes them, until it hangs up."""
        batch = frames * (1 + _BATCH_BYTES // len(frames))
        while True:
            self.writer.write(batch)
            await self.writer.drain()
            await asyncio.sleep(0)

    async def discard(self) -> None:
        while await self.reader.read(1 << 16):
            pass
        raise ConnectionError

    async def flood(self, frames: bytes) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self.discard())
            group.create_task(self.send_forever(frames))


Behaviour = Callable[[RawConnection], Awaitable[None]]


def floods(frames: bytes, first: bytes = b"") -> Behaviour:
    async def habit(connection: RawConnection) -> None:
        await connection.greet()
        connection.writer.write(first)
        await connection.flood(frames)

    return habit


async def floods_syncs(connection: RawConnection) -> None:
    await connection.flood(request("sync", room=await connection.enter_a_room()))


async def floods_acts(connection: RawConnection) -> None:
    room = await connection.enter_a_room()
    prompt = (await connection.ask("sync", room=room))["prompt"]
    await connection.flood(request("act", room=room, prompt=prompt["id"], action=prompt["legal"][0]))


async def never_reads(connection: RawConnection) -> None:
    """It keeps within the rates, and each `join` has the whole room sent again."""
    room = await connection.enter_a_room()
    for _ in range(10):
        await connection.ask("chat", room=room, text="𝕏" * 300)
    while True:
        connection.writer.write(request("join", room=room) * 4)
        await connection.writer.drain()
        await asyncio.sleep(0.1)


async def never_shakes_hands(connection: RawConnection) -> None:
    connection.writer.write(HANDSHAKE[:40])
    await connection.discard()


async def never_says_hello(connection: RawConnection) -> None:
    await connection.shake_hands()
    await connection.discard()


async def guesses_codes(connection: RawConnection) -> None:
    await connection.greet()
    rng = Random()
    codes = ("".join(rng.choices(CODE_ALPHABET, k=CODE_LENGTH)) for _ in range(200))
    await connection.flood(b"".join(request("watch", room=code) for code in codes))


async def churns_rooms(connection: RawConnection) -> None:
    await connection.greet()
    for game in itertools.cycle(("rest", "royaumes")):
        if room := (await connection.ask("create", game=game, options={"public": True})).get("room"):
            for kind in ("add_bot", "start", "leave"):
                await connection.ask(kind, room=room)


_MALFORMED = (
    b"{",
    b"[" * 15_000,
    b'{"type": "act", "id": 1}',
    json.dumps({"id": 1, "x": [[0] * 64] * 64}).encode(),
)

HABITS: dict[str, Behaviour] = {
    "requests": floods_syncs,
    "acts": floods_acts,
    "tiny-frames": floods(frame(_TEXT)),
    "pings": floods(frame(_PING)),
    "empty-fragments": floods(frame(_CONTINUATION), first=frame(_FIRST_FRAGMENT)),
    "malformed": floods(b"".join(frame(_TEXT, each) for each in _MALFORMED) + frame(_BINARY, b"\xc1")),
    "oversized": floods(frame(_TEXT, b"x" * (MAX_FRAME_BYTES + 1))),
    "stalled-reader": never_reads,
    "no-handshake": never_shakes_hands,
    "no-hello": never_says_hello,
    "wrong-codes": guesses_codes,
    "room-churn": churns_rooms,
}


async def _keep_coming(port: int, host: str, habit: str, visits: Counter[str], until: float) -> None:
    """Before Python 3.13, a task group that fails as it is cancelled loses the cancellation."""
    while time.monotonic() < until:
        try:
            reader, writer = await asyncio.open_connection(LOOPBACK, port, local_addr=(host, 0))
            visits[habit] += 1
            try:
                await HABITS[habit](RawConnection(reader, writer))
            finally:
                writer.transport.abort()
        except* (OSError, EOFError):
            pass
        await asyncio.sleep(COME_BACK_AFTER)


async def _misbehave(port: int, pests: Sequence[tuple[str, str]], seconds: float) -> Counter[str]:
    visits: Counter[str] = Counter()
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as group:
            for host, habit in pests:
                group.create_task(_keep_coming(port, host, habit, visits, time.monotonic() + seconds))
    return visits


def misbehave(port: int, pests: Sequence[tuple[str, str]], seconds: float) -> Counter[str]:
    """A pest is its own loopback address, and a habit. Returns how many times each habit connected."""
    return asyncio.run(_misbehave(port, pests, seconds))
