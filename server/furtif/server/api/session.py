"""The websocket's end: messages in, through the limits, to the lobby."""

import asyncio
import logging
import math
from functools import partial

from websockets import CloseCode

from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.server.clock import Clock, LoopClock
from furtif.server.limits import Bucket, Limits
from furtif.server.lobby.dispatch import Lobby
from furtif.server.room.effects import error_message
from furtif.server.transport.addresses import AddressUsage
from furtif.server.transport.connection import Connection
from furtif.server.transport.heartbeat import Heartbeat
from furtif.server.transport.websocket import Reader, Socket, Work

log = logging.getLogger(__name__)

REST = 0.01
"""Seconds that a connection waits after a wasted message, so that it spends its burst slowly."""
_AT_THE_RATE_OF_ACTS = frozenset(("act", "pledge", "reveal", "upload"))
"""A deal must not lose anybody's entropy to a busy moment, and an upload has its own limit."""
_HURRIES = dict.fromkeys(("act", "create", "join", "quick_match", "play_on"), True)
_HURRIES |= dict.fromkeys(("watch", "lobby"), False)


class Gateway:
    def __init__(self, lobby: Lobby, clock: Clock, limits: Limits) -> None:
        self.lobby, self.clock, self.limits = lobby, clock, limits
        self.network_clock = LoopClock()
        self.closing = False

    def admit(self, socket: Socket, usage: AddressUsage) -> Reader | None:
        connection = Connection(socket.codec, socket, usage)
        full = usage.connections >= self.limits.address.connections
        if not full and usage.connecting.take(self.clock.now()):
            return _Conversation(self, socket, connection)
        # Said over the socket, since a page cannot read why a handshake failed.
        refusal = Refusal("too_many_connections", "too many connections from your address")
        connection.send(error_message(refusal, None))
        socket.hang_up(CloseCode.TRY_AGAIN_LATER, refusal.message)
        return None


class _Conversation:
    __slots__ = (
        "_acts",
        "_alarm",
        "_chat",
        "_connection",
        "_gateway",
        "_heartbeat",
        "_others",
        "_rubbish",
        "_socket",
    )

    def __init__(self, gateway: Gateway, socket: Socket, connection: Connection) -> None:
        self._gateway, self._socket, self._connection = gateway, socket, connection
        limits, now = gateway.limits, gateway.clock.now()
        self._acts, self._chat = Bucket(limits.acts, now), Bucket(limits.chat, now)
        self._others, self._rubbish = Bucket(limits.requests, now), Bucket(limits.invalid_messages, now)
        self._alarm = gateway.clock.call_at(
            now + limits.hello_seconds, partial(socket.drop, "no hello in time")
        )
        self._heartbeat: Heartbeat | None = None
        connection.usage.connections += 1

    def take(self, message: str | bytes) -> Work | None:
        if self._gateway.closing:
            return None
        if self._heartbeat:
            self._heartbeat.hear()
        request: q.AnyRequest | None = None
        try:
            request = q.parse_request(self._connection.codec.decode_request(message))
            self._spend(request.type)
            self._socket.is_hurried = _HURRIES.get(request.type, self._socket.is_hurried)
            if not self._gateway.lobby.serve_at_once(self._connection, request):
                return self._serve(request, len(message))
        except Refusal as refusal:
            return self._refuse(refusal, request.id if request else refusal.re, len(message))
        except Exception as error:
            self._socket.fail(error)
        return self._rest_if_idle()

    def take_pong(self, data: bytes) -> None:
        if self._heartbeat:
            self._heartbeat.take_pong(data)

    def end(self) -> None:
        connection, lobby = self._connection, self._gateway.lobby
        self._alarm.cancel()
        if self._heartbeat:
            self._heartbeat.stop()
        connection.usage.connections -= 1
        lobby.disconnect(connection)
        if reason := self._socket.dropped_for:
            lobby.services.counts["connections_dropped"] += 1
            log.info("connection dropped", extra={"address": connection.usage.address, "reason": reason})

    def _spend(self, kind: str) -> None:
        bucket = (
            self._acts if kind in _AT_THE_RATE_OF_ACTS else self._chat if kind == "chat" else self._others
        )
        if not bucket.take(self._gateway.clock.now()):
            raise Refusal("rate_limited", f"too many '{kind}' requests; slow down")

    async def _serve(self, request: q.AnyRequest, size: int) -> None:
        try:
            await self._gateway.lobby.serve(self._connection, request)
            rest = self._rest_if_idle()
        except Refusal as refusal:
            rest = self._refuse(refusal, request.id, size)
        if self._connection.player and not self._heartbeat:
            self._alarm.cancel()
            self._heartbeat = Heartbeat(self._socket, self._connection, self._gateway.network_clock)
        if rest:
            await rest

    def _rest_if_idle(self) -> Work | None:
        return (
            asyncio.sleep(REST)
            if self._connection.idle_acts > self._gateway.limits.invalid_messages.burst
            else None
        )

    def _refuse(self, refusal: Refusal, re: int | None, size: int) -> Work | None:
        gateway = self._gateway
        gateway.lobby.services.counts[f"refused_{refusal.code}"] += 1
        self._connection.send(error_message(refusal, re))
        if refusal.code != "store_failed" and not self._rubbish.take(gateway.clock.now()):
            self._socket.drop("too many refused messages")
        elif gateway.limits.invalid_messages.burst < math.inf:
            return asyncio.sleep(REST * (1 + size / 1000))
        return None
