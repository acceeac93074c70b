"""A player whom the server no longer knows asks for their seat."""

from dataclasses import replace
from unittest.mock import ANY

import pytest

from furtif.server.limits import AddressLimits, Rate
from tests.support.peer import finish


async def claimant(site, host, seat=1, name="Bob"):
    peer = await site.player(name)
    assert (await peer.ok("claim", room=host.room, seat=seat))["seat"] is None
    return peer


async def test_the_host_lets_them_into_that_seat_and_they_get_nothing_else(site):
    ana, bob = await site.table()
    await finish(ana, bob, rng=site.rng)
    await ana.ok("start")
    await ana.act()
    before, wins = await bob.state(), (await bob.info())["seats"][1]["wins"]
    other = (await bob.ok("create", game="rest"))["room"]
    await site.drop(bob, ana)

    new = await site.player("Robert")
    assert (await new.ok("invitation", room=ana.room))["claimable"] == [
        {"seat": 1, "name": "Bob", "yours": False}
    ]
    await new.ok("claim", room=ana.room, seat=1)
    assert (await new.state())["view"]["hand"] == []
    assert (
        await new.code("act", prompt=before["prompt"]["id"], action=before["prompt"]["legal"][0])
        == "unknown_prompt"
    )
    assert await new.code("let_in", player=new.player, seat=1) == "not_host"

    await site.restart()  # the claim outlives it, and so does the handing over
    ana, new = await site.again(ana), await site.again(new)
    asked = await ana.sees("room", where=lambda info: info.get("claims"))
    assert asked["claims"] == [{"player": new.player, "name": "Robert", "seat": 1, "number": ANY}]
    await ana.ok("let_in", player=new.player, seat=1)
    await new.sees("state", seat=1)
    assert {"what": "handed_over", "name": "Bob"} in (
        await ana.sees("room", where=lambda info: info["notices"])
    )["notices"]
    await site.restart()
    ana, new = await site.again(ana), await site.again(new)

    after, seat = await new.state(), (await new.info())["seats"][1]
    assert (after["view"], after["prompt"]["id"]) == (before["view"], before["prompt"]["id"])
    assert (seat["name"], seat["player"], seat["wins"]) == ("Bob", new.player, wins)
    assert await new.code("act", prompt=2, action={"type": "yield"}) == "unknown_prompt"
    assert await new.code("sync", room=other) == "not_in_room"
    assert (await new.ok("history"))["games"] == []
    await finish(ana, new, rng=site.rng)
    assert len((await new.ok("history"))["games"]) == 1


async def test_whoever_lost_the_seat_is_told_sees_no_more_and_can_take_it_back_unasked(site):
    ana, bob = await site.table()
    before = await bob.state()
    await site.drop(bob, ana)
    eve = await claimant(site, ana)
    await ana.ok("let_in", player=eve.player, seat=1)

    bob = await site.again(bob)
    assert (bob.inbox[0]["rooms"], bob.inbox[0]["exits"]) == ([], [{"room": ana.room, "why": "replaced"}])
    assert await bob.code("sync") == "not_in_room"
    assert (
        await bob.code("act", prompt=before["prompt"]["id"], action=before["prompt"]["legal"][0])
        == "unknown_prompt"
    )
    assert (await bob.ok("invitation"))["claimable"] == [{"seat": 1, "name": "Bob", "yours": True}]
    assert (await bob.ok("claim", seat=1))["seat"] == 1
    assert (await bob.state())["view"] == before["view"]
    await eve.sees("left", why="removed", cause="replaced")
    assert await eve.code("claim", seat=1) == "cannot_claim"
    assert await eve.code("sync") == "not_in_room"


async def test_whoever_has_seen_one_hand_gets_no_other_until_the_game_is_over(site):
    ana, bob, cleo = await site.table(3)
    await site.drop(bob, ana)
    await site.drop(cleo, ana)
    eve = await claimant(site, ana)
    await ana.ok("let_in", player=eve.player, seat=1)
    bob = await site.again(bob)
    assert await bob.code("claim", seat=2) == "cannot_claim"
    await bob.ok("claim", seat=1)
    await site.restart()
    ana, bob, eve = [await site.again(each) for each in (ana, bob, eve)]
    assert (await eve.ok("invitation"))["claimable"] == []
    assert await eve.code("claim", seat=2) == "cannot_claim"
    cleo = await site.again(cleo)
    await finish(ana, bob, cleo, rng=site.rng)
    await site.drop(cleo, ana)
    await eve.ok("claim", seat=2)


