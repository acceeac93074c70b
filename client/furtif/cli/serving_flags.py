"""Reads what `furtif serve` is given. No error repeats a URL, which may hold a password."""

import math
import re
from ipaddress import ip_network
from urllib.parse import urlsplit

from furtif.server.mqtt.url import BadBrokerUrl, BrokerAddress
from furtif.server.transport.proxies import ProxySettings
from furtif.system.failure import Failure

MAX_PASSWORD = 200
_DEFAULT_PORTS = {"http": 80, "https": 443}


def proxy_settings(public_url: str | None, proxies: list[str], origins: list[str]) -> ProxySettings:
    try:
        networks = [ip_network(each, strict=False) for each in _items(proxies)]
    except ValueError:
        raise Failure(
            "--trusted-proxy takes an address or a network, such as 127.0.0.1 or 10.0.0.0/8"
        ) from None
    public = "".join(_url("--public-url", public_url)) if public_url else None
    return ProxySettings(public, networks, [_url("--allow-origin", each)[0] for each in _items(origins)])


def check_sharing(public_url: str | None, database: str | None) -> None:
    if public_url:
        raise Failure("--share gets a public address of its own; drop either it or --public-url")
    if database:
        raise Failure("--share is for a single server; put a cluster behind a proxy, with --public-url")


def password(given: str | None) -> str | None:
    if given is not None and not (given.strip() and given.isprintable() and len(given) <= MAX_PASSWORD):
        raise Failure(f"--password takes 1 to {MAX_PASSWORD} printable characters")
    return given and given.strip()


def keep_days(given: float | None) -> float | None:
    if given is not None and not 0 < given < math.inf:
        raise Failure("--keep-days takes a number above 0; without it, everything is kept")
    return given


def metrics(given: str | None) -> tuple[str, int] | None:
    if given is None:
        return None
    host, _, port = given.rpartition(":")
    if not (port.isascii() and port.isdecimal() and len(port) <= 5 and int(port) <= 65535):
        raise Failure("--metrics takes a port, or HOST:PORT")
    return host.strip("[]") or "127.0.0.1", int(port)


def mqtt(given: str | None) -> BrokerAddress | None:
    try:
        return None if given is None else BrokerAddress.parse(given)
    except BadBrokerUrl as cause:
        raise Failure(f"--mqtt {cause}, as in mqtt://USER:PASSWORD@broker.example.org/furtif") from None


def node_name(given: str | None) -> str | None:
    if given is not None and not re.fullmatch(r"[\w.:\[\]-]{1,100}", given, re.ASCII):
        raise Failure("--node-name takes this node's address as the proxy lists it, such as 10.0.0.7:8470")
    return given


def _items(given: list[str]) -> list[str]:
    return " ".join(given).replace(",", " ").split()


def _url(flag: str, given: str) -> tuple[str, str]:
    """Its origin, as a browser writes it, and its path with no slash at the end."""

    def refuse(cause: str) -> Failure:
        return Failure(f"{flag} {cause}, as in https://cards.example.org/table")

    try:
        url = urlsplit(given.strip())
        host, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError:
        raise refuse("needs a valid host and port") from None
    if url.scheme not in _DEFAULT_PORTS:
        raise refuse("must start with https:// or http://")
    if "@" in url.netloc:
        raise refuse("must hold no user name or password")
    if not re.fullmatch(r"[\w.:-]+", host) or host in ("0.0.0.0", "::") or port == 0:
        raise refuse("needs a host and a port that others can reach")
    path = url.path.rstrip("/")
    if url.query or url.fragment or not re.fullmatch(r"(/[\w~%-][\w.~%-]*)*", path, re.ASCII):
        raise refuse("must end with a plain path, if any")
    host = f"[{host}]" if ":" in host else host
    return f"{url.scheme}://{host}{'' if port in (None, _DEFAULT_PORTS[url.scheme]) else f':{port}'}", path
