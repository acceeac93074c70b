"""A stop, a full disk, a damaged file and a newer one: all real, none mocked."""

import asyncio
import resource
import shutil
import sqlite3
from contextlib import closing, suppress

import pytest
from websockets import ConnectionClosed

from furtif.server.store.interface import StoreError
from furtif.server.store.sqlite.store import SqliteStore
from tests.support.peer import Peer, finish
from tests.support.process import serving

MARK = "a line to find in the file"


async def host(address):
    peer = await Peer.open(address)
    await peer.ok("hello", name="Ana")
    await peer.ok("create", game="rest", options={"pace": "instant", "timer": 0})
    return peer


async def test_sigterm_answers_all_that_it_accepted_and_says_why_it_closes(site):
    async def chatter(peer):
        with suppress(ConnectionClosed):
            for line in range(45):
                await peer.send("chat", text=str(line))

    await site.stop()
    with serving(site.folder, "--no-rate-limits") as (process, address):
        peers = [await host(address) for _ in range(8)]
        await asyncio.gather(*map(chatter, peers))
        await peers[0].sees("chat")
        process.terminate()
        for peer in peers:
            await peer.socket.wait_closed()
            await peer.close()
            assert (peer.socket.close_code, peer.socket.close_reason) == (1001, "the server is stopping")
        assert (process.wait(), process.stderr.read()) == (0, "")
    await site.start()
    for peer in peers:
        again = await site.again(peer)
        await again.state()
        assert again.all("chat") == peer.all("chat")
        assert len(peer.all("ok")) == len(["hello", "create", *again.all("chat")])


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit another process")
async def test_a_full_disk_refuses_and_the_room_comes_back_by_itself(site, tmp_path):
    with serving(tmp_path / "full", "--no-rate-limits") as (process, address):
        ana = await host(address)
        await ana.ok("add_bot")
        await ana.ok("start")
        before = await ana.state()
        act = {"prompt": before["prompt"]["id"], "action": before["prompt"]["legal"][0]}
        usual = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        # Part of the next page fits, so the write is torn as well as refused.
        space = (tmp_path / "full" / "furtif.db-wal").stat().st_size + 1000
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (space, usual[1]))
        assert await ana.code("act", **act) == "store_failed"
        newcomer = await Peer.open(address)
        assert await newcomer.code("hello", name="Bob") == "store_failed"
        assert await ana.state() == before
        assert await ana.code("act", **act) == "store_failed"
        since = len(ana.inbox)

        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, usual)
        assert await ana.sees("state", since) == before
        await newcomer.ok("hello", name="Bob")
        end = await finish(ana, rng=site.rng)
        await asyncio.gather(ana.close(), newcomer.close())
        process.kill()
        assert "cannot write to the store" in process.stderr.read()
    site.folder = tmp_path / "full"
    await site.restart()
    assert await (await site.again(ana)).state() == end


def change_a_byte(data, at, page_size):
    data[at] ^= 1


def wipe_its_page(data, at, page_size):
    start = at - at % page_size
    data[start : start + page_size] = b"\xff" * page_size


@pytest.mark.logs_errors
@pytest.mark.parametrize("damage", [change_a_byte, wipe_its_page])
async def test_damage_in_the_file_stops_that_room_alone_and_loudly(site, caplog, damage):
    (ana,), others = await site.table(1, bots=1), await site.table(2)
    padding = ["x" * 300] * 30  # so that the marked page holds this room alone
    for text in (*padding, MARK, *padding):
        await ana.ok("chat", text=text)
    await site.stop()
    path = site.folder / "furtif.db"
    data = bytearray(path.read_bytes())
    assert data.count(MARK.encode()) == 1
    damage(data, data.index(MARK.encode()), page_size=int.from_bytes(data[16:18]))
    path.write_bytes(data)

    await site.start()
    ana = await site.again(ana)
    assert ana.inbox[0]["rooms"] == []
    assert await ana.code("sync") == "room_broken"
    assert f"room {ana.room} is stopped by StoreDamaged" in caplog.text
    assert (await finish(*[await site.again(peer) for peer in others], rng=site.rng))["result"]
    await ana.ok("create", game="rest")


async def test_a_newer_database_is_refused_with_its_log_untouched(site, tmp_path):
    await site.stop()
    crashed, names = tmp_path / "crashed", ("furtif.db", "furtif.db-wal")
    crashed.mkdir()
    with closing(sqlite3.connect(site.folder / "furtif.db")) as newer:
        newer.execute("PRAGMA user_version = 99")  # only the log says so, until it is closed
        for name in names:
            shutil.copy(site.folder / name, crashed)
    before = [(crashed / name).read_bytes() for name in names]
    assert all(before)
    with pytest.raises(StoreError, match=r"newer Furtif \(format 99\)"):
        await SqliteStore.open(crashed)
    assert [(crashed / name).read_bytes() for name in names] == before
