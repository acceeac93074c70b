"""Each HTTP request, a websocket's handshake included: whether it may come in, and what answers it."""

import logging
from collections.abc import Collection
from http import HTTPStatus
from urllib.parse import parse_qs, urlsplit

from websockets import Request, Response
from websockets.asyncio.server import ServerConnection

from furtif.protocol.errors import ErrorCode, Refusal
from furtif.server import pages
from furtif.server.clock import Clock
from furtif.server.limits import Limits
from furtif.server.replays import Replays
from furtif.server.sockets import Socket
from furtif.server.sources import IPAddress, Source, Sources
from furtif.server.store.interface import StoreError

log = logging.getLogger(__name__)

_STATUS: dict[ErrorCode, HTTPStatus] = {
    "rate_limited": HTTPStatus.TOO_MANY_REQUESTS,
    "too_many_guesses": HTTPStatus.TOO_MANY_REQUESTS,
}


class Door:
    def __init__(
        self, site: pages.Pages, replays: Replays, origins: Collection[str], limits: Limits, clock: Clock
    ) -> None:
        self.limits, self.clock = limits, clock
        self.sources = Sources(limits.address, clock)
        self._site, self._replays, self._origins = site, replays, origins

    def count_socket(self, peer: IPAddress) -> Source | None:
        return self.sources.of(peer)

    async def answer(self, socket: ServerConnection, request: Request) -> Response | None:
        """None lets the websocket handshake go on."""
        assert isinstance(socket, Socket)
        path, _, query = request.path.partition("?")
        if path == "/ws":
            if self._is_from_our_page(request):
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
            return pages.plain(request, HTTPStatus.OK, "ok")
        source.spend(source.pages, "requests")
        if path == "/qr.svg":
            source.spend(source.chores, "QR codes")
            return pages.qr_code(request, parse_qs(query).get("link", [""])[0])
        if path.startswith("/replays/") and path.endswith(".json"):
            name = path.removeprefix("/replays/").removesuffix(".json")
            return pages.json_file(request, await self._replays.file(source, name))
        return self._site.answer(request, path)

    def _is_from_our_page(self, request: Request) -> bool:
        """Programs send no origin. The scheme is not compared, since a proxy may have ended TLS."""
        hosts = [host.lower() for host in request.headers.get_all("Host")]
        try:
            origins = [origin.lower() for origin in request.headers.get_all("Origin")]
            return all(origin in self._origins or [urlsplit(origin).netloc] == hosts for origin in origins)
        except ValueError:
            return False
