"""The public side of a stand-in tunnel service: it ends TLS, and passes each request to its name's tunnel.

Clients reach it as their HTTPS proxy, so no name is ever looked up, and nothing leaves loopback.
"""

import asyncio
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.relay import Relay

DOMAIN = "tunnel.test"


def _write_certificate(path):
    """It is its own authority."""
    key, now, day = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC), timedelta(days=1)
    name = x509.Name.from_rfc4514_string(f"CN={DOMAIN}")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(f"*.{DOMAIN}")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)


class Edge:
    def __init__(self, certificate):
        _write_certificate(certificate)
        self.certificate = certificate
        self.tunnels = {}
        """By name: the loopback port that leads into its tunnel."""
        self.asked = []
        """The name in each connection that came."""
        self.visitor = "203.0.113.7"
        """The address that is appended to X-Forwarded-For. None appends nothing."""
        self.status = None
        """Answers every request with this, such as 429."""
        self.passes_websockets = True
        self.line = Relay(None)
        """Between the edge and the tunnels: it can delay and cut."""
        self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._tls.load_cert_chain(certificate)

    async def serve(self, reader, writer):
        with suppress(OSError, EOFError, asyncio.CancelledError):
            await self._serve(reader, writer)
        writer.close()

    async def _serve(self, reader, writer):
        name = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode().removesuffix(":443")
        self.asked.append(name)
        if not name.endswith(f".{DOMAIN}"):
            return _answer(writer, 403)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await writer.start_tls(self._tls)
        head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split("\r\n")[:-2]
        if self.status or name not in self.tunnels:
            return _answer(writer, self.status or 503)
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.tunnels[name])
        except OSError:
            return _answer(writer, 502)
        self.line._writers += [writer, far_writer]
        self._pass_on(head, name, reader)
        return await asyncio.gather(
            self.line._pump(reader, far_writer, "requests"), self.line._pump(far_reader, writer, "replies")
        )

    def _pass_on(self, head, name, reader):
        """Puts the request back in front of what follows it, as the services rewrite it. `Host` is kept."""
        claimed = [line.partition(":")[2].strip() for line in head if _is(line, "x-forwarded-for")]
        hops = ", ".join([*claimed, *filter(None, [self.visitor])])
        dropped = ["x-forwarded-for", "x-forwarded-host", *([] if self.passes_websockets else ["upgrade"])]
        head = [line for line in head if not any(_is(line, header) for header in dropped)]
        head += [f"X-Forwarded-Host: {name}", "X-Forwarded-Proto: https"]
        head += [f"X-Forwarded-For: {hops}"] if hops else []
        reader._buffer[:0] = "\r\n".join([*head, "", ""]).encode("latin-1")


def _is(line, header):
    return line.lower().startswith(f"{header}:")


def _answer(writer, status):
    writer.write(f"HTTP/1.1 {status} No\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".encode())
