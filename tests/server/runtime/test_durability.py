"""Nothing is shown before it is durable, and all that was is there after a restart."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from furtif.games.rest.match import RestMatch
from furtif.server.store.interface import Entry
from tests.support.peer import Peer, finish
from tests.support.process import serving


async def commit(peer):
    """Sends an act without waiting for its reply."""
    prompt = (await peer.state())["prompt"]
    return await peer.send("act", prompt=prompt["id"], action=prompt["legal"][0])


async def heard_out(peer):
    """Returns once the server has read all that the peer sent, and the peer all that was sent back."""
    await peer.ok("lobby", follow=False)
    peer.inbox.pop()


async def test_nothing_is_acknowledged_or_shown_before_the_commit_not_even_by_sync(site):
    ana, bob = await site.table(2)
    watcher = await site.watcher(ana)
    await bob.act()
    await watcher.state()
    site.store.shut()
    act = await commit(ana)
    await site.store.waiting.wait()
    for peer in (ana, bob, watcher):
        await heard_out(peer)
        peer.inbox.clear()
    sync = await bob.send("sync")
    for peer in (ana, bob, watcher):
        await heard_out(peer)
    assert ana.inbox == bob.inbox == watcher.inbox == []
    site.store.open.set()
    assert (await bob.sees(re=sync))["seq"] == (await ana.sees("ok", re=act))["seq"]


async def test_rooms_share_one_commit(site):
    hosts = [(await site.table(2))[0] for _ in range(6)]
    site.store.shut()
    acts = [await commit(host) for host in hosts]
    for host in hosts:
        await heard_out(host)
    site.store.commits.clear()
    site.store.open.set()
    await asyncio.gather(*(host.sees("ok", re=act) for host, act in zip(hosts, acts, strict=True)))
    rooms = [{each.room for each in changes if isinstance(each, Entry)} for changes in site.store.commits]
    assert [len(each) for each in rooms] == [1, 5]


async def test_after_a_restart_every_room_is_back_where_it_was(site):
    waiting = await site.table(2, bots=1, start=False, open=True)
    over = await site.table(2)
    await finish(*over, rng=site.rng)
    await over[0].ok("rematch")
    paused = await site.table(3)
    await paused[1].act()
    await paused[2].ok("pause")
    await paused[0].ok("chat", text="tea")
    peers = [*waiting, *over, *paused, await site.watcher(paused[0])]

    async def picture(peer):
        return await peer.state(), await peer.info() | {"notices": []}, peer.all("chat")

    before = [await picture(peer) for peer in peers]
    await site.restart()
    peers = [await site.again(peer) for peer in peers]
    assert [await picture(peer) for peer in peers] == before


async def test_time_spent_down_costs_nobody_and_nobody_shows_as_online_who_is_not(site):
    ana, _ = await site.table(2)
    site.clock.advance(25)
    await site.stop()
    assert (ana.socket.close_code, ana.socket.close_reason) == (1001, "the server is stopping")
    site.clock.advance(3600)
    await site.start()
    ana = await site.again(ana)
    assert (await ana.state())["prompt"]["ms_left"] == 30_000
    assert [seat["online"] for seat in (await ana.info())["seats"]] == [True, False]


async def test_kill_9_loses_no_acknowledged_act(tmp_path):
    async def back(address, **hello):
        peer = await Peer.open(address, "msgpack")
        await peer.ok("hello", **hello)
        return peer

    with serving(tmp_path) as (process, address):
        ana = await back(address, name="Ana")
        await ana.ok("create", game="rest", options={"pace": "instant"})
        await ana.ok("add_bot")
        await ana.ok("start")
        prompt = (await ana.state())["prompt"]
        acknowledged = await ana.act()
        shown = await ana.state()
        process.kill()
    with serving(tmp_path) as (_, address):
        again = await back(address, token=ana.token)
        again.room = ana.room
        state = await again.state()
        assert (state["seq"], state["view"], state["prompt"]["id"]) == (
            shown["seq"],
            shown["view"],
            shown["prompt"]["id"],
        )
        assert (await again.ok("act", prompt=prompt["id"], action=prompt["legal"][0]))["seq"] == acknowledged[
            "seq"
        ]
        await again.close()
    assert not any(ana.token.encode() in path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.logs_errors
async def test_a_failed_commit_is_refused_shows_nothing_and_the_room_comes_back(site):
    ana, bob = await site.table(2)
    before = await bob.state()
    site.store.shut()
    acts = [await commit(ana)]
    await site.store.waiting.wait()
    acts.append(await bob.send("act", prompt=before["prompt"]["id"], action=before["prompt"]["legal"][0]))
    await heard_out(bob)
    site.store.failing = True
    site.store.open.set()
    for peer, act in zip((ana, bob), acts, strict=True):
        assert (await peer.sees(re=act))["code"] == "store_failed"
    assert await (await site.stranger()).code("hello", name="Cleo") == "store_failed"
    assert bob.all("committed") == []

    site.store.failing, since = False, len(bob.inbox)
    site.clock.advance(1)
    assert await bob.sees("state", since) == before
    assert (await finish(ana, bob, rng=site.rng))["result"]


@pytest.mark.logs_errors
async def test_a_damaged_journal_stops_that_room_alone(site):
    (ana,) = await site.table(1, bots=1)
    damaged, sound = ana.room, (await ana.ok("create", game="rest"))["room"]
    await site.stop()
    with closing(sqlite3.connect(site.folder / "furtif.db")) as database, database:
        database.execute("DELETE FROM records WHERE room = ? AND number = 2", [damaged])
    await site.start()
    ana = await site.again(ana)
    assert ana.inbox[0]["rooms"] == [sound]
    assert await ana.code("sync", room=damaged) == "room_broken"


@pytest.mark.logs_errors
async def test_a_bug_in_the_rules_stops_that_room_alone_and_logs_no_card(site, monkeypatch, caplog):
    def bug(match, seat, action):
        raise ValueError(match.state.players[seat].hand)

    (ana, bob), others = await site.table(2), await site.table(2)
    state = await ana.state()
    with monkeypatch.context() as patch:
        patch.setattr(RestMatch, "apply", bug)
        assert (await ana.sees(re=await commit(ana)))["code"] == "room_broken"
    await bob.sees("left", why="broken")
    assert ana.room in caplog.text
    assert str(state["view"]["hand"]) not in caplog.text
    assert (await finish(*others, rng=site.rng))["result"]
