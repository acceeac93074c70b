import asyncio
import itertools
import logging
import random
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import urlencode

from websockets import CloseCode, ConnectionClosed, InvalidStatus, Subprotocol, WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from furtif.client.address import Address
from furtif.client.errors import Cause, ConnectionFailed, FurtifError, Refused
from furtif.protocol.codec import Codec
from furtif.protocol.limits import MAX_FRAME_BYTES
from furtif.protocol.messages import Error, Links, Message, Ok, State, parse_message
from furtif.protocol.requests import REPEATABLE
from furtif.protocol.wire import Json

log = logging.getLogger("furtif.client")

OPEN_WITHIN = 8.0
MOVE_WITHIN = 3.0
"""For a socket to a node that was named. Any other node will do instead."""
FIRST_WAIT, LONGEST_WAIT = 0.1, 3.0
_STEADY_AFTER = 5.0
"""Seconds. A shorter connection does not reset the back-off, or accept-and-close would make us spin."""

_RETRY_AFTER = {"rate_limited": 0.1, "store_failed": 1.0}
_NOTHING_BEHIND_THE_PROXY = (502, 503, 504)


@dataclass(frozen=True, slots=True)
class ConnectionChange:
    """`offline` is followed by `online` once the client is back. `closed` is final."""

    status: Literal["online", "offline", "closed"]
    error: FurtifError | None = None
    reason: str = ""
    """For `offline`: what the server said as it closed, if it was the one to."""


class Redirected(Refused):
    """A request with `redirect` was not served, since its room is on this other node of a cluster."""

    def __init__(self, error: Error, node: str) -> None:
        super().__init__(error.code, error.message)
        self.node = node


@dataclass(slots=True)
class _Pending:
    frame: bytes
    safe_to_repeat: bool
    reply: asyncio.Future[Ok]
    sent: bool = False


