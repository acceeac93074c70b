"""A player's finished games, and their record with each friend."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from furtif.server.lobby import history
from furtif.server.runtime.retention import sweep
from tests.support.peer import finish


async def play(site, *peers):
    """Returns the last state."""
    site.clock.advance(1)
    await peers[0].ok("start")
    return await finish(*peers, rng=site.rng)


async def test_games_come_newest_first_in_pages_with_the_record_against_each_friend(site, monkeypatch):
    monkeypatch.setattr(history, "PAGE", 2)
    ana, bob = await site.table(start=False)
    watcher = await site.watcher(ana)
    ends = [await play(site, ana, bob) for _ in range(3)][::-1]
    await site.restart()
    ana, watcher = await site.again(ana), await site.again(watcher)

    first = await ana.ok("history")
    second = await ana.ok("history", before=first["games"][-1]["digest"])
    assert (first["more"], second["more"], "records" in second) == (True, False, False)
    games, winners = first["games"] + second["games"], [end["result"]["winners"] for end in ends]
    assert [game["digest"] for game in games] == [end["proof"]["digest"] for end in ends]
    outcomes = {(0,): "won", (1,): "lost", (): "drawn"}
    assert [game["outcome"] for game in games] == [outcomes[tuple(each)] for each in winners]
    assert [games[0]["ended"] - game["ended"] for game in games] == [0, 1, 2]
    assert games[0]["seats"][1] == {
        "name": "Bob",
        "player": bob.player,
        "bot": None,
        "left": False,
        "won": winners[0] == [1],
    }
    assert (games[0]["game"], games[0]["seat"], games[0]["rated"], games[0]["change"]) == (
        "rest",
        0,
        False,
        None,
    )
    score = {"games": 3, "won": winners.count([0]), "lost": winners.count([1]), "shared": 0}
    assert first["records"] == [{"player": bob.player, "name": "Bob", "game": "rest", **score}]

    namesake = await site.player("Ana")
    for other in (watcher, namesake):
        assert (await other.ok("history", player=ana.player))["games"] == []
        assert await other.code("history", before=games[0]["digest"]) == "no_replay"


async def test_a_rated_game_has_its_rating_change_and_a_forfeit_says_so(site):
    ana, bob = await site.table(rated=True)
    await ana.act()
    await bob.act()
    await bob.ok("leave")
    await ana.sees("state", where=lambda state: state["result"])
    changes = {row["player"]: row["change"] for row in (await ana.ok("ladder"))["ladder"]}
    for peer, outcome in ((ana, "won"), (bob, "forfeited")):
        (game,) = (await peer.ok("history"))["games"]
        assert (game["outcome"], game["rated"], game["change"]) == (outcome, True, changes[peer.player])
    assert changes[ana.player] > changes[bob.player]


async def test_a_lesson_and_an_abandoned_game_are_left_out_and_leaving_wins_nothing(site):
    (ana,) = await site.table(1, bots=1, lesson=True)
    await finish(ana, rng=site.rng)
    await ana.ok("create", game="rest", options={"pace": "instant"})
    await ana.ok("add_bot")
    await ana.ok("start")
    await ana.ok("leave")
    assert (await ana.ok("history"))["games"] == []

    ana, bob = await site.table()
    await bob.ok("leave")
    await finish(ana, rng=site.rng)
    assert [game["outcome"] for game in (await bob.ok("history"))["games"]] == ["left"]
    page = await ana.ok("history")
    assert ([seat["left"] for seat in page["games"][0]["seats"]], page["records"]) == ([False, True], [])


async def test_retention_deletes_a_game_from_the_history_with_its_replay(site):
    ana, bob = await site.table(start=False)
    await play(site, ana, bob)
    kept = await play(site, ana, bob)
    core = site.members[0].server.core if hasattr(site, "members") else site.core
    await sweep(site.clock.unix_time(), core.store, core.rooms)
    assert [game["digest"] for game in (await ana.ok("history"))["games"]] == [kept["proof"]["digest"]]


@pytest.mark.single_server("it edits the SQLite file")
async def test_older_games_are_indexed_as_they_were_played_and_a_slow_index_says_so(site, monkeypatch):
    ana, bob = await site.table(start=False)
    for _ in range(2):
        await play(site, ana, bob)
    await bob.ok("leave")
    live = await (await site.again(bob)).ok("history")
    await site.stop()
    with closing(sqlite3.connect(site.folder / "furtif.db")) as database:
        database.executescript("""
            DELETE FROM history; DELETE FROM replays;
            INSERT INTO unindexed VALUES ('BROKEN'); INSERT INTO unindexed SELECT code FROM rooms;
            INSERT INTO journal VALUES ('BROKEN', 1, 0, 'rubbish', NULL);
        """)

    monkeypatch.setattr(history, "_WAIT_FOR_INDEXING", 0)
    recover, may_go_on = history.recover, asyncio.Event()

    async def slowly(*arguments):
        await may_go_on.wait()
        return await recover(*arguments)

    monkeypatch.setattr(history, "recover", slowly)
    await site.start()
    bob = await site.again(bob)
    assert (await bob.ok("history"))["partial"]
    may_go_on.set()
    while (indexed := await bob.ok("history")).get("partial"):
        pass
    assert (indexed["games"], indexed["records"]) == (live["games"], live["records"])
    await bob.ok("replay", replay=live["games"][-1]["digest"])
    assert await site.store.unindexed_rooms(1) == []
