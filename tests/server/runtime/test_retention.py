"""`Settings.keep_days`."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from furtif.server.runtime import retention
from tests.support.peer import finish

DAY = 86_400


@pytest.fixture
def swept(monkeypatch):
    """Set at the end of each sweep."""
    done, sweep = asyncio.Event(), retention.sweep

    async def telling(*arguments):
        await sweep(*arguments)
        done.set()

    monkeypatch.setattr(retention, "sweep", telling)
    return done


async def finished(site):
    (peer,) = await site.table(1, bots=1)
    peer.digest = (await finish(peer, rng=site.rng))["proof"]["digest"]
    return peer


async def test_old_idle_rooms_and_replays_go_and_games_in_progress_stay(site, swept):
    over, (waiting,) = await finished(site), await site.table(1, start=False)
    (playing,) = await site.table(1, bots=1, timer=0)
    before, revisited = await playing.state(), await finished(site)
    site.clock.advance(6 * DAY)
    recent = await finished(site)
    await revisited.ok("chat", text="again?")
    site.clock.advance(2 * DAY)
    await site.restart(keep_days=7)
    await swept.wait()

    wim = await site.player("Wim")
    rooms = [await wim.code("watch", room=each.room) for each in (over, waiting, recent, revisited)]
    assert rooms == ["no_room", "no_room", "ok", "ok"]
    assert [await wim.code("replay", replay=each.digest) for each in (over, recent)] == ["no_replay", "ok"]
    assert await (await site.again(playing)).state() == before
    assert (await site.again(over)).inbox[0]["rooms"] == []
    with closing(sqlite3.connect(site.folder / "furtif.db")) as database:
        for table in ("records", "members"):
            left = {room for (room,) in database.execute(f"SELECT room FROM {table}")}
            assert left == {playing.room, recent.room, revisited.room}


async def test_an_old_room_stays_while_it_is_in_use_and_goes_in_a_later_sweep(site, swept):
    async def after(seconds):
        await swept.wait()
        swept.clear()
        site.clock.advance(seconds)
        await swept.wait()

    await site.restart(keep_days=1)
    (ana,) = await site.table(1, start=False)
    await after(2 * DAY)
    await ana.ok("add_bot")
    await ana.ok("leave")
    await after(DAY - 1)
    assert await site.store.has_room(ana.room)
    await after(retention.SWEEP_EVERY)
    assert await ana.code("join") == "no_room"


async def test_by_default_nothing_is_deleted(site):
    over = await finished(site)
    site.clock.advance(10_000 * DAY)
    await site.restart()
    ana = await site.again(over)
    assert (await ana.state())["result"]
    await ana.ok("replay", replay=over.digest)
