"""aiomqtt's client, set up for a server, and mended where a broker that fails would hurt one."""

import logging
import secrets
import socket
import ssl
from typing import Any

import aiomqtt

from furtif.server.broker_address import BrokerAddress

KEEPALIVE = 15
"""Seconds. The broker publishes the will after one and a half of these in silence."""

# The library logs an error each time that a connection breaks, which `broker.py` tells in its own words.
_library_log = logging.getLogger(f"{__name__}.library")
_library_log.setLevel(logging.CRITICAL)


class BrokerClient(aiomqtt.Client):
    """For one connection: `open`, and then `cut` whatever happened."""

    def __init__(self, address: BrokerAddress, will: aiomqtt.Will, tls: ssl.SSLContext | None) -> None:
        super().__init__(
            address.host,
            address.port,
            username=address.user,
            password=address.password,
            identifier=f"furtif{secrets.token_hex(8)}",
            protocol=aiomqtt.ProtocolVersion.V5,
            will=will,
            keepalive=KEEPALIVE,
            tls_context=tls,
            # Without it a round trip takes 88 ms on loopback.
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
            logger=_library_log,
        )

    async def open(self) -> None:
        await self.__aenter__()

    def cut(self) -> None:
        """Leaving an `async with` would cancel the will, wait on a stalled broker, and leak a failed try."""
        if self._disconnected.done():
            self._disconnected.exception()  # or asyncio logs that nobody looked
        else:
            self._disconnected.set_result(None)
        self._client._sock_close()

    def _on_socket_register_write(self, client: Any, userdata: Any, sock: Any) -> None:
        """The library's own reads the descriptor a turn early. By then it may be closed, or a player's."""

        def watch() -> None:
            if sock.fileno() >= 0:
                self._loop.add_writer(sock.fileno(), client.loop_write)

        self._loop.call_soon_threadsafe(watch)
