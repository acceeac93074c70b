"""Tries the public link as a friend's browser would: the page, then a websocket."""

import asyncio
from http import HTTPStatus
from typing import Literal, NamedTuple

from websockets import Origin, WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from furtif.server.tunnel.carrier import quoted
from furtif.server.tunnel.fetching import fetch


class Check(NamedTuple):
    what: Literal["checked", "no_page", "no_websocket"]
    detail: str = ""
    has_no_tunnel: bool = False
    """Whether the service itself answered that it cannot reach us. Other faults may be this machine's."""


async def check_link(link: str, within: float) -> Check:
    try:
        status, page = await fetch(f"{link}/", within)
    except OSError as error:
        return Check("no_page", quoted(str(error)) or "no answer")
    if status != HTTPStatus.OK:
        return Check("no_page", f"HTTP {status}", has_no_tunnel=status >= HTTPStatus.INTERNAL_SERVER_ERROR)
    if b"Furtif" not in page:
        return Check("no_page", "another page is there")
    try:
        url = f"wss{link.removeprefix('https')}/ws"
        opening = _OneTry(url, origin=Origin(link), close_timeout=1, create_connection=_QuietConnection)
        async with asyncio.timeout(within), opening as socket:
            await (await socket.ping())
    except (OSError, WebSocketException, ValueError, ImportError) as error:
        return Check("no_websocket", quoted(str(error)) or "no answer")
    return Check("checked")


class _QuietConnection(ClientConnection):
    """Behind a proxy, websockets logs a traceback if a connection ends during its TLS handshake."""

    def connection_lost(self, exc: Exception | None) -> None:
        if hasattr(self, "transport"):
            super().connection_lost(exc)


class _OneTry(connect):
    """Follows no redirection, as a browser's websocket follows none."""

    def process_redirect(self, exc: Exception) -> Exception:
        return exc