async def test_letting_somebody_in_twice_changes_nothing(site):
    ana, bob = await site.table()
    await site.drop(bob, ana)
    new = await claimant(site, ana)
    await ana.ok("let_in", player=new.player, seat=1)
    await site.drop(new, ana)
    seq = (await ana.state())["seq"]
    await ana.ok("let_in", player=new.player, seat=1)
    assert ((await ana.state())["seq"], (await ana.info())["seats"][1]["online"]) == (seq, False)


async def test_a_refusal_is_told_and_a_ban_holds(site):
    ana, bob = await site.table()
    await site.drop(bob, ana)
    eve = await claimant(site, ana)
    await ana.ok("remove", player=eve.player)
    await eve.sees("left", why="removed", cause="refused")
    assert await ana.code("let_in", player=eve.player, seat=1) == "no_claim"
    await eve.ok("claim", seat=1)
    await ana.ok("remove", player=eve.player, ban=True)
    assert await eve.code("claim", seat=1) == "banned"
    assert not any(state["view"]["hand"] for state in eve.all("state"))


async def test_only_an_absent_person_s_seat_can_be_claimed_and_only_by_somebody_who_has_none(site):
    ana, bob, cleo = await site.table(3, bots=1)
    eve = await site.watcher(ana, "Eve")
    await cleo.ok("look", rooms=[])  # on the home page, and still connected
    assert [await eve.code("claim", seat=seat) for seat in (-1, 0, 1, 2, 3, 4)] == ["cannot_claim"] * 6
    await site.drop(bob, ana)
    assert [seat["claimable"] for seat in (await ana.info())["seats"]] == [False, True, False, False]
    assert await ana.code("claim", seat=1) == "cannot_claim"
    await cleo.ok("leave")  # she knows her hand
    assert await cleo.code("claim", seat=1) == "cannot_claim"
    assert await ana.code("let_in", player=eve.player, seat=1) == "no_claim"

    await eve.ok("claim", seat=1)
    assert await ana.code("let_in", player=eve.player, seat=2) == "no_claim"
    await (await site.again(bob)).state()
    assert (await ana.info())["claims"] == []
    assert await ana.code("let_in", player=eve.player, seat=1) == "no_claim"


async def test_no_seat_changes_hands_in_a_rated_game(site):
    ana, bob = await site.table(start=False, rated=True)
    await site.drop(bob, ana)
    eve = await claimant(site, ana)
    bob = await site.again(bob)
    await bob.state()
    await ana.ok("start")
    await site.drop(bob, ana)
    assert await eve.code("claim", seat=1) == "cannot_claim"
    assert await ana.code("let_in", player=eve.player, seat=1) == "no_claim"


async def test_a_claim_follows_its_player_when_the_seats_close_ranks(site):
    ana, bob, cleo = await site.table(3, start=False)
    await site.drop(cleo, ana)
    new, rival = await claimant(site, ana, 2, "Cleo"), await claimant(site, ana, 2, "Cleo")
    await bob.ok("leave")
    await ana.ok("start")
    assert [each["seat"] for each in (await ana.info())["claims"]] == [1, 1]
    await ana.ok("let_in", player=new.player, seat=1)
    await site.drop(new, ana)
    assert "claims" not in await ana.info()
    assert (await rival.state())["seat"] is None


@pytest.mark.single_server("each node counts an address's guesses")
async def test_each_claim_costs_a_guess(site):
    await site.restart(limits=replace(site.settings.limits, address=AddressLimits(guesses=Rate(0.1, 2))))
    ana, bob = await site.table()
    await site.drop(bob, ana)
    eve = await claimant(site, ana)
    await ana.ok("remove", player=eve.player)
    await eve.ok("claim", seat=1)
    await ana.ok("remove", player=eve.player)
    assert await eve.code("claim", seat=1) == "too_many_guesses"
