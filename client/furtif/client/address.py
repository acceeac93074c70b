from dataclasses import dataclass
from ipaddress import ip_address
from typing import Self
from urllib.parse import parse_qs, urlsplit

from furtif.client.errors import ConnectionFailed
from furtif.protocol.invitations import DEFAULT_PORT

_SECURE = {"http": False, "ws": False, "https": True, "wss": True}


@dataclass(frozen=True, slots=True)
class Address:
    """A server's address, read from whatever a person typed or pasted."""

    secure: bool
    host: str
    port: int
    path: str
    room: str | None
    """As the invitation link gives it."""

    @classmethod
    def parse(cls, typed: str) -> Self:
        """`host`, `host:port`, a URL of the page or of the websocket, or an invitation link."""
        text = typed.strip().strip("<>\"'")
        bare = "://" not in text
        try:
            url = urlsplit(f"http://{text}" if bare else text)
            secure, host = _SECURE[url.scheme], url.hostname or ""
            port = url.port or (DEFAULT_PORT if bare else 443 if secure else 80)
            if not host.encode("idna") or not text.isprintable() or " " in host:
                raise ValueError(host)
        except (KeyError, ValueError):
            raise ConnectionFailed(ascii(typed), "bad_address") from None
        room = parse_qs(url.query).get("room", [None])[0]
        return cls(secure, host, port, url.path.rstrip("/").removesuffix("/ws"), room)

    @property
    def page(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == (443 if self.secure else 80) else f":{self.port}"
        return f"{'https' if self.secure else 'http'}://{host}{port}{self.path}"

    @property
    def socket(self) -> str:
        return f"ws{self.page.removeprefix('http')}/ws"

    @property
    def is_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def is_nearby(self) -> bool:
        """On this machine or its LAN, where a proxy meant for the internet cannot lead."""
        try:
            return not ip_address(self.host).is_global
        except ValueError:
            return "." not in self.host or self.host.endswith((".local", ".lan", ".home.arpa"))
