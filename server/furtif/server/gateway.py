"""The websocket's end: frames in, through the limits, to the lobby."""

import asyncio
import logging
import math
from collections.abc import Sequence
from contextlib import suppress

from websockets import CloseCode, ConnectionClosed, Subprotocol
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import NegotiationError

from furtif.protocol import requests as q
from furtif.protocol.codec import BY_SUBPROTOCOL, JSON
from furtif.protocol.errors import Refusal
from furtif.server.clock import Clock
from furtif.server.limits import Bucket, Limits
from furtif.server.link import Link
from furtif.server.lobby import Lobby
from furtif.server.room.mail import error_message
from furtif.server.sockets import Socket
from furtif.server.sources import Sources

log = logging.getLogger(__name__)

REST = 0.01
"""Seconds that a connection waits after a wasted message, so that it spends its burst slowly."""
PING_EVERY = 10.0
PONG_WITHIN = 35.0
"""Long enough for a bot that blocks its event loop through a default 30 s timer."""


def select_subprotocol(_: ServerConnection, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    """The client's first choice among ours. One that offers none gets JSON."""
    chosen = next((name for name in offered if name in BY_SUBPROTOCOL), None)
    if offered and chosen is None:
        raise NegotiationError(f"this server speaks {' and '.join(BY_SUBPROTOCOL)}")
    return chosen


class _Rates:
    """One connection's."""

    __slots__ = ("_by_type", "_others", "rubbish")

    def __init__(self, limits: Limits, now: float) -> None:
        acts = Bucket(limits.acts, now)
        # A deal must not lose anybody's entropy to a busy moment, and an upload has its own limit.
        self._by_type = dict.fromkeys(("act", "pledge", "reveal", "upload"), acts)
        self._by_type["chat"] = Bucket(limits.chat, now)
        self._others, self.rubbish = Bucket(limits.requests, now), Bucket(limits.rubbish, now)

    def spend(self, kind: str, now: float) -> None:
        if not self._by_type.get(kind, self._others).take(now):
            raise Refusal("rate_limited", f"too many '{kind}' requests; slow down")


class Gateway:
    def __init__(self, lobby: Lobby, sources: Sources, clock: Clock, limits: Limits) -> None:
        self._lobby, self._sources, self._clock, self._limits = lobby, sources, clock, limits
        self.closing = False

    async def handle(self, socket: ServerConnection) -> None:
        assert isinstance(socket, Socket)
        codec, source = BY_SUBPROTOCOL.get(socket.subprotocol or "", JSON), self._sources.of(socket.client)
        socket.text = codec.text
        socket.opened()
        link = Link(codec, socket, source)
        full = source.connections >= self._limits.address.connections
        if full or not source.connecting.take(self._clock.now()):
            # Said over the socket, since a page cannot read why a handshake failed.
            refusal = Refusal("too_many_connections", "too many connections from your address")
            link.send(error_message(refusal, None))
            socket.dropped_for = refusal.message
            await socket.hang_up(CloseCode.TRY_AGAIN_LATER, refusal.message)
            return
        source.connections += 1
        try:
            with suppress(ConnectionClosed, TimeoutError):
                async with asyncio.timeout(None) as socket.patience:
                    await self._read(socket, link)
        finally:
            socket.patience = None
            socket.finish()
            self._lobby.disconnect(link)
            if socket.dropped_for:
                self._lobby.services.counts["connections_dropped"] += 1
                log.info(
                    "connection dropped", extra={"address": source.address, "reason": socket.dropped_for}
                )
                await socket.hang_up(CloseCode.POLICY_VIOLATION, socket.dropped_for)
            source.connections -= 1

    async def _read(self, socket: Socket, link: Link) -> None:
        now = self._clock.now()
        rates = _Rates(self._limits, now)
        alarm = self._clock.call_at(now + self._limits.hello_seconds, lambda: socket.drop("no hello in time"))
        pinging: asyncio.Task[None] | None = None
        try:
            async for frame in socket:
                if socket.begin(frame):
                    await asyncio.sleep(0)
                if not self.closing:
                    await self._take(socket, link, frame, rates)
                if link.player and not pinging:
                    alarm.cancel()
                    pinging = asyncio.create_task(_keep_pinging(socket, link))
                socket.finish()
        finally:
            alarm.cancel()
            if pinging:
                pinging.cancel()

    async def _take(self, socket: Socket, link: Link, frame: str | bytes, rates: _Rates) -> None:
        request: q.AnyRequest | None = None
        try:
            request = q.parse_request(link.codec.decode_request(frame))
            rates.spend(request.type, self._clock.now())
            await self._lobby.serve(link, request)
            if link.idle_acts > self._limits.rubbish.burst:
                await asyncio.sleep(REST)
        except Refusal as refusal:
            self._lobby.services.counts[f"refused_{refusal.code}"] += 1
            link.send(error_message(refusal, request.id if request else refusal.re))
            if refusal.code != "store_failed" and not rates.rubbish.take(self._clock.now()):
                socket.drop("too many refused messages")
            elif self._limits.rubbish.burst < math.inf:
                await asyncio.sleep(REST * (1 + len(frame) / 1000))


async def _keep_pinging(socket: Socket, link: Link) -> None:
    """To notice a dead peer, and to measure the round trip for races."""
    try:
        while True:
            async with asyncio.timeout(PONG_WITHIN):
                measured = await (await socket.ping())
            link.round_trip = measured if link.round_trip is None else min(measured, link.round_trip)
            await asyncio.sleep(PING_EVERY)
    except TimeoutError:
        socket.drop("no pong in time")
    except ConnectionClosed:
        pass
