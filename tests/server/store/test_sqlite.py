import asyncio
import json
import sqlite3
import threading
from contextlib import aclosing, closing
from pathlib import Path

import pytest

from benchmarks.ladder_speed import fill
from furtif.server.store.interface import Player, StoreError, StoreInUse
from furtif.server.store.sqlite.store import SqliteStore

FORMATS = Path(__file__).parent / "formats"


def run_sql(folder, script):
    with closing(sqlite3.connect(folder / "furtif.db")) as database:
        database.executescript(script)


async def test_only_its_owner_can_read_what_it_makes(tmp_path):
    await (await SqliteStore.open(tmp_path / "data" / "solo")).aclose()
    assert {path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")} == {0}


async def test_a_commit_does_not_wait_for_a_read_and_the_next_read_sees_it(tmp_path):
    ana, bob, reading, let_go = Player("1", "Ana"), Player("2", "Bob"), threading.Event(), threading.Event()

    def linger(name):
        reading.set()
        let_go.wait()
        return name

    async with aclosing(await SqliteStore.open(tmp_path)) as store:
        await store.write([ana])
        await store._reader.run(lambda database: database.create_function("linger", 1, linger))
        slow = asyncio.create_task(store._select("SELECT linger(name) FROM players"))
        try:
            await asyncio.to_thread(reading.wait)
            await asyncio.wait_for(store.write([bob]), 30)
            later = asyncio.create_task(store.player("2"))
        finally:
            let_go.set()
        assert (await slow, await later) == ([("Ana",)], bob)
    assert {path.name for path in tmp_path.iterdir()} == {"furtif.db", "lock"}


async def test_the_last_players_rank_costs_no_more_among_ten_times_as_many(tmp_path):
    """In steps of SQLite's own machine. Only the counts by rating grow, up to the ladder's width."""

    async def steps(players):
        last, count = await fill(tmp_path / str(players), players), []
        async with aclosing(await SqliteStore.open(tmp_path / str(players))) as store:
            await store._reader.run(
                lambda database: database.set_progress_handler(lambda: count.append(1), 100)
            )
            assert (await store.ladder(50, last))[-1][0] == players * 99 // 100
        return len(count)

    assert await steps(20_000) < 2 * await steps(2000)


async def test_a_folder_has_one_store_at_a_time(tmp_path):
    async with aclosing(await SqliteStore.open(tmp_path)):
        with pytest.raises(StoreInUse):
            await SqliteStore.open(tmp_path)
    await (await SqliteStore.open(tmp_path)).aclose()


@pytest.mark.parametrize(
    ("script", "cause"),
    [("PRAGMA user_version = 99", "newer Furtif"), ("CREATE TABLE recipes (name)", "not a Furtif database")],
)
async def test_a_database_that_is_not_ours_to_read_is_refused_untouched(tmp_path, script, cause):
    run_sql(tmp_path, script)
    before = (tmp_path / "furtif.db").read_bytes()
    with pytest.raises(StoreError, match=cause):
        await SqliteStore.open(tmp_path)
    assert (tmp_path / "furtif.db").read_bytes() == before


@pytest.mark.parametrize("dump", sorted(FORMATS.glob("*.sql")), ids=lambda path: path.name)
async def test_what_an_earlier_release_stored_opens_whole(site, dump):
    """Each dump holds every kind of record that is new in it. Neither it nor its expectations change."""

    def holds(actual, expected):
        if isinstance(expected, dict):
            return all(holds(actual[key], value) for key, value in expected.items())
        if isinstance(expected, list):
            return len(actual) == len(expected) and all(map(holds, actual, expected))
        return actual == expected

    await site.stop()
    (site.folder / "furtif.db").unlink()
    run_sql(site.folder, dump.read_text(encoding="utf-8"))
    await site.start()
    expected = json.loads(dump.with_suffix(".json").read_bytes())
    peer = await site.stranger()
    (peer.room,) = (await peer.ok("hello", token=expected["token"]))["rooms"]
    assert holds(await peer.state(), expected["state"])
    assert holds(await peer.info(), expected["room"])
    assert holds(peer.all("chat"), expected["chat"])
    if "replay" in expected:
        assert holds((await peer.ok("ladder"))["ladder"], expected["ladder"])
        assert (await peer.ok("replay", replay=expected["replay"]))["reel"]["steps"]
        assert (await (await site.stranger()).ok("hello", code=expected["code"]))["name"] == "Bob"
        assert await (await site.stranger()).code("hello", token=expected["barred"]) == "barred"
    for _ in range(2000):
        if (state := await peer.state())["result"]:
            break
        if state["prompt"]:
            await peer.act(site.rng.choice(state["prompt"]["legal"]))
        else:
            site.clock.advance(1)
    assert state["result"]
