"""A client can be told the game so far, as its seat saw it."""

import pytest

from furtif.server.room import story
from tests.support.peer import finish


async def story_of(peer, after=0):
    page = await peer.ok("story", after=after)
    return page["story"] + (await story_of(peer, page["story"][-1]["seq"]) if page["more"] else [])


@pytest.mark.parametrize("game", ["rest", "royaumes"])
async def test_the_story_is_what_was_pushed_page_by_page_and_after_a_restart(site, monkeypatch, game):
    monkeypatch.setattr(story, "STEPS_A_PAGE", 7)
    ana, bob = await site.table(2, game=game, start=False)
    peers = [ana, bob, await site.watcher(ana)]
    assert await story_of(ana) == []
    await ana.ok("start")
    await finish(ana, bob, rng=site.rng)
    for peer in peers:
        await peer.state()
    await site.restart()
    for peer in peers:
        pushed = [(state["seq"], state["events"]) for state in peer.all("state") if state["events"]]
        assert len(pushed) > 7
        assert [(step["seq"], step["events"]) for step in await story_of(await site.again(peer))] == pushed


async def test_it_says_what_the_house_played_for_an_absent_player(site):
    ana, bob = await site.table(2)
    seen = (await bob.state())["seq"]
    await site.drop(bob, seen_by=ana)
    await ana.act()
    site.clock.advance(30)
    for _ in range(3):
        await ana.act()
    missed = await story_of(await site.again(bob), seen)
    assert missed[0]["events"][0] == {"type": "timeout", "seat": 1}
    assert {step["stand_in"] for step in missed} == {None, 1}


async def test_whoever_takes_a_seat_afterwards_gets_a_spectators_story(site):
    ana, bob = await site.table(2)
    watcher = await site.watcher(ana)
    await finish(ana, bob, rng=site.rng)
    own = await story_of(bob)
    await bob.ok("leave")
    cleo = await site.player("Cleo")
    assert await cleo.code("story", room=ana.room) == "not_in_room"
    assert (await cleo.ok("join", room=ana.room))["seat"] == 1
    assert await story_of(cleo) == await story_of(watcher) != own
