"""HTTP and websockets as real clients and proxies speak them, byte by byte."""

import asyncio
import gzip
import re
from email.utils import parsedate_to_datetime

import pytest
from websockets.frames import Frame, Opcode

from tests.support.pages import ask

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: cards.test\r\n\r\n"
UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: cards.test\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


async def dial(site):
    return await asyncio.open_connection("127.0.0.1", site.settings.port)


async def exchange(site, request, half_close=False):
    """All that the server sends before it closes its side."""
    reader, writer = await dial(site)
    writer.write(request)
    if half_close:
        writer.write_eof()
    response = await reader.read()
    writer.close()
    return response


async def next_frame(reader):
    """Its opcode and its payload. None at the end."""
    if not (first := await reader.read(1)):
        return None
    size = (await reader.readexactly(1))[0]
    size = int.from_bytes(await reader.readexactly(2)) if size == 126 else size
    return Opcode(first[0] & 15), await reader.readexactly(size)


def masked(opcode, data):
    return Frame(opcode, data).serialize(mask=True)


@pytest.mark.parametrize(
    ("after", "half_close"),
    [(HEALTH, False), (b"\r\n", False), (b"", True)],
    ids=["pipelined", "crlf", "half-closed"],
)
async def test_a_request_is_answered_once_whatever_follows_it(site, after, half_close):
    response = await exchange(site, HEALTH + after, half_close)
    assert response.startswith(b"HTTP/1.1 200 OK\r\n") and response.endswith(b"\r\n\r\nok\n")
    assert response.count(b"HTTP/1.1") == 1


async def test_nothing_follows_our_close_when_a_pong_and_a_close_come_in_one_read(site):
    reader, writer = await dial(site)
    writer.write(UPGRADE)
    await reader.readuntil(b"\r\n\r\n")
    writer.write(masked(Opcode.TEXT, b'{"type":"hello","id":1,"name":"Ana"}'))
    (_, _), (opcode, ping) = await next_frame(reader), await next_frame(reader)
    assert opcode is Opcode.PING
    writer.write(masked(Opcode.PONG, ping) + masked(Opcode.CLOSE, b"\x03\xe8"))
    assert [await next_frame(reader), await next_frame(reader)] == [(Opcode.CLOSE, b"\x03\xe8"), None]
    writer.close()


async def test_a_handshake_whose_client_has_gone_keeps_no_socket(site):
    long_handshake = UPGRADE.replace(b"Host:", b"User-Agent: " + b"x" * 600 + b"\r\nHost:")
    async with asyncio.timeout(20):  # the clock that would end it for its lack of `hello` never moves
        assert (await exchange(site, long_handshake, half_close=True)).count(b"HTTP/1.1") <= 1


@pytest.mark.parametrize("before", [b"\r\n", b"\n", b"\r\n\r\n"])
async def test_empty_lines_before_a_request_are_ignored(site, before):
    assert (await exchange(site, before + HEALTH)).startswith(b"HTTP/1.1 200 OK\r\n")


async def test_a_request_may_name_a_whole_url(site):
    assert (await ask(site, "http://cards.test/healthz"))[::2] == (200, b"ok\n")


@pytest.mark.parametrize("sent", [b"hello\r\n", b"GET / HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi"])
async def test_a_request_that_cannot_be_read_is_told_so(site, sent):
    assert (await exchange(site, sent)).startswith(b"HTTP/1.1 400 Bad Request\r\n")


@pytest.mark.parametrize("path", ["/", "/healthz", "/ws"])
@pytest.mark.parametrize(
    ("method", "headers", "body"),
    [
        ("DELETE", {}, None),
        ("TRACE", {}, None),
        ("POST", {"Content-Length": "2"}, b"hi"),
        ("PUT", {"Transfer-Encoding": "chunked"}, b"2\r\nhi\r\n0\r\n\r\n"),
    ],
)
async def test_other_methods_are_refused(site, path, method, headers, body):
    status, answer, _ = await ask(site, path, headers, method, body)
    assert (status, answer["Allow"]) == (405, "GET, HEAD, OPTIONS")


@pytest.mark.parametrize("method", ["HEAD", "OPTIONS"])
async def test_a_load_balancer_may_check_health_with(site, method):
    assert (await ask(site, "/healthz", method=method))[0] == 200


@pytest.mark.parametrize(
    ("accepted", "zipped"),
    [
        *((each, True) for each in ("gzip", "br, GZIP;q=0.5", "gzip;q=0.001", "*", "x-gzip", "*;q=0, gzip")),
        *((each, False) for each in ("", "gzip;q=0", "br, gzip ; Q=0.000", "*, gzip;q=0", "*;q=0", "nogzip")),
    ],
)
async def test_gzip_is_sent_only_to_those_who_accept_it(site, accepted, zipped):
    _, headers, body = await ask(site, "/", {"Accept-Encoding": accepted})
    assert headers["Content-Encoding"] == ("gzip" if zipped else None)
    assert (gzip.decompress(body) if zipped else body).startswith(b"<!doctype html>")


@pytest.mark.parametrize(
    ("held", "status"),
    [('W/"{}"', 304), ('"{}"', 304), ('"a", W/"{}" ,"b"', 304), ("*", 304), ('"a", W/"{}0"', 200)],
)
async def test_the_page_is_not_sent_to_those_who_hold_it(site, held, status):
    tag = (await ask(site, "/"))[1]["ETag"].split('"')[1]
    assert (await ask(site, "/", {"If-None-Match": held.format(tag)}))[0] == status


@pytest.mark.parametrize("path", ["/", "/healthz", "/missing", "/ws"])
async def test_every_response_is_dated(site, path):
    assert parsedate_to_datetime((await ask(site, path))[1]["Date"]).tzname() == "UTC"


async def test_a_page_that_is_open_through_an_upgrade_gets_its_files_and_can_learn_of_it(site):
    async def version():
        _, headers, body = await ask(site, "/version")
        assert headers["Cache-Control"] == "no-store"
        in_page = re.findall(rb"static/(\w+)/", (await ask(site, "/"))[2])
        assert set(in_page) == {body.strip()}
        return body.decode().strip()

    old = await version()
    await site.restart(site={**site.settings.site, "fr.json": b"{}"})
    new = await version()
    assert new != old
    for name in ("en.json", "fr.json", "icon.svg"):  # what the pages of every release may ask for late
        for asked, caching in ((old, "no-cache"), (new, "max-age=31536000, immutable")):
            status, headers, body = await ask(site, f"/static/{asked}/{name}")
            assert (status, headers["Cache-Control"], body) == (200, caching, site.settings.site[name])
    assert (await ask(site, f"/static/{old}/missing.js"))[0] == 404
