"""Leaving, removal and the queue for a seat, in any room: docs/leaving.md."""

import pytest

from furtif.server.runtime.retention import sweep
from tests.support.peer import finish


async def hello_again(site, peer):
    return await (await site.stranger()).ok("hello", token=peer.token)


async def test_going_home_costs_the_table_one_time_out_and_coming_back_takes_the_seat_again(site):
    ana, bob = await site.table(2)
    await bob.ok("look", rooms=[])
    await ana.sees("room", where=lambda info: [seat["online"] for seat in info["seats"]] == [True, False])
    await ana.act()
    site.clock.advance(30)
    assert (await ana.info())["seats"][1]["stand_in"]
    assert (await bob.info())["seats"][1]["stand_in"]  # a request from Home does not bring them back
    await bob.ok("look", rooms=[bob.room.lower()])
    await bob.sees("room", notices=[{"what": "back", "name": "Bob"}])
    assert (await ana.info())["seats"][1]["online"]


async def test_a_host_who_goes_home_keeps_a_waiting_room_for_five_minutes(site):
    ana, bob = await site.table(2, start=False)
    await ana.ok("look", rooms=[])
    await bob.sees("room", where=lambda info: not info["seats"][0]["online"])
    site.clock.advance(299)
    assert ((await bob.info())["host"], (await hello_again(site, bob))["rooms"]) == (0, [bob.room])
    site.clock.advance(1)
    assert (await bob.info())["host"] == 1


@pytest.mark.parametrize("ban", [False, True])
@pytest.mark.parametrize("role", ["player", "spectator"])
async def test_whoever_is_removed_is_told_now_and_on_return_and_is_not_let_in_unasked(site, role, ban):
    ana, bob = await site.table(2, start=False)
    guest = bob if role == "player" else await site.watcher(ana)
    await ana.ok("remove", player=guest.player, ban=ban)
    await guest.sees("left", why="removed")
    await site.restart()
    welcome = await hello_again(site, guest)
    why = "banned" if ban else "removed"
    assert (welcome["rooms"], welcome["exits"]) == ([], [{"room": ana.room, "why": why}])
    guest = await site.again(guest)
    assert [await guest.code(kind, unasked=True) for kind in ("join", "watch")] == [why] * 2
    assert await guest.code("join") == ("banned" if ban else "ok")
    await guest.ok("transfer")  # a commit, which follows the one that forgets the exit
    assert "exits" not in await hello_again(site, guest)


async def test_a_removal_names_one_seat_or_one_other_player(site):
    ana, bob = await site.table(2, start=False)
    wrong = [{}, {"seat": 1, "player": bob.player}, {"player": ana.player}, {"player": "nobody"}]
    assert [await ana.code("remove", **each) for each in wrong] == ["bad_message"] * 2 + ["bad_seat"] * 2


@pytest.mark.single_server("it uses the server's admin")
async def test_a_player_is_told_on_return_that_their_room_was_closed(site):
    ana, bob = await site.table(2)
    await site.drop(bob, seen_by=ana)
    await site.server.admin.close(ana.room)
    assert (await hello_again(site, bob))["exits"] == [{"room": ana.room, "why": "closed"}]


async def test_latecomers_keep_their_places_see_the_result_and_are_then_seated_in_order(site):
    ana, bob = await site.table(2, bots=2)
    cleo, dan = await site.player("Cleo"), await site.player("Dan")
    for peer in (cleo, dan):
        assert (await peer.ok("join", room=ana.room, queue=True))["seat"] is None
    await site.restart()
    ana, bob, dan, cleo = [await site.again(each) for each in (ana, bob, dan, cleo)]
    assert (await cleo.ok("join", queue=True, unasked=True))["seat"] is None
    assert [(each["name"], each["queued"]) for each in (await ana.info())["watchers"]] == [
        ("Cleo", True),
        ("Dan", True),
    ]
    end = await finish(ana, bob, rng=site.rng)
    site.clock.advance(5)
    assert (await cleo.state())["result"] == end["result"]
    site.clock.advance(1)
    info = await cleo.info()
    assert (info["seats"][4]["name"], info["winners"]) == (
        "Cleo",
        [info["lineup"][end["result"]["winners"][0]]],
    )
    assert ((await cleo.state())["view"], (await dan.state())["seat"]) == (None, None)
    await bob.ok("leave")
    await ana.ok("rematch")
    assert (await dan.state())["prompt"]


async def test_a_latecomer_who_is_away_is_passed_over_and_nobody_else_jumps_the_queue(site):
    ana, *_ = await site.table(1, bots=3)
    cleo, dan, eve = [await site.player(name) for name in ("Cleo", "Dan", "Eve")]
    for peer in (cleo, dan):
        await peer.ok("join", room=ana.room, queue=True)
    await cleo.ok("look", rooms=[])
    await cleo.state()
    await finish(ana, rng=site.rng)
    assert await eve.code("join", room=ana.room) == "room_full"
    info = await ana.info()
    assert (info["seats"][4]["name"], [each["name"] for each in info["watchers"]]) == ("Dan", ["Cleo"])


async def test_leaving_keeps_an_adventure_and_only_deleting_drops_it(site):
    (ana,) = await site.table(1, game="royaumes")
    await ana.act()
    before = await ana.state()
    assert (await ana.info())["seats"][0]["on_leaving"] == "kept"
    await ana.ok("leave")
    await ana.sees("left", why="left")
    await site.restart()
    assert (await hello_again(site, ana))["rooms"] == [ana.room]
    ana = await site.again(ana)
    assert await ana.state() == before
    watcher = await site.watcher(ana)
    await ana.ok("leave", delete=True)
    assert (await watcher.state())["result"] == {"winners": [], "called_off": "abandoned"}
    assert (await hello_again(site, ana))["rooms"] == []


@pytest.mark.parametrize("paused", [False, True])
async def test_a_game_that_all_its_players_have_left_ends(site, paused):
    ana, bob = await site.table(2, bots=1)
    watcher = await site.watcher(ana)
    if paused:
        await ana.ok("pause")
    for peer, outcome in ((ana, "stand_in"), (bob, "ends")):
        assert (await peer.info())["seats"][1]["on_leaving"] == outcome
        await peer.ok("leave")
    state = await watcher.state()
    assert (state["result"], state["paused"]) == ({"winners": [], "called_off": "abandoned"}, False)


@pytest.mark.single_server("it sweeps the store")
async def test_retention_deletes_a_game_that_everybody_left_and_keeps_a_saved_adventure(site):
    (ana,), (bob,) = await site.table(1, bots=1), await site.table(1, game="royaumes")
    await ana.ok("pause")
    for peer in (ana, bob):
        await peer.ok("leave")
    await site.restart()
    await sweep(site.clock.unix_time() + 1, site.store, site.core.rooms)
    assert [await site.store.has_room(peer.room) for peer in (ana, bob)] == [False, True]
