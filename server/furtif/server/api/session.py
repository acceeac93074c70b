"""One client's websocket: each message is decoded, counted against its rate, and given to the dispatcher."""

import asyncio
import logging
import math
from contextlib import suppress

from websockets import CloseCode

from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.server.clock import LoopClock
from furtif.server.limits import Bucket
from furtif.server.lobby.dispatch import Dispatcher
from furtif.server.room.effects import error_message
from furtif.server.runtime.services import Services
from furtif.server.transport.addresses import AddressUsage
from furtif.server.transport.connection import Connection
from furtif.server.transport.heartbeat import Heartbeat
from furtif.server.transport.tcp import Work
from furtif.server.transport.websocket import WebSocket

log = logging.getLogger(__name__)

PENALTY_SECONDS = 0.01
"""What a connection waits after a wasted message, so that it spends its burst slowly."""


def open_session(
    dispatcher: Dispatcher, services: Services, usage: AddressUsage, socket: WebSocket
) -> "Session | None":
    connection = Connection(socket.codec, socket, usage)
    if usage.connections < services.limits.address.connections and usage.connecting.take(
        services.clock.now()
    ):
        return Session(dispatcher, services, socket, connection)
    # Said over the socket, since a page cannot read why a handshake failed.
    refusal = Refusal("too_many_connections", "too many connections from your address")
    connection.send(error_message(refusal, None))
    socket.drop(refusal.message, CloseCode.TRY_AGAIN_LATER)
    return None


class Session:
    """One websocket's `Receiver`, with its rate limits and its heartbeat."""

    def __init__(
        self, dispatcher: Dispatcher, services: Services, socket: WebSocket, connection: Connection
    ) -> None:
        self._dispatcher, self._services = dispatcher, services
        self._socket, self._connection = socket, connection
        limits, now = services.limits, services.clock.now()
        self._rates = {rate: Bucket(getattr(limits, rate), now) for rate in ("requests", "acts", "chat")}
        self._invalid_messages = Bucket(limits.invalid_messages, now)
        self._hello_deadline = services.clock.call_at(now + limits.hello_seconds, self._drop_if_unknown)
        self._heartbeat: Heartbeat | None = None
        self._checked: q.AnyRequest | None = None
        connection.usage.connections += 1

    def check(self, message: str | bytes) -> None:
        with suppress(Exception):  # `take` meets it again, and answers it
            self._checked = self._parse(message)

    def take(self, message: str | bytes) -> Work | None:
        request, self._checked = self._checked, None
        if self._dispatcher.is_stopped:
            return None
        if self._heartbeat:
            self._heartbeat.hear()
        try:
            request = request or self._parse(message)
            if not self._rates[request.policy.rate].take(self._services.clock.now()):
                raise Refusal("rate_limited", f"too many '{request.type}' requests; slow down")
            if role := request.policy.role:
                self._socket.is_player = role == "player"
            if not self._dispatcher.serve_at_once(self._connection, request):
                return self._serve(request, len(message))
        except Refusal as refusal:
            return self._refuse(refusal, request.id if request else refusal.re, len(message))
        return self._penalty_if_wasteful()

    def take_pong(self, data: bytes, read_at: float) -> None:
        if self._heartbeat:
            self._heartbeat.take_pong(data, read_at)

    def end(self) -> None:
        usage, dropped = self._connection.usage, self._socket.dropped_for
        self._hello_deadline.cancel()
        if self._heartbeat:
            self._heartbeat.stop()
        usage.connections -= 1
        self._dispatcher.disconnect(self._connection)
        if dropped and dropped[1] not in (CloseCode.GOING_AWAY, CloseCode.INTERNAL_ERROR):
            self._services.counts["connections_dropped"] += 1
            log.info("connection dropped", extra={"address": usage.address, "reason": dropped[0]})

    def _drop_if_unknown(self) -> None:
        if not self._connection.player:
            self._socket.drop("no hello in time")

    def _parse(self, message: str | bytes) -> q.AnyRequest:
        return q.parse_request(self._connection.codec.decode_request(message))

    async def _serve(self, request: q.AnyRequest, size: int) -> None:
        try:
            await self._dispatcher.serve(self._connection, request)
            penalty = self._penalty_if_wasteful()
        except Refusal as refusal:
            penalty = self._refuse(refusal, request.id, size)
        if self._connection.player and not self._heartbeat:
            self._hello_deadline.cancel()
            self._heartbeat = Heartbeat(self._socket, self._connection, LoopClock())
        if penalty:
            await penalty

    def _penalty_if_wasteful(self) -> Work | None:
        is_wasteful = self._connection.wasted_acts > self._services.limits.invalid_messages.burst
        return asyncio.sleep(PENALTY_SECONDS) if is_wasteful else None

    def _refuse(self, refusal: Refusal, re: int | None, size: int) -> Work | None:
        services = self._services
        services.counts[f"refused_{refusal.code}"] += 1
        self._connection.send(error_message(refusal, re))
        if refusal.code != "store_failed" and not self._invalid_messages.take(services.clock.now()):
            self._socket.drop("too many refused messages")
        elif services.limits.invalid_messages.burst < math.inf:
            return asyncio.sleep(PENALTY_SECONDS * (1 + size / 1000))
        return None
