"""A real Caddy on free loopback ports, from the Caddyfile that Compose uses, with its own authority."""

import asyncio
import ssl
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from tests.support.programs import DEPLOY, PATIENCE, Process, free_port, program

HOST = "localhost"
_RUN = ("caddy", "run", "--config", DEPLOY / "Caddyfile")


class Caddy(NamedTuple):
    port: int
    http_port: int
    url: str
    """With the prefix."""
    authority: Path
    """The certificate to trust, as `SSL_CERT_FILE` takes it."""
    process: Process

    @property
    def tls(self):
        return ssl.create_default_context(cafile=self.authority)


@asynccontextmanager
async def caddy(folder, upstream, prefix="/cards", port=None, environment=None, command=_RUN):
    """In front of the server at the loopback port `upstream`."""
    program("caddy")
    port, http_port = port or free_port(), free_port()
    options = ["default_bind 127.0.0.1", f"https_port {port}", f"http_port {http_port}", "local_certs"]
    environment = {
        "DOMAIN": HOST,
        "PREFIX": prefix,
        **(environment or {}),
        "UPSTREAM": f"127.0.0.1:{upstream}",
        "CADDY_OPTIONS": "\n".join(options),
        **dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder)),
    }
    async with await Process.start(*command, environment=environment) as process:
        await process.says("certificate obtained successfully")
        url = f"https://{environment['DOMAIN']}:{port}{environment['PREFIX']}"
        proxy = Caddy(port, http_port, url, folder / "caddy/pki/authorities/local/root.crt", process)
        await _shakes_hands(proxy)
        yield proxy


async def _shakes_hands(proxy):
    """Caddy says that it has a certificate a moment before it serves it."""
    async with asyncio.timeout(PATIENCE):
        while True:
            try:
                _, writer = await asyncio.open_connection(
                    "127.0.0.1", proxy.port, ssl=proxy.tls, server_hostname=HOST
                )
            except OSError:
                continue
            return writer.transport.abort()
