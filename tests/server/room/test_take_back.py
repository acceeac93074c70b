"""Taking a move back: docs/protocol.md."""

import json
from dataclasses import replace

import pytest

from furtif.games import GAMES
from furtif.games.replaying import verify
from furtif.protocol.replay import read_replay
from furtif.server.limits import NO_RATE_LIMITS
from furtif.server.room import records as r
from furtif.server.room.state import JournalMismatch
from furtif.server.room.take_backs import MOST_TAKE_BACKS
from tests.server.room.harness import Harness
from tests.support.pages import get
from tests.support.peer import finish


async def ms_left(peer):
    return (await peer.state())["prompt"]["ms_left"]


async def is_refused(peer, code="cannot_take_back"):
    """The state does not offer it, and asking anyway changes nothing."""
    before = await peer.state()
    refusal = await peer.code("take_back")
    return "can_take_back" not in before and refusal == code and await peer.state() == before


async def replay_of(site, peer):
    _, text = await get(f"{site.address}/replays/{peer.room}.json")
    return read_replay(text.encode())


async def test_a_move_is_taken_back_and_the_others_learn_only_that_the_seat_decides_again(site):
    ana, bob = await site.table(2)
    wim = await site.watcher(ana)
    before = {peer: await peer.state() for peer in (ana, bob, wim)}
    move = before[ana]["prompt"]["legal"][0]
    await ana.act(move)
    assert (await ana.state())["can_take_back"] is True
    assert await is_refused(bob) and await is_refused(wim, "not_seated")

    since = {peer: len(peer.inbox) for peer in before}
    await ana.ok("take_back")
    after = {peer: await peer.sees("state", since[peer]) for peer in before}
    seq, old = before[ana]["seq"] + 2, before[ana]["prompt"]
    assert after[ana]["prompt"]["id"] != old["id"]
    assert after[ana] == before[ana] | {"seq": seq, "prompt": old | {"id": after[ana]["prompt"]["id"]}}
    for peer in (bob, wim):
        assert after[peer] == before[peer] | {"seq": seq}
        await peer.ok("story")
        assert f'"{move["card"]}"' not in json.dumps(peer.inbox)
    assert await is_refused(ana)


async def test_the_old_act_changes_nothing_and_the_replay_has_only_the_move_that_counted(site):
    ana, bob, cleo = await site.table(3)
    prompt = (await ana.state())["prompt"]
    first, second, *_ = prompt["legal"]
    seq = (await ana.act(first))["seq"]
    await bob.act()
    await ana.ok("take_back")
    state = await ana.state()
    assert (await ana.ok("act", prompt=prompt["id"], action=first))["seq"] == seq
    assert await ana.code("act", prompt=prompt["id"], action=second) == "stale_prompt"
    assert await ana.state() == state

    await ana.act(second)
    await cleo.act()
    assert (await ana.state())["view"]["players"][0]["path"]["card"] == second["card"]
    await finish(ana, bob, cleo, rng=site.rng)
    replay = await replay_of(site, ana)
    verify(GAMES, replay)
    assert (replay.format, [each.seat for each in replay.inputs[:3]]) == (1, [1, 0, 2])
    assert replay.inputs[1].action == second

    await ana.ok("play_on", replay=replay.digest, step=2, seat=0)
    assert (await ana.state())["view"]["players"][0]["path"]["card"] == second["card"]


async def test_a_card_that_comes_from_a_replay_is_not_taken_back(site):
    ana, bob = await site.table(2, pace="live", quick="draw")
    digest = (await finish(ana, bob, rng=site.rng))["proof"]["digest"]
    await ana.ok("play_on", replay=digest, step=1, seat=0)
    assert (await ana.state())["view"]["chosen"]
    assert await is_refused(ana)


async def test_the_clock_goes_on_from_where_the_commit_stopped_it_and_is_never_refilled(site):
    ana, bob = await site.table(2, timer=30)
    for left in (25_000, 20_000, 15_000):
        site.clock.advance(5)
        await ana.act()
        site.clock.advance(2)
        await ana.ok("take_back")
        assert await ms_left(ana) == left
    assert await ms_left(bob) == 9_000
    await bob.act()
    since = len(ana.inbox)
    site.clock.advance(15)
    assert (await ana.sees("state", since))["events"][0] == {"type": "timeout", "seat": 0}


async def test_a_clock_that_has_not_started_starts_when_it_would_have(site):
    ana, bob = await site.table(2, pace="live", timer=30)
    await ana.act()
    site.clock.advance(0.25)
    await ana.ok("take_back")
    mine, theirs = [(await peer.state())["prompt"] for peer in (ana, bob)]
    assert (mine["ms_left"], mine["starts_in"]) == (30_000, theirs["starts_in"])


async def test_a_seat_takes_back_only_so_many_times_a_turn(site):
    ana, bob = await site.table(2, lesson=True, timer=0)
    for _ in range(MOST_TAKE_BACKS):
        await ana.act()
        await ana.ok("take_back")
    assert await ms_left(ana) is None
    await ana.act((await ana.state())["prompt"]["advice"]["action"])
    assert await is_refused(ana)
    await bob.act((await bob.state())["prompt"]["advice"]["action"])
    await ana.act()
    await ana.ok("take_back")


