from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from ipaddress import IPv4Address
from typing import Self

SERVICE_TYPE = "_furtif._tcp.local."
MAX_HOSTS = 8
MAX_SERVER_NAME = 40


@dataclass(frozen=True)
class Announcement:
    """What a server publishes about itself by mDNS (DNS-SD, RFC 6763)."""

    name: str
    """For people. It is not unique, and anyone on the network may have written it."""
    port: int
    hosts: tuple[IPv4Address, ...]
    """Likeliest first, as the server sees it."""
    on_loopback: bool = False
    """Whether its own machine also reaches it at 127.0.0.1."""

    @property
    def properties(self) -> dict[str, str]:
        """The TXT record. It repeats the hosts, since A records keep no order."""
        return {
            "name": self.name[:MAX_SERVER_NAME],
            "order": ",".join(map(str, self.hosts)),
            "loopback": "1" if self.on_loopback else "0",
        }

    @classmethod
    def read(cls, port: int, hosts: Iterable[bytes], properties: Mapping[bytes, bytes | None]) -> Self:
        """From the SRV, A and TXT records. Keys that a newer server adds are ignored."""
        name = (properties.get(b"name") or b"").decode(errors="replace")[:MAX_SERVER_NAME]
        order = (properties.get(b"order") or b"").decode(errors="replace").split(",")
        places = {host: place for place, host in enumerate(order)}
        addresses = sorted(
            map(IPv4Address, hosts), key=lambda host: (places.get(str(host), len(order)), host)
        )
        return cls(name, port, tuple(addresses[:MAX_HOSTS]), properties.get(b"loopback") == b"1")
