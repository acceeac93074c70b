"""Bad input, limits, and plain HTTP."""

import asyncio
import json
import re
import socket
from dataclasses import replace

import msgpack
import pytest
from websockets import InvalidStatus
from websockets.asyncio.client import connect
from websockets.frames import Frame, Opcode

from furtif.server.limits import Limits
from furtif.server.transport import tcp
from tests.support.pages import ask, get
from tests.support.peer import finish

TEXT_FRAMES = [
    ("", None),
    ("{", None),
    ("[1]", None),
    ("null", None),
    ("[" * 15_000, None),
    ('{"type": "sync"}', None),
    ('{"type": "sync", "id": "1"}', None),
    ('{"type": "sync", "id": true}', None),
    ('{"type": "sync", "id": 1.0}', None),
    ('{"type": "sync", "id": 1' + "0" * 5000 + "}", None),
    (b'{"type": "sync", "id": 1}', None),
    ('{"id": -5}', -5),
    ('{"type": ["sync"], "id": -5}', -5),
    ('{"type": "dance", "id": -5}', -5),
    ('{"type": "sync", "id": -5, "room": 7}', -5),
    ('{"type": "act", "id": -5, "room": "K7QMXW", "prompt": "1", "action": {}}', -5),
    ('{"type": "act", "id": -5, "room": "K7QMXW", "prompt": 1, "action": "yield"}', -5),
    ('{"type": "chat", "id": -5, "room": "K7QMXW", "text": "\\ud800"}', -5),
    ('{"type": "lobby", "id": -5, "\\ud800": 1}', -5),
    ('{"type": "create", "id": -5, "game": "rest", "options": {"timer": NaN}}', -5),
    ('{"type": "lobby", "id": -5, "x": 1' + "0" * 400 + "}", -5),
    ('{"type": "lobby", "id": -5, "x": ' + "[" * 9 + "]" * 9 + "}", -5),
    (json.dumps({"type": "lobby", "id": -5, "x": [0] * 65}), -5),
]
BINARY_FRAMES = [
    (b"", None),
    (b"\xc1", None),
    (b"\x91" * 15_000, None),
    (b"\xdd\xff\xff\xff\xff", None),
    (b"\xdc\x3e\x80" * 5000, None),
    (b"\x81\xa2\xff\xfe\x01", None),
    (msgpack.packb({1: 2}), None),
    (msgpack.packb({"type": "lobby", "id": 1}) * 2, None),
    ('{"type": "sync", "id": 1}', None),
    (msgpack.packb({"type": "hello", "id": -5, "name": b"Ana"}), -5),
    (msgpack.packb({"type": "lobby", "id": -5, "x": msgpack.ExtType(1, b"")}), -5),
]


@pytest.mark.parametrize(("encoding", "frames"), [("json", TEXT_FRAMES), ("msgpack", BINARY_FRAMES)])
async def test_a_malformed_frame_gets_an_error_and_disturbs_nobody(site, encoding, frames):
    (ana,) = await site.table(1, start=False)
    bob = await site.player("Bob", encoding)
    await bob.ok("join", room=ana.room)
    await ana.ok("start")
    before, _ = await ana.state(), await bob.state()
    heard = len(ana.inbox)
    for frame, request in frames:
        since = len(bob.inbox)
        await bob.socket.send(frame)
        error = await bob.sees(since=since)
        assert (error["code"], error["re"]) == ("bad_message", request), frame[:60]
    assert await ana.state() == before
    assert len(ana.inbox) == heard + 1
    assert (await finish(ana, bob, rng=site.rng))["result"]


async def test_requests_that_make_no_sense_have_their_own_codes(site):
    peer = await site.stranger()
    assert await peer.code("lobby") == "hello_first"
    assert await peer.code("hello") == "bad_message"
    assert await peer.code("hello", name="\x1b[2J") == "bad_name"
    await peer.ok("hello", name="Ana")
    assert await peer.code("hello", name="Ana") == "already_hello"
    assert await peer.code("create", game="chess") == "unknown_game"
    for options in (
        {"timer": -1},
        {"timer": "30"},
        {"timer": True},
        {"brawl": 1},
        {"pace": "slow"},
        {"timr": 5},
    ):
        reply = await peer.ask("create", game="rest", options=options)
        assert reply["code"] == "bad_options"
        assert next(iter(options)) in reply["message"]
    for room in ("K7QMXW", "", "'; DROP TABLE journal; --"):
        assert await peer.code("join", room=room) == "no_room"
    await peer.ok("create", game="rest")
    assert await peer.code("chat", text="x" * 301) == await peer.code("chat", text="a\rb") == "bad_text"


