"""Rooms that are made and abandoned in every phase leave nothing behind."""

import asyncio
import gc
import subprocess
import sys
from collections import Counter

from furtif.server.runner import LINGER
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


async def test_rooms_and_sockets_are_freed_with_no_collection(site):
    """A serving process hardly ever walks its old objects."""

    def alive():
        kinds = (type(each) for each in gc.get_objects())
        return Counter(
            kind for kind in kinds if str(kind.__module__).startswith(("furtif.server", "furtif.games"))
        )

    async def evening():
        for game in ("rest", "royaumes"):
            peers = await site.table(2, game=game)
            assert await peers[0].code("join", room="AAAAAA") == "no_room"
            await finish(*peers, rng=site.rng)
            await asyncio.gather(*(peer.close() for peer in peers))
        while len(site.lobby.services.post):
            await asyncio.sleep(0)
        site.clock.advance(400)
        await get(f"{site.address}/healthz")
        await site.restart()

    await evening()
    gc.collect()
    gc.disable()
    try:
        before = alive()
        await evening()
        left = {kind.__name__ for kind in alive() - before}
    finally:
        gc.enable()
    assert not left & {"Socket", "_Wire", "Link", "_Conversation", "Runner", "Room", "Table", "State"}
