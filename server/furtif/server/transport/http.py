"""The one HTTP request of a socket: it gets a response, or the socket becomes a websocket."""

import re
from collections.abc import Callable
from http import HTTPStatus
from typing import Literal, Protocol

from websockets import CloseCode, Headers, Request, Response, State

from furtif.server.transport import tcp
from furtif.server.transport.addresses import IPAddress
from furtif.server.transport.static_files import METHODS, plain, wrong_method
from furtif.server.transport.websocket import Parser, Receiver, WebSocket

Upgrade = Callable[[WebSocket], Receiver | None]
"""Gives what takes a new websocket's messages, or None if it has dropped that websocket."""


class HttpHandler(Protocol):
    async def answer(self, peer: IPAddress, request: Request) -> Response | Upgrade: ...


class HttpExchange:
    """A socket's first handler: `reading` the request, `answering` it, then `closing` unless it upgrades."""

    def __init__(self, routes: HttpHandler, socket: tcp.TcpSocket) -> None:
        self._routes, self._socket, self._parser = routes, socket, Parser()
        self._state: Literal["reading", "answering", "closing"] = "reading"
        self._start = b""
        """The request's first bytes, which hold its method."""

    @property
    def owes_a_response(self) -> bool:
        return self._state == "answering"

    def receive(self, data: bytes) -> None:
        """By lines, since the parser would take whatever follows the headers for websocket frames."""
        for line in data.splitlines(keepends=True):
            if self._state != "reading":
                return
            if not (self._start or line.strip(b"\r\n")):
                continue  # empty lines may come before a request (RFC 9112, 2.2)
            self._start = (self._start + line)[:16]
            self._parser.receive_data(line)
            for request in self._parser.events_received():
                assert isinstance(request, Request)
                self._state = "answering"
                self._socket.wait_for(self._answer(request))
            self._write()

    def check_next(self) -> None:
        pass

    def serve_next(self) -> bool:
        return False

    def drop(self, reason: str, code: CloseCode = CloseCode.POLICY_VIOLATION) -> None:
        self._socket.transport.abort()

    def connection_lost(self) -> None:
        self._state = "closing"
        self._parser.release()

    async def _answer(self, request: Request) -> None:
        socket, parser = self._socket, self._parser
        answer = await self._routes.answer(socket.peer, request)
        if self._state == "answering" and not socket.transport.is_closing():
            parser.send_response(answer if isinstance(answer, Response) else parser.accept(request))
            request.headers.clear()  # the parser keeps the request for as long as the connection lasts
            self._write()
            if parser.state is State.OPEN and not isinstance(answer, Response):
                socket.abort_in(None)
                socket.noise.give_back(socket.listener.limits.noise.burst)  # headers are not noise
                socket.upgrade(WebSocket(socket, parser, answer))

    def _refusal(self) -> Response:
        """The parser closes without a word on a request that is malformed, or that has a body."""
        method = re.match(rb"([A-Z]+) ", self._start)
        request = Request("/", Headers(), method[1].decode() if method else "GET")
        if request.method not in METHODS:
            return wrong_method(request)
        return plain(request, HTTPStatus.BAD_REQUEST, "this server takes HTTP/1.1 requests with no body")

    def _write(self) -> None:
        if pieces := self._parser.data_to_send():
            self._socket.transport.write(b"".join(pieces) or self._refusal().serialize())
            if self._parser.close_expected():
                self._state = "closing"
                self._socket.write_eof()
                self._socket.abort_in(tcp.DOWNLOAD_WITHIN)
