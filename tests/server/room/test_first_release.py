"""Games that the first release left unfinished under its own rules for leaving. Its code wrote the dump."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from furtif.server.runtime.retention import sweep
from tests.support.peer import finish

DUMP = Path(__file__).with_name("first_release.sql")
ROOMS = json.loads(DUMP.with_suffix(".json").read_bytes())


@pytest.fixture(autouse=True)
async def upgraded(site):
    await site.stop()
    (site.folder / "furtif.db").unlink()
    with closing(sqlite3.connect(site.folder / "furtif.db")) as database:
        database.executescript(DUMP.read_text("utf-8"))
    await site.start()


async def come_back(site, name, seats):
    peers = [await site.stranger() for _ in seats]
    for peer, seat in zip(peers, seats, strict=True):
        await peer.ok("hello", token=ROOMS[name]["tokens"][seat])
        peer.room = ROOMS[name]["room"]
    return peers


async def record_of(peer):
    rows = (await peer.ok("ladder"))["ladder"]
    return next(((row["games"], row["wins"]) for row in rows if row["player"] == peer.player), None)


async def test_the_rated_games_are_known_and_so_end_unasked(site):
    rated = ("stand_in", "already_rated", "one_of_three_left")
    assert set(await site.store.rated_rooms()) == {ROOMS[name]["room"] for name in rated}


async def test_a_stand_in_stops_playing_for_an_absent_players_rating(site):
    (ana,) = await come_back(site, "stand_in", [0])
    bob = (await ana.info())["seats"][1]
    assert (bob["stand_in"], bob["forfeits_in"]) == (False, 120_000)
    for _ in range(12):
        while (await ana.state())["prompt"]:
            await ana.act()
        site.clock.advance(10)
    assert (await ana.state())["result"] == {"winners": [0], "forfeits": [1]}
    assert await record_of(ana) == (1, 1)


async def test_a_game_that_was_rated_when_a_player_left_does_not_count_again(site):
    (ana,) = await come_back(site, "already_rated", [0])
    assert await record_of(ana) == (1, 1)
    await finish(ana, rng=site.rng)
    assert await record_of(ana) == (1, 1)


async def test_whoever_had_left_a_larger_table_has_forfeited(site):
    peers = await come_back(site, "one_of_three_left", [0, 1])
    assert (await finish(*peers, rng=site.rng))["result"]["forfeits"] == [2]
    assert sorted([await record_of(peer) for peer in peers]) == [(1, 0), (1, 1)]


async def test_retention_deletes_a_game_that_everybody_had_left_and_no_other(site):
    await sweep(site.clock.unix_time() + 1000, site.store, site.core.rooms)
    assert [name for name, each in ROOMS.items() if not await site.store.has_room(each["room"])] == [
        "deserted"
    ]
