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
from furtif.server.transport import static_files
from furtif.server.transport.addresses import Addresses, AddressUsage
from furtif.server.transport.proxies import ProxySettings
from furtif.server.transport.websocket import Reader, Socket
from furtif.server.transport.write_buffer import Writer

log = logging.getLogger(__name__)

_STATUS: dict[ErrorCode, HTTPStatus] = {
    "rate_limited": HTTPStatus.TOO_MANY_REQUESTS,
    "too_many_guesses": HTTPStatus.TOO_MANY_REQUESTS,
}


class Door:
    def __init__(
        self, site: static_files.Pages, lobby: Lobby, proxy: ProxySettings, limits: Limits, clock: Clock
    ) -> None:
        self.limits, self.clock = limits, clock
        self.addresses = Addresses(limits.address, clock)
        self._site, self._replays, self._proxy = site, lobby.replays, proxy
        self._health = Health(lobby.services.commits, clock)
        self._warned = False
        self.gateway, self.writer = Gateway(lobby, clock, limits), Writer()
        self._sockets: set[Socket] = set()
        self._emptied = asyncio.Event()

    def enter(self, socket: Socket) -> AddressUsage | None:
        """A proxy's sockets are everybody's."""
        self._sockets.add(socket)
        return None if self._proxy.trusts(socket.peer) else self.addresses.of(socket.peer)

    def admit(self, socket: Socket) -> Reader | None:
        return self.gateway.admit(socket, self.addresses.of(socket.client))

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
        socket.client = self._proxy.client(socket.peer, request.headers)
        self._note_an_unknown_proxy(socket, request)
        path, _, query = request.path.partition("?")
        # A proxy may pass the public path on, or take it off.
        if prefix := self._proxy.path:
            if path == prefix:
                return static_files.redirect(
                    request, f"{prefix}/?{quote(query, safe='=&%')}".removesuffix("?")
                )
            path = path.removeprefix(prefix) if path.startswith(f"{prefix}/") else path
        if path == "/ws":
            if self._proxy.welcomes(socket.peer, request.headers):
                return None
            return static_files.plain(
                request, HTTPStatus.FORBIDDEN, "a page of another origin may not connect"
            )
        try:
            return await self._page(self.addresses.of(socket.client), request, path, query)
        except Refusal as refusal:
            return static_files.plain(
                request, _STATUS.get(refusal.code, HTTPStatus.NOT_FOUND), refusal.message
            )
        except StoreError as error:
            log.error("cannot read from the store: %s", error)
            return static_files.plain(
                request, HTTPStatus.SERVICE_UNAVAILABLE, "the server cannot use its store"
            )

    async def _page(self, usage: AddressUsage, request: Request, path: str, query: str) -> Response:
        if path == "/healthz":
            if await self._health.is_good():
                return static_files.plain(request, HTTPStatus.OK, "ok")
            return static_files.plain(request, HTTPStatus.SERVICE_UNAVAILABLE, "the store takes no writes")
        usage.spend(usage.pages, "requests")
        if path == "/qr.svg":
            usage.spend(usage.expensive_requests, "QR codes")
            return static_files.qr_code(request, parse_qs(query).get("link", [""])[0])
        if path.startswith("/replays/") and path.endswith(".json"):
            name = path.removeprefix("/replays/").removesuffix(".json")
            return static_files.json_file(request, await self._replays.file(usage, name))
        return self._site.answer(request, path)

    def _note_an_unknown_proxy(self, socket: Socket, request: Request) -> None:
        if (
            not self._warned
            and "X-Forwarded-For" in request.headers
            and not self._proxy.trusts(socket.peer)
            and socket.peer.is_private
        ):
            self._warned = True
            log.warning(
                "%s seems to be a proxy, whose clients share one address's limits: see --trusted-proxy",
                socket.peer,
            )
