"""Each HTTP request, a websocket's handshake included: whether it may come in, and what answers it."""

import asyncio
import logging
from http import HTTPStatus
from urllib.parse import parse_qs, quote

from websockets import CloseCode, Request, Response

from furtif.protocol.errors import ErrorCode, Refusal
from furtif.protocol.wire import STOPPING
from furtif.server.api.session import Gateway
from furtif.server.clock import Clock
from furtif.server.limits import Limits
from furtif.server.lobby.dispatch import Lobby
from furtif.server.store.health import Health
from furtif.server.store.interface import StoreError
from furtif.server.transport import static_files as pages
from furtif.server.transport.addresses import Source, Sources
from furtif.server.transport.proxies import Front
from furtif.server.transport.websocket import Reader, Socket
from furtif.server.transport.write_buffer import Writer

log = logging.getLogger(__name__)

_STATUS: dict[ErrorCode, HTTPStatus] = {
    "rate_limited": HTTPStatus.TOO_MANY_REQUESTS,
    "too_many_guesses": HTTPStatus.TOO_MANY_REQUESTS,
}


class Door:
    def __init__(self, site: pages.Pages, lobby: Lobby, front: Front, limits: Limits, clock: Clock) -> None:
        self.limits, self.clock = limits, clock
        self.sources = Sources(limits.address, clock)
        self._site, self._replays, self._front = site, lobby.replays, front
        self._health = Health(lobby.services.journal, clock)
        self._warned = False
        self.gateway, self.writer = Gateway(lobby, clock, limits), Writer()
        self._sockets: set[Socket] = set()
        self._emptied = asyncio.Event()

    def enter(self, socket: Socket) -> Source | None:
        """A proxy's sockets are everybody's."""
        self._sockets.add(socket)
        return None if self._front.trusts(socket.peer) else self.sources.of(socket.peer)

    def admit(self, socket: Socket) -> Reader | None:
        return self.gateway.admit(socket, self.sources.of(socket.client))

    def leave(self, socket: Socket) -> None:
        self._sockets.discard(socket)
        if not self._sockets:
            self._emptied.set()

    async def hang_up_on_all(self) -> None:
        while self._sockets:
            self._emptied.clear()
            for socket in list(self._sockets):
                socket.hang_up(CloseCode.GOING_AWAY, STOPPING)
            await self._emptied.wait()

    async def answer(self, socket: Socket, request: Request) -> Response | None:
        socket.client = self._front.client(socket.peer, request.headers)
        self._note_an_unknown_proxy(socket, request)
        path, _, query = request.path.partition("?")
        # A proxy may pass the public path on, or take it off.
        if prefix := self._front.path:
            if path == prefix:
                return pages.redirect(request, f"{prefix}/?{quote(query, safe='=&%')}".removesuffix("?"))
            path = path.removeprefix(prefix) if path.startswith(f"{prefix}/") else path
        if path == "/ws":
            if self._front.welcomes(socket.peer, request.headers):
                return None
            return pages.plain(request, HTTPStatus.FORBIDDEN, "a page of another origin may not connect")
        try:
            return await self._page(self.sources.of(socket.client), request, path, query)
        except Refusal as refusal:
            return pages.plain(request, _STATUS.get(refusal.code, HTTPStatus.NOT_FOUND), refusal.message)
        except StoreError as error:
            log.error("cannot read from the store: %s", error)
            return pages.plain(request, HTTPStatus.SERVICE_UNAVAILABLE, "the server cannot use its store")

    async def _page(self, source: Source, request: Request, path: str, query: str) -> Response:
        if path == "/healthz":
            if await self._health.is_good():
                return pages.plain(request, HTTPStatus.OK, "ok")
            return pages.plain(request, HTTPStatus.SERVICE_UNAVAILABLE, "the store takes no writes")
        source.spend(source.pages, "requests")
        if path == "/qr.svg":
            source.spend(source.chores, "QR codes")
            return pages.qr_code(request, parse_qs(query).get("link", [""])[0])
        if path.startswith("/replays/") and path.endswith(".json"):
            name = path.removeprefix("/replays/").removesuffix(".json")
            return pages.json_file(request, await self._replays.file(source, name))
        return self._site.answer(request, path)

    def _note_an_unknown_proxy(self, socket: Socket, request: Request) -> None:
        if (
            not self._warned
            and "X-Forwarded-For" in request.headers
            and not self._front.trusts(socket.peer)
            and socket.peer.is_private
        ):
            self._warned = True
            log.warning(
                "%s seems to be a proxy, whose clients share one address's limits: see --trusted-proxy",
                socket.peer,
            )
