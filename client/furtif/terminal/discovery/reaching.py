"""Which of a server's addresses leads to it from here."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import closing
from ipaddress import IPv4Address, IPv4Interface

import ifaddr

from furtif.protocol.discovery import Announcement

ANSWER_WITHIN = 1.5
"""Long enough for TCP to repeat one lost packet."""
HEAD_START = 0.1

_LOOPBACK = IPv4Address("127.0.0.1")


def own_interfaces() -> list[IPv4Interface]:
    """Empty on a machine with no network."""
    ips = (ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4)
    interfaces = (IPv4Interface(f"{ip.ip}/{ip.network_prefix}") for ip in ips)
    return [each for each in interfaces if not each.ip.is_loopback]


def url_of(host: IPv4Address, port: int) -> str:
    return f"http://{host}:{port}"


def candidates(
    server: Announcement, own: Sequence[IPv4Interface], is_known: Callable[[str], bool]
) -> list[IPv4Address]:
    """Best first, and always in the same order, since an identity is saved for an address."""

    def is_on_link(host: IPv4Address) -> bool:
        return any(host in each.network for each in own)

    def rank(host: IPv4Address) -> tuple[bool, ...]:
        return (not is_known(url_of(host, server.port)), not host.is_loopback, not is_on_link(host))

    mine = {each.ip for each in own}
    if server.hosts and mine.issuperset(server.hosts):
        return sorted([*server.hosts, *([_LOOPBACK] if server.on_loopback else [])], key=rank)
    # Every machine with Docker has 172.17.0.1, and what answers there is not the other machine.
    others = (host for host in server.hosts if host not in mine)
    return sorted((host for host in others if is_on_link(host) or _is_private(host)), key=rank)


def _is_private(host: IPv4Address) -> bool:
    """Routers relay mDNS between private networks. An announcement may send us nowhere else."""
    special = host.is_loopback or host.is_link_local or host.is_unspecified or host.is_reserved
    return host.is_private and not special


async def first_that_answers(hosts: Sequence[IPv4Address], port: int) -> str | None:
    """The first in the order given, not the quickest."""
    async with asyncio.TaskGroup() as group:
        tries = [group.create_task(_answers(host, port, at * HEAD_START)) for at, host in enumerate(hosts)]
        for host, attempt in zip(hosts, tries, strict=True):
            if await attempt:
                for each in tries:
                    each.cancel()
                return url_of(host, port)
    return None


async def _answers(host: IPv4Address, port: int, delay: float) -> bool:
    await asyncio.sleep(delay)
    try:
        async with asyncio.timeout(ANSWER_WITHIN):
            reader, writer = await asyncio.open_connection(str(host), port)
            with closing(writer):
                writer.write(f"GET /healthz HTTP/1.1\r\nHost: {host}:{port}\r\n\r\n".encode())
                return (await reader.readline()).startswith(b"HTTP/1.1 200 ")
    except (OSError, ValueError):
        return False