class Connection:
    """The SDK's link to a server: it matches replies to requests, and reconnects by itself."""

    def __init__(
        self, address: Address, codec: Codec, receive: Callable[[Message | ConnectionChange], None]
    ) -> None:
        self.address = address
        self.welcome = Ok(type="ok", re=0)
        """The reply to the last `hello`."""
        self.ended: FurtifError | None = None
        self.number = 0
        """Counts the reconnections. Across one, the server may have gone back to a backup."""
        self.looking: frozenset[str] | None = None
        """The codes of the rooms that this client shows, which each `hello` repeats. None for all."""
        self._unknown_requests: dict[str, Refused] = {}
        self._codec = codec
        self._password: str | None = None
        self._receive = receive
        self._ids = itertools.count(1)
        self._pending: dict[int, _Pending] = {}
        self._socket: ClientConnection | None = None
        self._task: asyncio.Task[None] | None = None

    @property
    def online(self) -> bool:
        return self._socket is not None

    @property
    def is_tunnelled(self) -> bool:
        """A shared server speaks TLS only through its tunnel."""
        return self.address.secure and self.welcome.tunnel is not None

    def take_links(self, links: Links) -> None:
        """The tunnel's old name will stop working, so the next connection goes to its new one."""
        if self.is_tunnelled and links.public_url and links.public_url.startswith("https://"):
            with suppress(ConnectionFailed):
                self.address = replace(Address.parse(links.public_url), room=self.address.room)
        self.welcome = self.welcome.model_copy(update=links.model_dump(exclude={"type"}))

    async def open(self, hello: Json) -> None:
        self._password = hello["password"]
        self._socket = await self._dial_nearest(hello)
        self._task = asyncio.create_task(self._run(self._socket))

    async def close(self) -> None:
        open_socket = self._socket
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._end(ConnectionFailed(self.address.page, "closed"))
        if open_socket:
            await open_socket.close()

    async def move(self, node: str, may_move: Callable[[], bool]) -> bool:
        """Change to a socket on that node, without going offline. Returns False if the old one is kept."""
        old = self._socket
        if old is None or self._pending or not may_move():
            return False
        try:
            new = await self._dial(self._credentials, node)
        except FurtifError:
            return False
        # The old socket was in use meanwhile.
        if self._socket is not old or self._pending or not (self._task and may_move()):
            new.transport.abort()
            return False
        self._task.cancel()
        old.transport.abort()
        self._socket, self._task = new, asyncio.create_task(self._run(new))
        self._count_a_reconnection()
        return True

    async def request(self, kind: str, only_on: int | None = None, /, **fields: object) -> Ok:
        """While offline, the request waits for the connection to come back.

        With `only_on`, a `number`, it fails as `lost` instead, and is never sent on a later connection.
        """
        if self.ended:
            raise self.ended
        if only_on is not None and not (self.online and only_on == self.number):
            raise ConnectionFailed(self.address.page, "lost")
        request_id = next(self._ids)
        frame = self._encode({"type": kind, "id": request_id, **fields})
        safe_to_repeat = kind in REPEATABLE and only_on is None
        pending = _Pending(frame, safe_to_repeat, asyncio.get_running_loop().create_future())
        self._pending[request_id] = pending
        try:
            await self._send(pending)
            return await pending.reply
        finally:
            del self._pending[request_id]

    async def insist(self, kind: str, only_on: int | None = None, /, **fields: object) -> Ok:
        """Like `request`, but retries while the server is busy. Only for requests that are safe to repeat."""
        while True:
            try:
                return await self.request(kind, only_on, **fields)
            except Refused as refusal:
                if refusal.code not in _RETRY_AFTER:
                    raise
                await asyncio.sleep(_RETRY_AFTER[refusal.code])

    async def insist_if_known(self, kind: str, **fields: object) -> Ok:
        """For a request that older servers lack. One that has refused it is not asked again."""
        if refusal := self._unknown_requests.get(kind):
            raise Refused(refusal.code, refusal.message)
        try:
            return await self.insist(kind, **fields)
        except Refused as refusal:
            if refusal.code == "bad_message":
                self._unknown_requests[kind] = refusal
            raise

    def _encode(self, message: Json) -> bytes:
        try:
            frame = self._codec.encode(message)
        except (TypeError, ValueError, OverflowError) as error:
            raise Refused("bad_message", f"the request cannot be encoded: {error}") from None
        # The server would close the socket, and we would send the same frame again for ever.
        if len(frame) > MAX_FRAME_BYTES:
            raise Refused("bad_message", f"a request has at most {MAX_FRAME_BYTES} bytes")
        return frame

    async def _send(self, pending: _Pending) -> None:
        if self._socket and not pending.sent:
            pending.sent = True
            with suppress(ConnectionClosed):
                await self._socket.send(pending.frame, text=self._codec.text)

    @property
    def _credentials(self) -> Json:
        return {"token": self.welcome.token, "password": self._password}

    def _count_a_reconnection(self) -> None:
        self.number += 1
        self._unknown_requests.clear()

    async def _dial_nearest(self, fields: Json) -> ClientConnection:
        """On a cluster, the node that holds our rooms if it answers, or else any."""
        try:
            return await self._dial({**fields, "redirect": True})
        except Redirected as redirected:
            with suppress(FurtifError):
                return await self._dial(fields, redirected.node)
        return await self._dial(fields)

    async def _dial(self, fields: Json, node: str | None = None) -> ClientConnection:
        looking = None if self.looking is None else sorted(self.looking)
        hello = self._encode({"type": "hello", "id": 0, "looking": looking, **fields})
        try:
            async with asyncio.timeout(MOVE_WITHIN if node else OPEN_WITHIN):
                opened = await connect(
                    self.address.socket + (f"?{urlencode({'node': node})}" if node else ""),
                    subprotocols=[Subprotocol(self._codec.subprotocol)],
                    proxy=None if self.address.is_nearby else True,
                    compression=None,
                    ping_interval=5,
                    ping_timeout=10,
                    close_timeout=1,
                )
                try:
                    with suppress(ConnectionClosed):  # why it was closed is still there to be read
                        await opened.send(hello, text=self._codec.text)
                    self._greeted(parse_message(self._codec.decode(await opened.recv())))
                except BaseException:
                    opened.transport.abort()
                    raise
        except (OSError, WebSocketException, ValueError, TypeError, ImportError) as error:
            raise ConnectionFailed(self.address.page, _cause_of(error)) from error
        return opened

    def _greeted(self, reply: Message | None) -> None:
        if isinstance(reply, Error):
            raise _refusal_of(reply)
        if not (isinstance(reply, Ok) and reply.token):
            raise ValueError("hello got no token")
        self.welcome = reply

    async def _run(self, current: ClientConnection) -> None:
        wait = FIRST_WAIT
        try:
            while True:
                since = time.monotonic()
                await self._read(current)
                self._go_offline(current)
                if time.monotonic() - since > _STEADY_AFTER:
                    wait = FIRST_WAIT
                while self._socket is None:
                    await asyncio.sleep(wait * random.uniform(0.5, 1))
                    wait = min(2 * wait, LONGEST_WAIT)
                    self._socket = await self._redial()
                current = self._socket
                self._count_a_reconnection()
                self._receive(ConnectionChange("online"))
                for pending in list(self._pending.values()):
                    await self._send(pending)
        except Refused as refusal:
            self._end(refusal)

    async def _redial(self) -> ClientConnection | None:
        try:
            return await self._dial_nearest(self._credentials)
        except ConnectionFailed:
            return None
        except Refused as refusal:
            if refusal.code in ("bad_token", "bad_password", "barred"):
                raise
            return None

    async def _read(self, current: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            async for frame in current:
                try:
                    message = parse_message(self._codec.decode(frame))
                except (ValueError, TypeError):
                    log.warning("ignored a message that is not protocol v1")
                    continue
                if message:
                    self._receive(message)
                if isinstance(message, Ok | Error | State):
                    self._answer(message)

    def _answer(self, reply: Ok | Error | State) -> None:
        pending = None if reply.re is None else self._pending.get(reply.re)
        if pending is None or pending.reply.done():
            return
        if isinstance(reply, Error):
            pending.reply.set_exception(_refusal_of(reply))
        else:  # a `state` that answers a `sync` has already gone to its room
            pending.reply.set_result(reply if isinstance(reply, Ok) else Ok(type="ok", re=0))

    def _go_offline(self, lost: ClientConnection) -> None:
        self._socket = None
        for pending in self._pending.values():
            if pending.safe_to_repeat:
                pending.sent = False
            elif pending.sent and not pending.reply.done():
                pending.reply.set_exception(ConnectionFailed(self.address.page, "lost"))
        if lost.close_code == CloseCode.POLICY_VIOLATION:
            log.warning("the server dropped the connection: %r", lost.close_reason)
        self._receive(ConnectionChange("offline", reason=lost.close_reason or ""))

    def _end(self, error: FurtifError) -> None:
        if self.ended:
            return
        self._socket, self.ended = None, error
        for pending in self._pending.values():
            if not pending.reply.done():
                pending.reply.set_exception(error)
        self._receive(ConnectionChange("closed", error))


def _refusal_of(error: Error) -> Refused:
    return Redirected(error, error.node) if error.node else Refused(error.code, error.message)


def _cause_of(error: Exception) -> Cause:
    if isinstance(error, socket.gaierror):
        return "no_host"
    if isinstance(error, TimeoutError):
        return "timeout"
    if isinstance(error, ssl.SSLError):
        return "tls"
    if isinstance(error, InvalidStatus) and error.response.status_code in _NOTHING_BEHIND_THE_PROXY:
        return "refused"
    return "refused" if isinstance(error, OSError | ImportError) else "not_furtif"
