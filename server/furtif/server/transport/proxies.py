"""The server's public address, the proxies that it trusts, and the other sites whose pages may connect."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Network, ip_address
from typing import ClassVar
from urllib.parse import urlsplit

from websockets import Headers

from furtif.server.transport.addresses import IPAddress, unmapped

_HOST = re.compile(r"([a-z0-9._-]{1,253}|\[[0-9a-f:.]{2,45}\])(:[0-9]{1,5})?")
UNKNOWN_VISITOR = IPv4Address("0.0.0.0")
"""Stands for all who come through the tunnel with no address of their own. They share its limits."""


@dataclass(frozen=True)
class ProxySettings:
    is_tunnel: ClassVar[bool] = False

    public_url: str | None = None
    """With no slash at its end."""
    proxies: Sequence[IPv4Network | IPv6Network] = ()
    origins: Sequence[str] = ()
    """Those, besides the server's own, whose pages may connect."""

    @property
    def path(self) -> str:
        return urlsplit(self.public_url or "").path

    def trusts(self, address: IPAddress) -> bool:
        return any(address in network for network in self.proxies)

    def client(self, peer: IPAddress, headers: Headers) -> IPAddress:
        """Read from the right, where our own proxies write. A client can put anything on the left."""
        hops = ",".join(headers.get_all("X-Forwarded-For")).split(",")
        while self.trusts(peer) and hops and (hop := _address(hops.pop())):
            peer = hop
        return peer

    def address(self, peer: IPAddress, headers: Headers) -> str | None:
        """Where a client reaches the server. The headers are its own words: None unless they name a host."""
        if self.public_url:
            return self.public_url

        def forwarded(name: str) -> str:
            return ",".join(headers.get_all(name)).rpartition(",")[2].strip() if self.trusts(peer) else ""

        scheme = "https" if self.is_tunnel or forwarded("X-Forwarded-Proto").lower() == "https" else "http"
        host = (forwarded("X-Forwarded-Host") or ",".join(headers.get_all("Host"))).lower()
        return f"{scheme}://{host}" if _HOST.fullmatch(host) else None

    def allows_origin(self, peer: IPAddress, headers: Headers, origin: str) -> bool:
        """The scheme is not compared, since a proxy may have ended TLS."""
        names = ("Host", "X-Forwarded-Host") if self.trusts(peer) else ("Host",)
        hosts = {
            urlsplit(self.public_url or "").netloc,
            *(host.lower() for name in names for host in headers.get_all(name)),
        }
        return origin.lower() in self.origins or origin.lower().partition("://")[2] in hosts - {""}


class TunnelProxy(ProxySettings):
    """For the loopback port that only the tunnel of `--share` is given. Nobody there is on this machine."""

    is_tunnel = True

    def trusts(self, address: IPAddress) -> bool:
        return True

    def client(self, peer: IPAddress, headers: Headers) -> IPAddress:
        """The service appends one address. Any before it are the visitor's own claims."""
        last = _address(",".join(headers.get_all("X-Forwarded-For")).rpartition(",")[2])
        return UNKNOWN_VISITOR if last is None or last.is_loopback else last


def _address(hop: str) -> IPAddress | None:
    """Some proxies add the port."""
    hop = hop.strip()
    host = (
        hop[1:].partition("]")[0]
        if hop.startswith("[")
        else hop.partition(":")[0]
        if hop.count(":") == 1
        else hop
    )
    try:
        return unmapped(ip_address(host))
    except ValueError:
        return None
