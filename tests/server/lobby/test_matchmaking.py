"""Quick match, rated games, and the ladder."""

import asyncio

import pytest

from furtif.server.store import ratings
from tests.support.peer import finish


async def ladder(peer):
    return {row["name"]: row for row in (await peer.ok("ladder"))["ladder"]}


async def paired(site):
    peers = [await site.player(name) for name in ("Ana", "Bob")]
    await asyncio.gather(*(peer.ok("quick_match") for peer in peers))
    return peers


async def test_those_who_ask_at_the_same_instant_are_paired_two_by_two_and_dealt_in(site):
    peers = [await site.player(f"P{number}") for number in range(7)]
    await asyncio.gather(*(peer.ok("quick_match") for peer in peers))
    infos = {peer.room: await peer.info() for peer in peers}.values()
    assert sorted((len(info["seats"]), info["status"]) for info in infos) == [
        (1, "waiting"),
        *[(2, "playing")] * 3,
    ]
    assert {
        (info["options"]["rated"], info["options"]["quick"], info["options"]["pace"]) for info in infos
    } == {(True, "draw", "live")}


async def test_nobody_is_paired_with_themselves_or_with_one_who_has_gone(site):
    ana, bob, cleo = [await site.player(name) for name in ("Ana", "Bob", "Cleo")]
    first = (await ana.ok("quick_match"))["room"]
    assert (await ana.ok("quick_match"))["room"] == first
    await site.drop(ana, seen_by=await site.watcher(ana))
    assert (await bob.ok("quick_match"))["room"] != first
    await bob.ok("leave")
    await site.restart()
    await site.again(ana)
    assert (await (await site.again(cleo)).ok("quick_match"))["room"] == first


async def test_a_game_moves_both_ratings_once_and_they_last(site):
    peers = await paired(site)
    winner = (await peers[0].info())["lineup"][(await finish(*peers, rng=site.rng))["result"]["winners"][0]]
    rows = await ladder(peers[0])
    top, bottom = rows.values()
    assert (top["name"], top["rank"], top["games"], top["wins"]) == (winner, 1, 1, 1)
    assert (bottom["rank"], bottom["games"], bottom["wins"]) == (2, 1, 0)
    assert top["rating"] - top["change"] == bottom["rating"] - bottom["change"] == 1000
    assert top["change"] > 0 > bottom["change"]
    await site.restart()
    assert await ladder(await site.again(peers[0])) == rows


async def test_leaving_loses_at_once_and_coming_back_changes_nothing(site):
    ana, bob = await paired(site)
    await ana.act()
    await bob.act()
    await ana.ok("leave")
    rows = await ladder(bob)
    assert [(name, row["wins"]) for name, row in rows.items()] == [("Bob", 1), ("Ana", 0)]
    await ana.ok("join")
    assert (await ana.info())["winners"] == ["Bob"]
    assert await ladder(bob) == rows


async def test_a_bot_alone_plays_a_house_bot_at_once_and_both_are_rated_as_bots(site):
    client = await site.client("Charger", bot=True)
    room = await client.quick_match()
    await room.add_bot("easy")
    await room.play(lambda _, prompt: prompt.legal[0])
    assert (room.info.options["pace"], room.info.seats[0].program, room.check.verdict) == (
        "instant",
        True,
        "fair",
    )
    rows = {(row.name, row.player, row.program) for row in await client.ladder()}
    assert rows == {("Charger", client.player, True), ("easy", None, True)}


async def test_five_seats_are_rated_and_practice_is_not(site):
    await finish(*await site.table(1, bots=1), rng=site.rng)
    peers = await site.table(3, bots=2, rated=True, public=True)
    assert await ladder(peers[0]) == {}
    assert (await peers[0].ok("lobby"))["listed"][0]["bots"] == 2
    await finish(*peers, rng=site.rng)
    rows = await ladder(peers[0])
    assert {name: row["games"] for name, row in rows.items()} == {"Ana": 1, "Bob": 1, "Cleo": 1, "easy": 2}
    assert sum(row["wins"] for row in rows.values()) == 1


async def test_a_host_has_no_hold_over_a_rated_game(site):
    ana, _ = await site.table(2, rated=True)
    for kind in ("remove", "stand_in", "pause"):
        assert await ana.code(kind, seat=1) == "rated"
    await ana.ok("quick_match")
    assert await ana.code("configure", options={"timer": 10}) == "rated"
    assert await ana.code("quick_match", game="royaumes") == "bad_options"


@pytest.mark.parametrize(
    "option", [{"timer": 0}, {"lesson": True}, {"open": True}, {"showdown": 0}, {"brawl": False}]
)
async def test_only_the_standard_game_is_rated(site, option):
    reply = await (await site.player()).ask("create", game="rest", options={"rated": True, **option})
    assert (reply["code"], "'rated'" in reply["message"]) == ("bad_options", True)


async def test_playing_on_from_a_rated_game_is_not_rated(site):
    ana, bob = await paired(site)
    digest = (await finish(ana, bob, rng=site.rng))["proof"]["digest"]
    await ana.ok("play_on", replay=digest, step=3, seat=0)
    assert not (await ana.info())["options"]["rated"]


def test_ratings_come_to_follow_strength(site):
    standings, strength = {}, {"weak": 1, "middling": 2, "strong": 4}
    for _ in range(600):
        table = site.rng.sample(sorted(strength), site.rng.choice([2, 3]))
        (winner,) = site.rng.choices(table, [strength[each] for each in table])
        places = [(each, int(each != winner)) for each in table]
        standings |= {each.entrant: each for each in ratings.after(standings, places)}
    assert sorted(strength, key=lambda each: standings[each].rating) == list(strength)
