"""Challenges by name: docs/ladder.md."""

import asyncio

import pytest

from furtif.client import Refused
from furtif.server.lobby.challenges import OPEN_FOR
from furtif.server.lobby.pestering import MOST_RECEIVED, MOST_SENT, REMEMBERED_FOR, SAME_PLAYER_AFTER
from tests.server.lobby.test_pairing import end


async def challenged(challenger, opponent):
    id = (await challenger.ok("challenge", player=opponent.player))["challenge"]
    await opponent.sees("challenge", challenge=id)
    return id


async def test_a_challenge_outlives_both_reloads_and_ends_in_a_rated_duel_that_nobody_else_is_given(site):
    ana, zoe, cleo = [await site.player(name) for name in ("Ana", "Zoé", "Cleo")]
    id = (await ana.ok("challenge", name=" ZOE\u0301 "))["challenge"]
    assert (await ana.ok("challenge", name="zoé"))["challenge"] == id
    offer = await zoe.sees("challenge")
    assert (offer["status"], offer["ms_left"], "room" in offer) == ("open", 60_000, False)
    assert offer["challenger"] == {
        "player": ana.player,
        "name": "Ana",
        "program": False,
        "rating": None,
        "provisional": True,
    }
    site.clock.advance(20)
    await ana.close()
    zoe = await site.again(zoe)
    assert (await zoe.sees("challenge"))["ms_left"] == 40_000
    for kind in ("accept_challenge", "decline_challenge"):
        assert await cleo.code(kind, challenge=id) == "no_challenge"
    await zoe.ok("accept_challenge", challenge=id)
    assert await zoe.code("accept_challenge", challenge=id) == "no_challenge"
    assert (await zoe.info())["awaited"] == "Ana"
    assert (await cleo.ok("quick_match"))["room"] != zoe.room
    ana = await site.again(ana)
    await ana.ok("join", room=(await ana.sees("challenge", status="accepted"))["room"])
    info = await ana.info()
    assert (info["status"], info["rated"], info["lineup"], "awaited" in info) == (
        "playing",
        True,
        ["Zoé", "Ana"],
        False,
    )
    await end(zoe, ana)
    assert [row["name"] for row in (await ana.ok("ladder"))["ladder"]] == ["Ana", "Zoé"]
    assert (await ana.sees("challenge", challenge=await challenged(ana, zoe)))["opponent"]["rating"] == 927
    assert not cleo.all("challenge")


async def test_accents_matter_only_between_two_players_whose_names_differ_by_them(site):
    ana, bob, accented = [await site.player(name) for name in ("Ana", "Bob", "Benoît")]
    await accented.sees("challenge", challenge=(await ana.ok("challenge", name="benoit"))["challenge"])
    plain = await site.player("Benoit")
    await plain.sees("challenge", challenge=(await bob.ok("challenge", name="benoit"))["challenge"])


async def test_a_name_must_lead_to_one_other_player_who_is_connected(site):
    ana, _, twin, gone = [await site.player(name) for name in ("Ana", "Bob", "bob", "Gone")]
    await gone.close()
    for fields, code in (
        ({"name": "Ana"}, "no_player"),
        ({"player": ana.player}, "no_player"),
        ({"name": "Bo"}, "no_player"),
        ({"name": ""}, "no_player"),
        ({"name": "Bob"}, "which_player"),
        ({}, "bad_message"),
        ({"name": "x" * 101}, "bad_message"),
        ({"name": "Bob", "game": "royaumes"}, "bad_options"),
        ({"name": "Gone"}, "no_player"),
    ):
        assert await ana.code("challenge", **fields) == code, fields
    tagged = f"bob #{twin.player[:4]}"
    assert tagged in (await ana.ask("challenge", name="Bob"))["message"]
    id = (await ana.ok("challenge", name=tagged))["challenge"]
    await twin.sees("challenge", challenge=id)
    assert await ana.code("accept_challenge", challenge=id) == "no_challenge"


@pytest.mark.parametrize("status", ["declined", "withdrawn", "expired"])
async def test_both_are_told_of_one_that_is_not_accepted_and_it_is_not_sent_again_at_once(site, status):
    ana, bob = await site.player("Ana"), await site.player("Bob")
    id = await challenged(ana, bob)
    if status == "expired":
        site.clock.advance(OPEN_FOR)
    else:
        await (bob if status == "declined" else ana).ok("decline_challenge", challenge=id)
    for each in (ana, bob):
        await each.sees("challenge", status=status)
    assert await bob.code("accept_challenge", challenge=id) == "no_challenge"
    assert "wait 5 min" in (await ana.ask("challenge", name="Bob"))["message"]
    site.clock.advance(SAME_PLAYER_AFTER)
    await challenged(ana, bob)


async def test_new_identities_cannot_pester_a_player_nor_one_player_the_whole_server(site):
    bob, ana = await site.player("Bob"), await site.player("Ana")
    others = [await site.player(f"P{number}") for number in range(MOST_SENT + 1)]
    for each in others[:MOST_RECEIVED]:
        id = await challenged(each, bob)
        assert await ana.code("challenge", name="Bob") == "player_busy"
        assert await each.code("challenge", name="Ana") == "challenge_open"
        await bob.ok("decline_challenge", challenge=id)
    assert await ana.code("challenge", name="Bob") == "too_many_challenges"
    await ana.ok("accept_challenge", challenge=await challenged(bob, ana))
    await bob.ok("accept_challenge", challenge=await challenged(ana, bob))
    for each in others[:-1]:
        await ana.ok("decline_challenge", challenge=await challenged(ana, each))
    assert await ana.code("challenge", player=others[-1].player) == "too_many_challenges"
    site.clock.advance(REMEMBERED_FOR)
    await challenged(ana, others[-1])


async def test_crossed_challenges_make_one_duel_and_nobody_sits_down_where_the_other_has_left(site):
    ana, bob = await site.player("Ana"), await site.player("Bob")
    first, second = await challenged(ana, bob), await challenged(bob, ana)
    await bob.ok("accept_challenge", challenge=first)
    await ana.sees("challenge", challenge=second, status="withdrawn")
    await bob.ok("leave")
    assert await ana.code("join", room=bob.room) == "no_challenge"


async def test_the_sdk_waits_for_the_answer_and_withdraws_when_cancelled(site):
    ana, bob, cleo, dan = [await site.client(name, bot=True) for name in ("Ana", "Bob", "Cleo", "Dan")]

    async def sent_to(opponent):
        updates = asyncio.Queue()
        opponent.listen(updates.put_nowait)
        asking = asyncio.create_task(ana.challenge(opponent.name))
        await updates.get()
        await ana.ladder()  # its own reply has come too
        return asking, updates

    asking, _ = await sent_to(bob)
    await bob.decline(*bob.challenges)
    with pytest.raises(Refused, match="declined: Bob declined"):
        await asking
    asking, updates = await sent_to(cleo)
    asking.cancel()
    assert ((await updates.get()).status, cleo.challenges) == ("withdrawn", [])
    asking, _ = await sent_to(dan)
    rooms = await dan.accept(*dan.challenges), await asking
    await asyncio.gather(*(room.play(lambda _, prompt: prompt.legal[0]) for room in rooms))
    assert [(room.is_rated, room.check.verdict) for room in rooms] == [(True, "fair")] * 2