async def test_whichever_comes_first_of_a_take_back_and_the_last_commit_wins(site):
    ana, bob = await site.table(2)
    await ana.act()
    prompt = (await bob.state())["prompt"]
    await ana.ok("take_back")
    await bob.ok("act", prompt=prompt["id"], action=prompt["legal"][0])
    assert (await ana.state())["waiting"] == [0]
    await ana.act()
    assert await is_refused(bob) and await is_refused(ana)


async def test_a_card_that_the_house_played_is_not_taken_back(site):
    ana, bob = await site.table(2, timer=30)
    await bob.act()
    site.clock.advance(10)
    await bob.ok("take_back")
    site.clock.advance(20)
    await bob.sees("committed", seat=0, timeout=True)
    assert await is_refused(ana)

    cleo, dan = await site.table(2)
    await cleo.ok("stand_in", seat=1)
    await cleo.sees("committed", seat=1)
    await dan.ok("join")
    assert await is_refused(dan)


async def test_a_pause_holds_a_take_back_off(site):
    ana, bob = await site.table(2)
    await ana.act()
    await bob.ok("pause")
    assert await is_refused(ana, "paused")
    since = len(ana.inbox)
    await bob.ok("resume")
    assert (await ana.sees("state", since))["can_take_back"]
    await ana.ok("take_back")


@pytest.mark.parametrize(
    ("setting", "code"),
    [
        ({"open": True}, "cannot_take_back"),
        ({"game": "royaumes"}, "cannot_take_back"),
        ({"start": False}, "not_playing"),
    ],
    ids=["open mode", "another game", "no game"],
)
async def test_only_a_hidden_move_is_taken_back(site, setting, code):
    peers = await site.table(2, **setting)
    for seat in (await peers[0].state())["waiting"]:
        await peers[seat].act()
    assert all([await is_refused(peer, code) for peer in peers])


def test_a_dodge_and_a_quick_fights_lead_are_not_taken_back():
    met = set()
    for seed in range(40):
        room = Harness(5, seed=seed, quick="draw")
        while prompts := list(room.table.prompts.open.values()):
            prompt = prompts[0]
            room.act(prompt.seat, prompt.decision.legal[seed % len(prompt.decision.legal)])
            if prompt.decision.kind != "move" and len(prompts) > 1:
                met.add(prompt.decision.kind)
                assert "can_take_back" not in room.state(prompt.seat)
                assert room.reply(room.ask(prompt.seat, "take_back")) == "cannot_take_back"
    assert met == {"dodge", "quick"}


def test_a_journal_that_takes_back_nothing_is_refused():
    with pytest.raises(JournalMismatch):
        Harness(2).table.apply(r.TakenBack(0))


async def test_a_take_back_and_the_right_to_one_outlive_a_restart(site):
    ana, bob, cleo = await site.table(3)
    await ana.act()
    await bob.act()
    await ana.ok("take_back")
    before = [await peer.state() for peer in (ana, bob, cleo)]
    await site.restart()
    ana, bob, cleo = peers = [await site.again(peer) for peer in (ana, bob, cleo)]
    assert [await peer.state() for peer in peers] == before
    await bob.ok("take_back")
    assert await ms_left(bob) == 30_000
    await finish(*peers, rng=site.rng)
    verify(GAMES, await replay_of(site, ana))


async def test_a_full_journal_refuses_it_and_the_game_goes_on(site):
    await site.restart(limits=replace(NO_RATE_LIMITS, records=8))
    ana, bob = await site.table(2)
    while await ana.code("chat", text="Hello") == "ok":
        pass
    await ana.act()
    assert await is_refused(ana, "room_spent")
    assert (await finish(ana, bob, rng=site.rng))["result"]


async def test_taking_the_first_move_back_is_no_free_way_out_of_a_rated_game(site):
    ana, bob, cleo = await site.table(3, rated=True)
    for peer in (ana, bob):
        await peer.act()
        await peer.ok("take_back")
    await cleo.act()
    await bob.act()
    await bob.ok("leave")
    await bob.ok("join")
    assert await is_refused(bob, "not_seated")

    await cleo.ok("take_back")
    await ana.ok("leave")
    assert (await cleo.state())["result"] == {"winners": [2], "forfeits": [1, 0]}
    verify(GAMES, await replay_of(site, cleo))


def after_a_time_out(seed):
    room = Harness(2, seed=seed, rated=True, timer=10, pace="instant")
    room.act(1, room.state(1)["prompt"]["legal"][0])
    room.wait(10)
    return room


def test_a_move_that_is_taken_back_does_not_end_a_run_of_time_outs():
    def timeouts():
        return [each for each in room.inbox[1] if each["type"] == "room"][-1]["seats"][0]["timeouts"]

    room = next(each for each in map(after_a_time_out, range(20)) if each.state(0)["view"]["turn"] == 2)
    assert timeouts() == 1
    room.act(0, room.state(0)["prompt"]["legal"][0])
    assert timeouts() == 0
    room.ask(0, "take_back")
    assert timeouts() == 1
