"""Reads `--database` as `psql` would, into what asyncpg takes. No error repeats a value from it.

asyncpg knows only some of libpq's settings, and sends the others to the server, which refuses them.
"""

import configparser
import os
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus, urlencode, urlsplit

from furtif.server.store.interface import StoreError

_EXAMPLE = "as in postgresql://USER:PASSWORD@db.example.org/furtif"
NONSENSE = f"--database has a setting that makes no sense; write it {_EXAMPLE}"

_VARIABLES = {
    "channel_binding": "PGCHANNELBINDING",
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "require_auth": "PGREQUIREAUTH",
    "ssl_max_protocol_version": "PGSSLMAXPROTOCOLVERSION",
    "ssl_min_protocol_version": "PGSSLMINPROTOCOLVERSION",
    "target_session_attrs": "PGTARGETSESSIONATTRS",
} | {
    name: f"PG{name.upper()}"
    for name in (
        *("gssencmode", "host", "hostaddr", "port", "requirepeer", "requiressl", "service"),
        *("sslcert", "sslcertmode", "sslcrl", "sslcrldir", "sslkey", "sslmode", "sslrootcert", "sslsni"),
    )
}
"""The environment's defaults for the settings that are read here. asyncpg reads the others."""
_IGNORED = (
    *("keepalives", "keepalives_count", "keepalives_idle", "keepalives_interval", "tcp_user_timeout"),
    *("client_encoding", "fallback_application_name", "load_balance_hosts", "sslcompression"),
)
"""None bears on security. Each query has a deadline of its own, and text is always UTF-8."""
_UNSUPPORTED = {
    "channel_binding": ("disable", "prefer"),
    "gssdelegation": ("0",),
    "gssencmode": ("disable", "prefer"),
    "replication": ("0", "false", "off", "no"),
    "require_auth": (),
    "requirepeer": (),
    "sslcertmode": ("allow",),
    "sslcrldir": (),
    "sslsni": ("1",),
}
"""What asyncpg cannot do, each with the values that do not insist on it."""


class Host(NamedTuple):
    """None leaves it to asyncpg's default."""

    name: str | None
    port: int | None

    def __str__(self) -> str:
        return f"{self.name}:{self.port or 5432}" if self.name else "its local socket"


@dataclass(frozen=True)
class DatabaseUrl:
    hosts: list[Host]
    connect_timeout: int | None
    """Seconds for each host. 0 or less is no limit."""
    tls: ssl.SSLContext | None
    """None if asyncpg makes it from `dsn`."""
    dsn: str = field(repr=False)
    """All the other settings."""

    @classmethod
    def parse(cls, url: str) -> "DatabaseUrl":
        """Raises `StoreError`."""
        given = _settings_in(url.strip())
        defaults = {name: value for name, key in _VARIABLES.items() if (value := os.environ.get(key))}
        service = _service(name) if (name := (defaults | given).get("service")) else {}
        settings = {name: value for name, value in (defaults | service | given).items() if value}
        for name in ("service", *_IGNORED):
            settings.pop(name, None)
        _refuse_unsupported(settings)
        hosts = _hosts(settings)
        if len(hosts) > 1:
            settings.setdefault("target_session_attrs", "read-write")  # a standby is of no use to a node
        try:
            timeout = int(settings.pop("connect_timeout")) if "connect_timeout" in settings else None
            tls = _tls(settings)
        except (ValueError, KeyError):
            raise StoreError(NONSENSE) from None
        return cls(hosts, timeout, tls, f"postgresql://?{urlencode(settings)}")


def _settings_in(url: str) -> dict[str, str]:
    scheme, _, rest = url.partition("://")
    if scheme not in ("postgresql", "postgres") or not url.isprintable():
        raise StoreError(f"--database takes a URL, {_EXAMPLE}")
    login, _, rest = rest.rpartition("@")
    # Otherwise a part of the password would be taken for the host, and shown as such.
    if re.search(r"[/?#@\[\]]", login):
        raise StoreError(
            "--database needs any / ? # @ [ ] in its password written as %2F %3F %23 %40 %5B %5D"
        )
    (user, _, password), (rest, _, query) = login.partition(":"), rest.partition("?")
    hosts, _, database = rest.partition("/")
    try:
        places = [urlsplit(f"//{each}") for each in hosts.split(",")]
        ports = [str(place.port or "") for place in places]
    except ValueError:
        raise StoreError(f"--database needs a valid host and port, {_EXAMPLE}") from None
    names = [re.sub(r":\d*$", "", place.netloc).strip("[]") for place in places]
    parts = {"user": user, "password": password, "dbname": database}
    parts |= {"host": ",".join(names), "port": ",".join(ports) if any(ports) else ""}
    settings = {name: unquote(value) for name, value in parts.items() if value}
    for pair in filter(None, query.split("&")):
        name, equals, value = pair.partition("=")
        if not equals:
            raise StoreError(NONSENSE)
        settings[unquote(name)] = unquote_plus(value) if name == "options" else unquote(value)
    return settings


