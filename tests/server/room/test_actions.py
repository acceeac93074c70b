"""How an `act` is judged, and what the clocks do."""

import pytest

from tests.support.peer import finish
from tests.support.tables import Rigged


async def test_an_act_is_judged_in_the_protocols_order(site):
    ana, bob = await site.table(2)
    prompt = (await ana.state())["prompt"]
    first, second = prompt["legal"][:2]
    assert await ana.code("act", prompt=prompt["id"], action={"type": "yield"}) == "illegal_action"
    seq = (await ana.act(first))["seq"]
    for guess in (first, second):
        assert await bob.code("act", prompt=prompt["id"], action=guess) == "unknown_prompt"
    await finish(ana, bob, rng=site.rng)
    await ana.ok("start")
    assert (await ana.ok("act", prompt=prompt["id"], action=first))["seq"] == seq
    for action in (second, {"type": "yield"}):
        assert await ana.code("act", prompt=prompt["id"], action=action) == "stale_prompt"
    for never in (0, -1, 10**9):
        assert await ana.code("act", prompt=never, action=first) == "unknown_prompt"


async def test_the_order_of_cards_does_not_matter_but_their_kind_does(site):
    await site.restart(games={"rest": Rigged("3H 8H 7S 7D", "6D 5C")})
    ana, bob = await site.table(2)
    await ana.act({"type": "move", "card": "8H"})
    await bob.act()
    prompt = (await ana.state())["prompt"]["id"]
    for seats in ([True], [1.0], ["1"], [1, 1], 1, None, [[1]]):
        assert (
            await ana.code("act", prompt=prompt, action={"type": "dodge", "seats": seats}) == "illegal_action"
        )
    await ana.act({"type": "dodge", "seats": []})
    await ana.act({"cards": ["7S", "7D"], "type": "strike"})


async def test_a_commit_reaches_the_others_as_a_small_message_and_keeps_their_prompt(site):
    ana, bob = await site.table(2)
    before = await bob.state()
    seq = (await ana.act())["seq"]
    assert await bob.sees("committed") == {
        "type": "committed",
        "room": ana.room,
        "seq": seq,
        "seat": 0,
        "timeout": False,
    }
    assert (await bob.state())["prompt"] == before["prompt"]


async def test_an_act_after_its_time_out_is_stale_whatever_it_was(site):
    ana, _ = await site.table(2, timer=10)
    prompt = (await ana.state())["prompt"]
    site.clock.advance(10)
    codes = {await ana.code("act", prompt=prompt["id"], action=action) for action in prompt["legal"]}
    assert codes == {"stale_prompt"}


async def test_a_pause_stops_every_clock_even_across_a_reconnect(site):
    ana, bob = await site.table(2)
    site.clock.advance(12)
    await bob.ok("pause")
    site.clock.advance(500)
    state = await (await site.again(ana)).sees("state")
    assert (state["paused"], state["prompt"]["ms_left"]) == (True, 18_000)
    assert await ana.code("act", prompt=state["prompt"]["id"], action=state["prompt"]["legal"][0]) == "paused"
    await ana.ok("resume")
    site.clock.advance(17)
    assert [(await peer.state())["prompt"]["ms_left"] for peer in (ana, bob)] == [1000, 1000]
    site.clock.advance(1)
    assert (await ana.state())["view"]["players"][0]["path"]


async def test_a_player_who_comes_back_finds_the_same_prompt_with_the_time_left(site):
    ana, bob = await site.table(2)
    before = await bob.state()
    await site.drop(bob, seen_by=ana)
    site.clock.advance(10)
    after = await (await site.again(bob)).sees("state")
    assert after == before | {"prompt": before["prompt"] | {"ms_left": 20_000}}


async def test_with_no_timer_nothing_times_out(site):
    ana, _ = await site.table(2, timer=0)
    before = await ana.state()
    site.clock.advance(10**6)
    assert before["prompt"]["ms_left"] is None
    assert await ana.state() == before
    assert site.clock.alarms == []


async def test_at_live_pace_bots_take_their_time_and_showing_costs_no_clock(site):
    (ana,) = await site.table(1, bots=1, pace="live")
    prompt = (await ana.state())["prompt"]
    site.clock.advance(prompt["starts_in"] / 1000)
    state = await ana.state()
    assert (prompt["starts_in"], state["prompt"]["ms_left"], state["waiting"]) == (1000, 30_000, [0, 1])
    site.clock.advance(1.2)
    assert (await ana.state())["waiting"] == [0]


@pytest.mark.parametrize("away", [True, False])
async def test_a_bot_stands_in_only_for_one_who_timed_out_while_away(site, away):
    ana, bob = await site.table(2)
    if away:
        await site.drop(bob, seen_by=ana)
    assert not (await ana.info())["seats"][1]["stand_in"]
    site.clock.advance(30)
    assert (await ana.info())["seats"][1]["stand_in"] == away
    bob = await site.again(bob)
    assert not (await bob.info())["seats"][1]["stand_in"]
    assert (await finish(ana, bob, rng=site.rng))["result"]


async def test_with_no_timer_the_host_can_have_a_bot_stand_in_for_one_who_holds_the_game_up(site):
    ana, bob = await site.table(2, timer=0)
    await ana.ok("stand_in", seat=1)
    assert (await ana.state())["waiting"] == [0]
    await bob.ok("join")
    assert not (await ana.info())["seats"][1]["stand_in"]
    assert await ana.code("stand_in", seat=1) == "bad_seat"
    await site.drop(bob, seen_by=ana)
    await ana.ok("stand_in", seat=1)


async def test_one_who_left_takes_their_seat_back_by_joining(site):
    ana, bob = await site.table(2, pace="live")
    before = await bob.state()
    await bob.ok("leave")
    assert (await ana.info())["seats"][1]["stand_in"]
    prompt = before["prompt"]
    assert await bob.code("act", prompt=prompt["id"], action=prompt["legal"][0]) == "not_seated"
    assert (await bob.ok("join"))["seat"] == 1
    site.clock.advance(10)
    assert (await bob.state())["prompt"]["id"] == prompt["id"]


@pytest.mark.single_server("it reads the server's memory")
async def test_a_table_of_bots_and_absentees_stops_and_is_then_unloaded(site):
    (ana,) = await site.table(1, bots=2, pace="live")
    watcher = await site.watcher(ana)
    await site.drop(ana, seen_by=watcher)
    before = await watcher.state()
    site.clock.advance(3600)
    assert await watcher.state() == before
    await watcher.ok("leave")
    site.clock.advance(300)
    assert (site.core.rooms.loaded, site.clock.alarms) == ({}, [])
    state = await (await site.again(ana)).sees("state")
    assert (state["seq"], state["prompt"]["ms_left"]) == (before["seq"], 30_000)
