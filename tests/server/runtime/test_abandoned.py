"""Rooms that are made and abandoned in every phase leave nothing behind."""

import asyncio
import gc
import subprocess
import sys
from collections import Counter

import pytest

from benchmarks.flooders import HANDSHAKE, RawConnection, frame
from furtif.games.rest import state as rest
from furtif.games.royaumes import state as royaumes
from furtif.server.api.session import Session
from furtif.server.room.room import Room
from furtif.server.room.state import RoomState
from furtif.server.runtime.room_timer import LINGER, RoomTimer
from furtif.server.runtime.runner import Runner
from furtif.server.transport.connection import Connection
from furtif.server.transport.http import HttpExchange
from furtif.server.transport.tcp import TcpSocket
from furtif.server.transport.websocket import Parser, WebSocket
from tests.support.pages import get
from tests.support.peer import finish


def test_memory_tasks_and_timers_return_to_where_they_were(pytestconfig):
    """In a process of its own, where nothing else makes objects."""
    arguments = [sys.executable, "-m", "benchmarks.abandoned", "--rooms", "240"]
    result = subprocess.run(arguments, cwd=pytestconfig.rootpath, capture_output=True, encoding="utf-8")
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    assert "240 rooms" in result.stdout


async def test_a_table_of_bots_and_absentees_stops_and_is_there_on_return(site):
    (ana,) = await site.table(1, bots=2, pace="live")
    watcher = await site.watcher(ana)
    await site.drop(ana, seen_by=watcher)
    before = await watcher.state()
    site.clock.advance(10 * LINGER)
    assert await watcher.state() == before
    assert site.clock.alarms == []
    assert (await (await site.again(ana)).state())["prompt"]["ms_left"] == 30_000


async def left_behind_by(evening):
    """With no collection, since a serving process hardly ever walks its old objects."""

    def alive():
        kinds = (type(each) for each in gc.get_objects())
        return Counter(
            kind for kind in kinds if str(kind.__module__).startswith(("furtif.server", "furtif.games"))
        )

    await evening()
    gc.collect()
    gc.disable()
    try:
        before = alive()
        await evening()
        left = alive() - before
    finally:
        gc.enable()
    return left.keys() & {
        TcpSocket,
        HttpExchange,
        WebSocket,
        Parser,
        Connection,
        Session,
        Runner,
        RoomTimer,
        Room,
        RoomState,
        rest.State,
        royaumes.State,
    }


async def test_rooms_and_sockets_are_freed_with_no_collection(site):
    async def evening():
        for game in ("rest", "royaumes"):
            peers = await site.table(2, game=game)
            assert await peers[0].code("join", room="AAAAAA") == "no_room"
            await finish(*peers, rng=site.rng)
            await asyncio.gather(*(peer.close() for peer in peers))
        while len(site.core.services.delivery):
            await asyncio.sleep(0)
        site.clock.advance(400)
        await get(f"{site.address}/healthz")
        await site.restart()

    assert not await left_behind_by(evening)


RUBBISH = {
    "no HTTP": b"\x16\x03\x01\r\n\r\n",
    "a long line": b"GET /" + b"a" * 9000 + b" HTTP/1.1\r\n\r\n",
    "no upgrade": b"GET /ws HTTP/1.1\r\nHost: localhost\r\n\r\n",
    "another subprotocol": HANDSHAKE[:-2] + b"Sec-WebSocket-Protocol: chess\r\n\r\n",
    "a bad key": HANDSHAKE.replace(b"AAAA==", b"?"),
    "an oversized frame": frame(0x81, b"x" * 20_000),
    "an unknown opcode": frame(0x8F),
    "no UTF-8": frame(0x81, b"\xff"),
    "no UTF-8 in a close": frame(0x88, b"\x03\xe8\xff"),
}


@pytest.mark.parametrize("kind", RUBBISH)
async def test_a_socket_that_sent_rubbish_is_freed_with_no_collection(site, kind):
    async def evening():
        line = RawConnection(*await asyncio.open_connection("127.0.0.1", site.settings.port))
        if b"\r\n" not in RUBBISH[kind]:
            await line.shake_hands()
        line.writer.write(RUBBISH[kind])
        await line.reader.read(1)
        line.writer.close()
        await site.restart()

    assert not await left_behind_by(evening)
