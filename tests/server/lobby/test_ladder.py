"""Showing the ladder, and which games are held to a ceiling."""

import json

import pytest
from websockets.headers import build_authorization_basic

from furtif.server.runtime.ladder_followers import EVERY
from furtif.server.store.ratings import REACH, START
from tests.server.lobby.test_pairing import end, pair, program
from tests.support.pages import get


def names(rows):
    return [(row["rank"], row["name"]) for row in rows]


async def test_people_and_programs_are_shown_apart_or_together_on_a_socket_and_over_http(site):
    ana, bob, robot = await site.player("Ana"), await site.player("Bob"), await program(site, "<b>Rö</b>")
    for loser, winner in ((ana, robot), (bob, ana)):
        await pair(loser, winner)
        await end(loser, winner)
    expected = {
        None: [(1, "<b>Rö</b>"), (2, "Ana"), (3, "Bob")],
        "people": [(1, "Ana"), (2, "Bob")],
        "programs": [(1, "<b>Rö</b>")],
    }
    for only, shown in expected.items():
        reply = await ana.ok("ladder", only=only)
        assert names(reply["ladder"]) == shown
        assert reply["online"] == [row["player"] for row in reply["ladder"] if row["provisional"]]
        status, body = await get(f"{site.address}/ladder.json?only={only or ''}")
        assert (status, json.loads(body)) == (200, {"game": "rest", "only": only, "ladder": reply["ladder"]})
    for query, status, cause in (
        ("only=cats", 400, "'only'"),
        ("game=a:b", 400, "'game'"),
        ("game=go", 404, "rest"),
    ):
        answer = await get(f"{site.address}/ladder.json?{query}")
        assert (answer[0], cause in answer[1]) == (status, True)


@pytest.mark.single_server
async def test_over_http_the_ladder_needs_the_servers_password(site):
    await site.restart(password="sesame")
    for password, status in ((None, 401), ("wrong", 401), ("sesame", 200)):
        headers = {"Authorization": build_authorization_basic("", password)} if password else {}
        assert (await get(f"{site.address}/ladder.json", headers=headers))[0] == status


async def test_a_follower_is_told_once_of_rated_games_and_again_after_asking_again(site):
    ana, bob, near, far = [await site.player(name) for name in ("Ana", "Bob", "Near", "Far")]
    for each in (near, far):
        await each.ok("ladder", follow=True)
    await pair(ana, bob)
    await end(ana, bob)
    for each in (near, far):
        await each.sees("ladder_changed")
    assert len((await near.ok("ladder", follow=True))["ladder"]) == 2
    since = len(near.inbox)
    site.clock.advance(EVERY)
    await pair(ana, bob)
    await end(ana, bob)
    await near.sees("ladder_changed", since)
    await far.ok("ping")
    assert (len(far.all("ladder_changed")), ana.all("ladder_changed")) == (1, [])


@pytest.mark.parametrize("way", ["quick match", "its code", "rematch", "challenge"])
async def test_only_the_matchmakers_pairs_can_lift_a_player_far_above_their_opponent(site, way):
    ana, bob = await site.player("Ana"), await site.player("Bob")
    for game in range(4):
        if way == "challenge":
            asked = await ana.ok("challenge", name="Bob")
            await ana.ok(
                "join", room=(await bob.ok("accept_challenge", challenge=asked["challenge"]))["room"]
            )
        elif way == "its code":
            await bob.ok("join", room=(await ana.ok("quick_match"))["room"])
        elif way == "rematch" and game:
            await bob.ok("join")
            for each in (ana, bob):
                await each.ok("rematch")
        else:
            await pair(ana, bob)
        for each in (ana, bob):
            await each.act()
        await bob.ok("leave")
    top = (await ana.ok("ladder"))["ladder"][0]
    assert (top["name"], top["wins"]) == ("Ana", 4)
    assert top["rating"] > START + REACH if way == "quick match" else top["change"] == 0
