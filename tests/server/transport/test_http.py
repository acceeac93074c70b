"""HTTP and websockets as real clients and proxies speak them, byte by byte."""

import asyncio

import pytest
from websockets.frames import Frame, Opcode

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