def _service(name: str) -> dict[str, str]:
    """asyncpg would read the file too, but skip the settings that it does not know."""
    services = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        services.read(os.environ.get("PGSERVICEFILE") or Path("~/.pg_service.conf").expanduser(), "utf-8")
        return dict(services[name])
    except (configparser.Error, KeyError, UnicodeError):
        raise StoreError(
            "--database names a service that cannot be read from ~/.pg_service.conf or PGSERVICEFILE"
        ) from None


def _refuse_unsupported(settings: dict[str, str]) -> None:
    for name, harmless in _UNSUPPORTED.items():
        if name in settings and settings.pop(name) not in harmless:
            raise StoreError(
                f"--database asks for {name}, which Furtif's driver, asyncpg, cannot do. Take it out; "
                "sslmode=verify-full, with sslrootcert=system or sslrootcert=FILE, proves who the server is"
            )


def _hosts(settings: dict[str, str]) -> list[Host]:
    if "host" in settings and "hostaddr" in settings:
        raise StoreError("--database has a host and a hostaddr; Furtif's driver, asyncpg, takes only one")
    names = (settings.pop("host", "") or settings.pop("hostaddr", "")).split(",")
    ports = settings.pop("port", "").split(",")
    ports *= len(names) if len(ports) == 1 else 1
    hosts = []
    for name, port in zip(names, ports, strict=False):
        if short := re.fullmatch(r"(\[.+\]|[^:/]+):(\d+)", name):  # asyncpg's own form: ?host=HOST:PORT
            name, port = short.groups()
        if len(ports) != len(names) or not re.fullmatch("[0-9]{0,5}", port) or int(port or 0) > 65535:
            raise StoreError(f"--database needs a valid host and port, {_EXAMPLE}")
        hosts.append(Host(name.strip("[]") or None, int(port) if port else None))
    return hosts


def _tls(settings: dict[str, str]) -> ssl.SSLContext | None:
    """Only for `sslrootcert=system`, which asyncpg would take for the name of a file."""
    is_system = settings.get("sslrootcert") == "system"
    if is_system and settings.setdefault("sslmode", "verify-full") != "verify-full":
        raise StoreError("--database has sslrootcert=system, which goes only with sslmode=verify-full")
    old_forms = settings.pop("ssl", "false"), settings.pop("requiressl", "0")
    if old_forms != ("false", "0") and not settings.get("sslmode", "").startswith("verify"):
        settings["sslmode"] = "require"
    if not settings.get("sslmode", "").startswith(("require", "verify")):
        return None
    for name in ("sslcert", "sslkey", "sslcrl", *([] if is_system else ["sslrootcert"])):
        if name in settings and not os.access(settings[name], os.R_OK):
            raise StoreError(f"--database names a file for {name} that is missing, or cannot be read")
    if not is_system:
        return None

    def file(name: str, default: str) -> str | None:
        usual = Path("~/.postgresql", default).expanduser()
        return settings.get(name) or (str(usual) if usual.exists() else None)

    tls = ssl.create_default_context()
    tls.set_alpn_protocols(["postgresql"])
    if version := settings.get("ssl_min_protocol_version"):
        tls.minimum_version = ssl.TLSVersion[version.replace(".", "_")]
    if version := settings.get("ssl_max_protocol_version"):
        tls.maximum_version = ssl.TLSVersion[version.replace(".", "_")]
    try:
        if revoked := file("sslcrl", "root.crl"):
            tls.load_verify_locations(revoked)
            tls.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
        if certificate := file("sslcert", "postgresql.crt"):
            key = file("sslkey", "postgresql.key")
            tls.load_cert_chain(certificate, key, lambda: settings.get("sslpassword", ""))
    except OSError:
        raise StoreError("--database has an sslcert, sslkey, sslpassword or sslcrl that is invalid") from None
    return tls
