"""What answers each HTTP request, a websocket's handshake included."""

import asyncio
import logging
import re
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from urllib.parse import parse_qs, quote

from websockets import InvalidHeader, Request, Response
from websockets.headers import parse_authorization_basic

from furtif.protocol.errors import Refusal
from furtif.server.api.cookies import OperatorPass, token_backup
from furtif.server.api.ladder_page import ladder_page
from furtif.server.lobby.accounts import check_password
from furtif.server.lobby.ladder import Ladder
from furtif.server.lobby.replays import Replays
from furtif.server.store.health import Health
from furtif.server.store.interface import StoreError
from furtif.server.transport.addresses import AddressUsage, IPAddress
from furtif.server.transport.http import Upgrade
from furtif.server.transport.static_files import (
    METHODS,
    StaticFiles,
    json_file,
    listed,
    plain,
    qr_code,
    redirect,
    wrong_method,
)
from furtif.server.transport.tcp import Listener
from furtif.server.transport.websocket import Receiver, WebSocket

log = logging.getLogger(__name__)

_BETWEEN_QR_CODES = 0.01
"""One takes up to 20 ms. In this pause the requests that waited for it are served whole."""

_UNTRUSTED_PROXY = "%s seems to be a proxy, whose clients share one address's limits: see --trusted-proxy"
_NO_UPGRADE = (
    "a websocket's handshake came with no upgrade, so a proxy drops it and nobody can play through that "
    "proxy: have it speak HTTP/1.1 to this server, and pass on the Upgrade and Connection headers"
)
_OTHER_HOST = (
    "a page at %.100a may not connect, since its request came for the host %.100a. If that page is this "
    "server's, a proxy rewrites Host: have it pass Host on, or set --public-url. "
    "For another site's page, see --allow-origin"
)


def _password_needed(request: Request) -> Response:
    response = plain(request, HTTPStatus.UNAUTHORIZED, "this server needs its password")
    response.headers["WWW-Authenticate"] = 'Basic realm="Furtif", charset="UTF-8"'
    return response


class HttpRoutes:
    """The server's `HttpHandler`."""

    def __init__(
        self,
        listener: Listener,
        files: StaticFiles,
        replays: Replays,
        ladder: Ladder,
        health: Health,
        open_session: Callable[[AddressUsage, WebSocket], Receiver | None],
        password: str | None,
        operator_pass: OperatorPass,
    ) -> None:
        self._addresses, self._proxy = listener.addresses, listener.proxy
        self._files, self._replays, self._health, self._open_session = files, replays, health, open_session
        self._ladder = ladder
        self._password, self._operator_pass = password, operator_pass
        self._warned: set[str] = set()

    async def answer(self, peer: IPAddress, request: Request) -> Response | Upgrade:
        client = self._proxy.client(peer, request.headers)
        usage = self._addresses.of(client)
        if "X-Forwarded-For" in request.headers and peer.is_private and not self._proxy.trusts(peer):
            self._warn_once(_UNTRUSTED_PROXY, peer)
        if request.method not in METHODS:
            return wrong_method(request)
        # A request may name a whole URL (RFC 9112, 3.2.2).
        path, _, query = re.sub("^https?://[^/?]*/?", "/", request.path).partition("?")
        # A proxy may pass the public path on, or take it off.
        if prefix := self._proxy.path:
            if path == prefix:
                return redirect(request, f"{prefix}/?{quote(query, safe='=&%')}".removesuffix("?"))
            path = path.removeprefix(prefix) if path.startswith(f"{prefix}/") else path
        if path == "/operator":
            return self._operator_pass.grant(client, request, query)
        if path == "/ws":
            if self._operator_pass.is_shown_by(client, request):
                usage = self._addresses.of_the_operator
            return self._websocket(peer, usage, request, query)
        try:
            return await self._page(peer, usage, request, path, query)
        except Refusal as refusal:
            is_limit = refusal.code in ("rate_limited", "too_many_guesses")
            status = HTTPStatus.TOO_MANY_REQUESTS if is_limit else HTTPStatus.NOT_FOUND
            return plain(request, status, refusal.message)
        except StoreError as error:
            log.error("cannot read from the store: %s", error)
            return plain(request, HTTPStatus.SERVICE_UNAVAILABLE, "the server cannot use its store")

    async def _page(
        self, peer: IPAddress, usage: AddressUsage, request: Request, path: str, query: str
    ) -> Response:
        if path == "/healthz":
            if await self._health.is_good():
                return plain(request, HTTPStatus.OK, "ok")
            return plain(request, HTTPStatus.SERVICE_UNAVAILABLE, "the store takes no writes")
        usage.spend(usage.pages, "requests")
        if path == "/identity/token":
            return token_backup(request, query)
        if path == "/qr.svg":
            usage.spend(usage.expensive_requests, "QR codes")
            async with usage.one_at_a_time():
                await asyncio.sleep(_BETWEEN_QR_CODES)
                return qr_code(request, parse_qs(query).get("link", [""])[0])
        if path.startswith("/replays/") and path.endswith(".json"):
            name = path.removeprefix("/replays/").removesuffix(".json")
            # A digest cannot be guessed, and is made to be shared. A room's code is short, and is on show.
            if not (re.fullmatch("[0-9a-f]{64}", name) or self._has_password(usage, request)):
                return _password_needed(request)
            return json_file(request, await self._replays.file(usage, name))
        if path == "/ladder.json":
            if not self._has_password(usage, request):
                return _password_needed(request)
            return await ladder_page(self._ladder, usage, request, query)
        return self._files.answer(request, path, self._proxy.address(peer, request.headers))

    def _websocket(
        self, peer: IPAddress, usage: AddressUsage, request: Request, query: str
    ) -> Response | Upgrade:
        """A page cannot read why its handshake failed, so it asks again by a plain request.

        That one has no `Origin` header, and names its origin in the query. Programs name none.
        """
        headers = request.headers
        is_handshake = "Sec-WebSocket-Key" in headers
        has_upgrade = request.protocol == "HTTP/1.1" and all(
            token in map(str.lower, listed(headers, name))
            for name, token in (("Upgrade", "websocket"), ("Connection", "upgrade"))
        )
        if is_handshake and not has_upgrade:
            self._warn_once(_NO_UPGRADE)
        for origin in headers.get_all("Origin") or parse_qs(query).get("origin", []):
            if not self._proxy.allows_origin(peer, headers, origin):
                if is_handshake:
                    self._warn_once(_OTHER_HOST, origin, ", ".join(headers.get_all("Host")))
                return plain(request, HTTPStatus.FORBIDDEN, "a page of another origin may not connect")
        if has_upgrade:
            return partial(self._open_session, usage)
        response = plain(request, HTTPStatus.UPGRADE_REQUIRED, "this request came with no Upgrade: websocket")
        response.headers["Upgrade"] = "websocket"
        return response

    def _has_password(self, usage: AddressUsage, request: Request) -> bool:
        """By HTTP's Basic scheme, under any user name. Raises `Refusal` past the limit on guesses."""
        if not self._password:
            return True
        try:
            _, given = parse_authorization_basic(request.headers["Authorization"])
        except (LookupError, ValueError, InvalidHeader):
            return False
        try:
            check_password(given, self._password, usage)
        except Refusal as refusal:
            if refusal.code != "bad_password":
                raise
            return False
        return True

    def _warn_once(self, message: str, *values: object) -> None:
        if message not in self._warned:
            self._warned.add(message)
            log.warning(message, *values)
