"""Whom a quick match pairs, and what the ladder then makes of them."""

import asyncio
from random import Random

import pytest

from benchmarks.ladder_order import TWELVE, rank_correlation, season
from furtif.server.lobby.pairing import PATIENCE, Pairing
from furtif.server.lobby.quick_matches import BACK_WITHIN


async def program(site, name):
    peer = await site.stranger()
    await peer.ok("hello", name=name, bot=True)
    return peer


async def pair(*peers, **fields):
    for peer in peers:
        await peer.ok("quick_match", **fields)
    assert len({peer.room for peer in peers}) == 1


async def end(loser, winner):
    for step in (lambda peer: peer.act(), lambda peer: peer.ok("leave")):
        for peer in (loser, winner):
            await step(peer)


async def ask_in_vain(peer):
    """Returns the request's id, once the server has taken it and has not answered."""
    asked = await peer.send("quick_match")
    await peer.ok("ladder")
    assert not [each for each in peer.inbox if each.get("re") == asked]
    return asked


async def test_two_who_have_just_met_wait_for_the_next_table_to_end(site):
    a, b, c, d = [await program(site, name) for name in "abcd"]
    await pair(a, b)
    await pair(c, d)
    await end(a, b)
    await a.ok("quick_match")
    asked = await ask_in_vain(b)
    await end(c, d)
    await pair(c)
    await pair(d)
    assert {c.room, d.room} == {a.room, (await b.sees("ok", re=asked))["room"]}
    assert c.room == a.room, "the two losers meet, and so do the two winners"


async def test_nobody_waits_long_for_a_better_opponent_and_one_who_hangs_up_is_not_seated(site):
    a, b, c, d = [await program(site, name) for name in "abcd"]
    await pair(a, b)
    await pair(c, d)
    await end(a, b)
    await a.ok("quick_match")
    await ask_in_vain(b)
    await b.close()
    b = await site.again(b)
    asked = await ask_in_vain(b)
    site.clock.advance(PATIENCE)
    assert (await b.sees("ok", re=asked))["room"] == a.room
    await a.sees("room", room=a.room, status="playing")
    assert not b.all("error")


async def test_a_ladder_of_two_never_waits_and_a_visitor_who_stays_idle_holds_it_up_once(site):
    a, b, visitor = [await program(site, name) for name in "abv"]
    for _ in range(3):
        await pair(a, b)
        await end(a, b)
    await pair(a, visitor)
    await end(a, visitor)
    await a.ok("quick_match")
    asked = await b.send("quick_match")
    await b.ok("ladder")
    site.clock.advance(BACK_WITHIN + 1)
    b.room = (await b.sees("ok", re=asked))["room"]
    await end(a, b)
    await pair(a, b)


async def test_a_person_waits_in_a_room_and_is_moved_if_nobody_new_comes(site):
    ana, bob, cleo, dan = [await site.player(name) for name in ("Ana", "Bob", "Cleo", "Dan")]
    await pair(ana, bob)
    await pair(cleo, dan)
    await end(ana, bob)
    since = len(bob.inbox)
    rooms = [(await each.ok("quick_match", movable=True))["room"] for each in (ana, bob)]
    assert rooms[0] != rooms[1]
    site.clock.advance(PATIENCE)
    assert (await bob.sees("left", since))["to"] == rooms[0]


def test_of_two_new_opponents_the_nearer_in_strength_is_chosen():
    pairing = Pairing()
    for player, mu in (("weak", 15), ("strong", 35), ("asker", 33)):
        pairing.asked(player, mu, 0)
    assert pairing.choose(["weak", "strong", "asker"], lambda _: (), lambda *_: True, 0) == (
        "strong",
        "asker",
    )
    assert pairing.choose(["weak", "asker"], lambda _: ["strong"], lambda *_: True, 0) is None


@pytest.mark.single_server
async def test_six_programs_that_queue_again_at_once_meet_in_13_of_their_15_pairings(site):
    await site.restart(clock=None)
    games, enough = {}, asyncio.Event()

    async def climb(client, rng):
        async def at_random(_, prompt):
            return rng.choice(prompt.legal)

        while len(games) < 60:
            room = await client.quick_match()
            await room.play(at_random)
            games.setdefault(room.code, frozenset(room.info.lineup))
            await room.leave()
        enough.set()

    async with asyncio.TaskGroup() as group:
        clients = [await site.client(f"bot {number}", bot=True) for number in range(6)]
        climbers = [group.create_task(climb(each, Random(number))) for number, each in enumerate(clients)]
        await enough.wait()
        for each in climbers:
            each.cancel()
    assert len(set(list(games.values())[:60])) >= 13


@pytest.mark.parametrize("seed", range(2))
async def test_so_do_six_of_very_different_strengths(seed):
    result = await season(TWELVE[::2], 60, seed)
    assert len(set(result.games)) >= 13
    assert max(result.waits) <= 15 + PATIENCE  # a game's length, if one must end for there to be an opponent


async def test_the_ladder_finds_the_order_of_twelve_bots():
    result = await season(TWELVE, 600, seed=0)
    assert (rank_correlation(result.ratings) >= 0.9, result.provisional) == (True, 0)
