"""The addresses under which others can reach this machine."""

from collections.abc import Iterable
from ipaddress import IPv4Address

import ifaddr

_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "zt")
_VIRTUAL_WORDS = ("virtual", "vpn", "tailscale", "hyper-v", "wireguard")


def http_address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def lan_hosts() -> list[str]:
    """Read from the interface list, so that it needs no route to the internet and sends nothing."""
    adapters = ifaddr.get_adapters()
    return likeliest_first(
        (adapter.nice_name, ip.ip) for adapter in adapters for ip in adapter.ips if isinstance(ip.ip, str)
    )


def likeliest_first(interfaces: Iterable[tuple[str, str]]) -> list[str]:
    """Of (interface name, IPv4 address) pairs: home networks before containers and VPNs."""
    ranked = []
    for name, host in interfaces:
        name, address = name.lower(), IPv4Address(host)
        virtual = name.startswith(_VIRTUAL) or any(word in name for word in _VIRTUAL_WORDS)
        if not address.is_loopback:
            rank = (address.is_link_local, virtual, not address.is_private, not host.startswith("192.168."))
            ranked.append((rank, host))
    return [host for _, host in sorted(ranked)]
