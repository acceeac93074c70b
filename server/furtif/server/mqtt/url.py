"""Reads an MQTT broker's URL. No error repeats any of it, since it may hold a password."""

import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote, urlsplit

DEFAULT_PREFIX = "furtif"
_DEFAULT_PORTS = {"mqtt": 1883, "mqtts": 8883}
_MAX_URL = 2000


class BadBrokerUrl(Exception):
    """The message goes after the name of the flag."""


class BrokerRefused(Exception):
    """Trying again will not help. The message is one line, fit for an operator."""


@dataclass(frozen=True, slots=True)
class BrokerAddress:
    secure: bool
    host: str
    port: int
    user: str | None
    password: str | None = field(repr=False)
    prefix: str
    """Of every topic, with no slash at either end."""

    @classmethod
    def parse(cls, given: str) -> Self:
        text = given.strip()
        scheme, _, rest = text.partition("://")
        if scheme.lower() not in _DEFAULT_PORTS:
            raise BadBrokerUrl("must start with mqtt:// or mqtts://")
        if len(text) > _MAX_URL or not text.isprintable():
            raise BadBrokerUrl(f"takes up to {_MAX_URL} printable characters")
        # Otherwise the start of the password would be taken for the host, and shown as such.
        if re.search(r"[/?#\[\]]", rest.rpartition("@")[0]):
            raise BadBrokerUrl("needs any / ? # [ ] in its password written as %2F %3F %23 %5B %5D")
        try:
            url = urlsplit(text)
            host, port = (url.hostname or "").encode("idna").decode(), url.port
        except ValueError:
            host, port = "", None
        if not re.fullmatch(r"[\w.:-]+", host) or port == 0:
            raise BadBrokerUrl("needs a valid host and port")
        prefix = url.path.strip("/") or DEFAULT_PREFIX
        if "?" in rest or "#" in rest or not re.fullmatch(r"[\w.-]+(/[\w.-]+)*", prefix):
            raise BadBrokerUrl("must end with a plain topic prefix, if any")
        if url.password and not url.username:
            raise BadBrokerUrl("needs a user name before its password")
        user, password = (unquote(each) if each else None for each in (url.username, url.password))
        return cls(url.scheme == "mqtts", host, port or _DEFAULT_PORTS[url.scheme], user, password, prefix)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