async def test_an_oversized_frame_is_closed_with_a_reason(site):
    peer = await site.player()
    await peer.socket.send("x" * 16_385)
    await peer.socket.wait_closed()
    assert peer.socket.close_code == 1009
    assert "16384" in peer.socket.close_reason


async def test_a_connection_that_never_says_hello_is_closed_with_a_reason(site):
    silent, polite = await site.stranger(), await site.player()
    site.clock.advance(30)
    await silent.socket.wait_closed()
    assert (silent.socket.close_code, silent.socket.close_reason) == (1008, "no hello in time")
    await polite.ok("lobby")


async def test_pings_do_not_keep_a_closing_connection_open(site, monkeypatch):
    monkeypatch.setattr(tcp, "CLOSE_WITHIN", 0.1)
    peer, lost = await site.stranger(), asyncio.Event()

    class Pinger(asyncio.Protocol):
        def data_received(self, data):
            peer.socket.transport.write(Frame(Opcode.PING, b"").serialize(mask=True))

        def connection_lost(self, error):
            peer.socket.connection_lost(error)
            lost.set()

    peer.socket.transport.set_protocol(Pinger())
    site.clock.advance(30)
    assert await lost.wait()


@pytest.mark.parametrize("last", [(Opcode.CLOSE, b"\x03\xe8"), (Opcode.CONT, b"")], ids=["close", "fault"])
async def test_a_connection_may_end_twice_in_one_read(site, last):
    peer = await site.player()
    frames = Frame(Opcode.TEXT, b"\xff"), Frame(*last)
    peer.socket.transport.write(b"".join(each.serialize(mask=True) for each in frames))
    await peer.socket.wait_closed()
    assert peer.socket.close_code == (1000 if last[0] is Opcode.CLOSE else 1002)


async def test_rates_are_limited_each_apart_and_recover(site):
    await site.restart(limits=Limits())
    (ana,) = await site.table(1, bots=1)
    prompt = (await ana.state())["prompt"]
    assert [await ana.code("chat", text="hi") for _ in range(11)] == ["ok"] * 10 + ["rate_limited"]
    assert [await ana.code("sync") for _ in range(200)][-1] == "rate_limited"
    await ana.ok("act", prompt=prompt["id"], action=prompt["legal"][0])
    site.clock.advance(1)
    assert await ana.code("chat", text="hi") == await ana.code("sync") == "ok"


async def test_a_reader_that_stalls_is_dropped(site):
    await site.restart(limits=replace(site.settings.limits, outbox_bytes=20_000))
    ana, bob = await site.table(2)
    bob.socket.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    bob.socket.transport.pause_reading()
    for _ in range(400):
        await asyncio.gather(*(ana.ok("chat", text="𝕏" * 300) for _ in range(50)))
        if not ana.all("room")[-1]["seats"][1]["online"]:
            break
    bob.socket.transport.abort()
    assert not ana.all("room")[-1]["seats"][1]["online"]


async def test_no_subprotocol_means_json_and_a_foreign_one_is_refused(site):
    url = f"ws{site.address.removeprefix('http')}/ws"
    async with connect(url, proxy=None) as plain:
        await plain.send('{"type": "hello", "id": 1, "name": "Ana"}')
        assert json.loads(await plain.recv())["type"] == "ok"
    with pytest.raises(InvalidStatus, match="400"):
        await connect(url, proxy=None, subprotocols=["furtif.v9.json"])


async def test_the_port_answers_plain_http(site):
    def at(path, **settings):
        return get(site.address + path, **settings)

    assert await at("/healthz") == (200, "ok\n")
    assert await at("/healthz", method="HEAD") == (200, "")
    assert (await at("/../furtif.db"))[0] == 404
    assert (await at("/qr.svg?link=javascript:1"))[0] == 404
    assert "<svg" in (await at("/qr.svg?link=http://cards.test/"))[1]
    _, page = await at("/?room=K7QMXW")
    script, version = re.search(r'src="(static/(\w+)/main.js)"', page).groups()
    assert (await at(f"/{script}"))[0] == 200
    assert (await at(f"/static/{version}/../../__init__.py"))[0] == 404
    tag = (await ask(site, "/", {"Host": site.address.removeprefix("http://")}))[1]["ETag"]
    assert await at("/", headers={"If-None-Match": tag}) == (304, "")
