"""What answers each HTTP request, a websocket's handshake included."""

import logging
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from urllib.parse import parse_qs, quote

from websockets import Request, Response

from furtif.protocol.errors import Refusal
from furtif.server.lobby.replays import Replays
from furtif.server.store.health import Health
from furtif.server.store.interface import StoreError
from furtif.server.transport.addresses import AddressUsage, IPAddress
from furtif.server.transport.http import Upgrade
from furtif.server.transport.static_files import StaticFiles, json_file, plain, qr_code, redirect
from furtif.server.transport.tcp import Listener
from furtif.server.transport.websocket import Receiver, WebSocket

log = logging.getLogger(__name__)


class HttpRoutes:
    """The server's `HttpHandler`."""

    def __init__(
        self,
        listener: Listener,
        files: StaticFiles,
        replays: Replays,
        health: Health,
        open_session: Callable[[AddressUsage, WebSocket], Receiver | None],
    ) -> None:
        self._addresses, self._proxy = listener.addresses, listener.proxy
        self._files, self._replays, self._health, self._open_session = files, replays, health, open_session
        self._has_warned = False

    async def answer(self, peer: IPAddress, request: Request) -> Response | Upgrade:
        usage = self._addresses.of(self._proxy.client(peer, request.headers))
        self._warn_of_an_untrusted_proxy(peer, request)
        path, _, query = request.path.partition("?")
        # A proxy may pass the public path on, or take it off.
        if prefix := self._proxy.path:
            if path == prefix:
                return redirect(request, f"{prefix}/?{quote(query, safe='=&%')}".removesuffix("?"))
            path = path.removeprefix(prefix) if path.startswith(f"{prefix}/") else path
        if path == "/ws":
            if self._proxy.allows_origin(peer, request.headers):
                return partial(self._open_session, usage)
            return plain(request, HTTPStatus.FORBIDDEN, "a page of another origin may not connect")
        try:
            return await self._page(usage, request, path, query)
        except Refusal as refusal:
            is_limit = refusal.code in ("rate_limited", "too_many_guesses")
            status = HTTPStatus.TOO_MANY_REQUESTS if is_limit else HTTPStatus.NOT_FOUND
            return plain(request, status, refusal.message)
        except StoreError as error:
            log.error("cannot read from the store: %s", error)
            return plain(request, HTTPStatus.SERVICE_UNAVAILABLE, "the server cannot use its store")

    async def _page(self, usage: AddressUsage, request: Request, path: str, query: str) -> Response:
        if path == "/healthz":
            if await self._health.is_good():
                return plain(request, HTTPStatus.OK, "ok")
            return plain(request, HTTPStatus.SERVICE_UNAVAILABLE, "the store takes no writes")
        usage.spend(usage.pages, "requests")
        if path == "/qr.svg":
            usage.spend(usage.expensive_requests, "QR codes")
            return qr_code(request, parse_qs(query).get("link", [""])[0])
        if path.startswith("/replays/") and path.endswith(".json"):
            name = path.removeprefix("/replays/").removesuffix(".json")
            return json_file(request, await self._replays.file(usage, name))
        return self._files.answer(request, path)

    def _warn_of_an_untrusted_proxy(self, peer: IPAddress, request: Request) -> None:
        is_proxy = "X-Forwarded-For" in request.headers and peer.is_private
        if is_proxy and not (self._has_warned or self._proxy.trusts(peer)):
            self._has_warned = True
            log.warning(
                "%s seems to be a proxy, whose clients share one address's limits: see --trusted-proxy", peer
            )
