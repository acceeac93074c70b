"""The websocket's end: frames in, through the limits, to the lobby; frames out, through a bounded outbox."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from websockets import CloseCode, ConnectionClosed, Subprotocol
from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import NegotiationError

from furtif.protocol import requests as q
from furtif.protocol.codec import BY_SUBPROTOCOL, JSON
from furtif.protocol.errors import Refusal
from furtif.server.clock import Clock
from furtif.server.limits import Bucket, Limits
from furtif.server.link import Link
from furtif.server.lobby import Lobby
from furtif.server.room.mail import error_message

PING_EVERY = 10.0
PONG_WITHIN = 35.0
"""Long enough for a bot that blocks its event loop through a default 30 s timer."""
CLOSE_WITHIN = 2.0


def select_subprotocol(_: ServerConnection, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    """The client's first choice among ours. One that offers none gets JSON."""
    chosen = next((name for name in offered if name in BY_SUBPROTOCOL), None)
    if offered and chosen is None:
        raise NegotiationError(f"this server speaks {' and '.join(BY_SUBPROTOCOL)}")
    return chosen


async def hang_up(socket: ServerConnection, code: CloseCode, reason: str) -> None:
    """`close` alone would wait for ever on a reader that has stalled."""
    with suppress(TimeoutError):
        async with asyncio.timeout(CLOSE_WITHIN):
            await socket.close(code, reason)
    socket.transport.abort()


class SocketOutbox:
    """The transport's own buffer, with a bound. A reader that falls behind gets a fresh state on return."""

    __slots__ = ("_limit", "_socket", "_text")

    def __init__(self, socket: ServerConnection, text: bool, limit: int) -> None:
        self._socket, self._text, self._limit = socket, text, limit

    def put(self, frame: bytes) -> None:
        transport = self._socket.transport
        if transport.is_closing():
            return
        if transport.get_write_buffer_size() > self._limit:
            transport.abort()
        else:
            broadcast([self._socket], frame, text=self._text)


class Gateway:
    def __init__(self, lobby: Lobby, clock: Clock, limits: Limits) -> None:
        self._lobby, self._clock, self._limits = lobby, clock, limits
        self.closing = False

    async def handle(self, socket: ServerConnection) -> None:
        limits, now = self._limits, self._clock.now()
        codec = BY_SUBPROTOCOL.get(socket.subprotocol or "", JSON)
        link = Link(codec, SocketOutbox(socket, codec.text, limits.outbox_bytes))
        buckets = {"act": Bucket(limits.acts, now), "chat": Bucket(limits.chat, now)}
        others = Bucket(limits.requests, now)
        overdue = asyncio.Event()
        alarm = self._clock.call_at(now + limits.hello_seconds, overdue.set)
        keeper = asyncio.create_task(self._keep(socket, link, overdue))
        try:
            async for frame in socket:
                if not self.closing:
                    await self._take(link, frame, buckets, others)
                if link.player and not overdue.is_set():
                    alarm.cancel()
                    overdue.set()
        except ConnectionClosed:
            pass
        finally:
            alarm.cancel()
            keeper.cancel()
            self._lobby.disconnect(link)

    async def _take(self, link: Link, frame: str | bytes, buckets: dict[str, Bucket], others: Bucket) -> None:
        request: q.AnyRequest | None = None
        try:
            request = q.parse_request(link.codec.decode_request(frame))
            if not buckets.get(request.type, others).take(self._clock.now()):
                raise Refusal("rate_limited", f"too many '{request.type}' requests; slow down")
            await self._lobby.serve(link, request)
        except Refusal as refusal:
            link.send(error_message(refusal, request.id if request else refusal.re))

    async def _keep(self, socket: ServerConnection, link: Link, greeted_or_late: asyncio.Event) -> None:
        """Wait for the hello, then ping: to notice a dead peer, and to measure the round trip for races."""
        await greeted_or_late.wait()
        if link.player is None:
            await hang_up(socket, CloseCode.POLICY_VIOLATION, "no hello in time")
            return
        try:
            while True:
                async with asyncio.timeout(PONG_WITHIN):
                    measured = await (await socket.ping())
                link.round_trip = measured if link.round_trip is None else min(measured, link.round_trip)
                await asyncio.sleep(PING_EVERY)
        except TimeoutError:
            await hang_up(socket, CloseCode.POLICY_VIOLATION, "no pong in time")
        except ConnectionClosed:
            pass
