"""Tells the local network, by mDNS, that a server is here."""

import asyncio
import logging
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from ipaddress import IPv4Address, ip_address
from urllib.parse import urlsplit

from furtif.protocol.discovery import MAX_HOSTS, SERVICE_TYPE, Announcement
from furtif.server.ops import interfaces

log = logging.getLogger(__name__)

LOOK_EVERY = 1.0
"""Seconds between readings of the interface list: no portable event tells of a new address."""


@asynccontextmanager
async def announced(host: str, address: str) -> AsyncIterator[None]:
    """Announce, while the block lasts, the server that was told `host` and is reached here at `address`."""
    url = urlsplit(address)
    bound = ip_address(host if host == "0.0.0.0" else url.hostname or "")
    if bound.is_loopback or not isinstance(bound, IPv4Address):
        yield
        return
    task = asyncio.create_task(_keep_announcing(bound, url.port or 0))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def _keep_announcing(bound: IPv4Address, port: int) -> None:
    # The library logs a traceback for each interface that is down, and for others' malformed packets.
    logging.getLogger("zeroconf").setLevel(logging.CRITICAL)
    warned = False
    while True:
        try:
            announcement = await _describe(bound, port)
            async with _on_the_air(announcement):
                while await _describe(bound, port) == announcement:
                    await asyncio.sleep(LOOK_EVERY)
        except Exception as error:
            if not warned:
                log.warning(
                    "cannot announce this server by mDNS, so players must type its address: %s", error
                )
            warned = True
            if _is_stopping():
                return
            await asyncio.sleep(LOOK_EVERY)


def _is_stopping() -> bool:
    """A failure to say goodbye takes the place of the cancellation that caused it."""
    task = asyncio.current_task()
    return bool(task and task.cancelling())


async def _describe(bound: IPv4Address, port: int) -> Announcement:
    present = map(IPv4Address, await asyncio.to_thread(interfaces.lan_hosts))
    hosts = [host for host in present if bound.is_unspecified or host == bound]
    name = socket.gethostname().partition(".")[0]
    return Announcement(name, port, tuple(hosts[:MAX_HOSTS]), bound.is_unspecified)


@asynccontextmanager
async def _on_the_air(announcement: Announcement) -> AsyncIterator[None]:
    if not announcement.hosts:
        yield
        return
    # Imported here, so that a server on loopback never pays for it.
    from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

    # A random label clashes with no other server, nor with the machine's own responder,
    # and no cache holds old addresses for it. So the seconds of probing for a clash are skipped.
    label = f"furtif-{secrets.token_hex(6)}"
    service = AsyncServiceInfo(
        SERVICE_TYPE,
        f"{label}.{SERVICE_TYPE}",
        port=announcement.port,
        properties=announcement.properties,
        server=f"{label}.local.",
        addresses=[host.packed for host in announcement.hosts],
    )
    async with AsyncZeroconf([str(host) for host in announcement.hosts]) as responder:
        await (await responder.async_register_service(service, cooperating_responders=True))
        yield
