"""A server that ticks, with real sockets. Reads wait for their tick as long as a test likes."""

import asyncio
import socket
from random import Random

import pytest

from furtif.server.ticks import Pace, Ticks
from tests.support.clock import ManualClock
from tests.support.peer import finish
from tests.support.tables import QUICK_FIGHT, Rigged
from tests.support.ticks import Held, past_the_first_pings, prompts_of


def held_of(reads):
    """How many of the reads wait for a tick. Each is the time since the one before, and its silence."""
    timer = ManualClock()
    ticks, held = Ticks(timer, timer, Pace()), 0
    for gap, silence in reads:
        timer.advance(gap)
        held += ticks.must_hold(silence)
    return held


def test_only_many_unhurried_reads_start_ticks_and_a_lull_ends_them():
    assert held_of([(1 / 250, 5)] * 2000) == 0
    assert held_of([(1 / 5000, 0.02)] * 2000) == 0  # bots at instant pace
    assert held_of([(1 / 1000, 1)] * 2000) == 2000 - 29
    assert held_of([(1 / 1000, 1)] * 2000 + [(0.25, 1)] * 10) == 2000 - 29


async def test_whole_games_are_played_in_ticks(site):
    await site.restart(tick_pace=Pace(0.001, 0))
    tables = [await site.table() for _ in range(2)]
    for state in await asyncio.gather(*(finish(*peers, rng=Random(1)) for peers in tables)):
        assert state["result"]["winners"]


async def test_a_ticks_moves_share_one_commit_and_nobody_hears_of_them_before_it(site):
    peers = [peer for _ in range(3) for peer in await site.table()]
    prompts, commits = await prompts_of(peers), len(site.store.commits)
    heard = [len(peer.inbox) for peer in peers]
    site.store.shut()
    with Held(site.core) as held:
        sent = [await held.act(peer, prompt) for peer, prompt in zip(peers, prompts, strict=True)]
    await site.store.waiting.wait()
    for peer, before in zip(peers, heard, strict=True):
        await peer.ok("ping")
        assert len(peer.inbox) == before + 1
    site.store.open.set()
    for peer, request in zip(peers, sent, strict=True):
        await peer.sees("ok", re=request)
    assert [len(changes) for changes in site.store.commits[commits:]] == [6]


@pytest.mark.parametrize("behind", [None, {"kind": "ping"}, {"kind": "look", "rooms": None}])
async def test_a_move_that_came_in_time_is_not_timed_out_while_it_waits(site, behind):
    ana, bob = await site.table(timer=30)
    first, _ = await prompts_of([ana, bob])
    with Held(site.core) as held:
        site.clock.advance(29.99)
        if behind:
            await held.send(ana, **behind)
        in_time = await held.act(ana, first)
        site.clock.advance(0.02)
    assert (await ana.sees(re=in_time))["type"] == "ok"
    revealed = await bob.sees(
        "state", where=lambda state: any(each["type"] == "timeout" for each in state["events"])
    )
    assert [each["seat"] for each in revealed["events"] if each["type"] == "timeout"] == [1]


@pytest.mark.parametrize(("later_by", "winner"), [(0.099, 1), (0.101, 0)])
async def test_a_race_is_judged_by_the_reads_however_late_the_tick(site, later_by, winner):
    await site.restart(games={"rest": Rigged(*QUICK_FIGHT)})
    peers = await site.table(pace="live")
    for peer, card in zip(peers, ("5H", "5C"), strict=True):
        await peer.act({"type": "move", "card": card})
    prompts = await prompts_of(peers)
    for peer, round_trip in zip(peers, (0, 0.1), strict=True):
        site.core.services.delivery.connections_of(peer.player)[0].round_trip = round_trip
    site.clock.advance(prompts[0]["starts_in"] / 1000 + 0.5)
    with Held(site.core) as held:
        taps = [await held.act(peers[0], prompts[0])]
        site.clock.advance(later_by)
        taps.append(await held.act(peers[1], prompts[1]))
        site.clock.advance(1)
    assert (await peers[winner].sees(re=taps[winner]))["type"] == "ok"
    assert (await peers[1 - winner].sees(re=taps[1 - winner]))["code"] == "stale_prompt"


async def test_what_came_just_before_a_socket_closed_is_served(site):
    ana, bob = await site.table()
    (prompt,) = await prompts_of([ana])
    with Held(site.core) as held:
        await held.act(ana, prompt)
        ana.socket.transport.get_extra_info("socket").shutdown(socket.SHUT_WR)
        await bob.sees("committed", seat=0)


async def test_a_socket_has_two_reads_held_at_most_and_loses_none_of_the_rest(site):
    ana, bob = await site.player(), await site.player("Bob")
    await past_the_first_pings([ana, bob])
    with Held(site.core) as held:
        sent = [await held.send(ana, "ping") for _ in range(2)]
        sent += [await ana.send("ping") for _ in range(200)]
        await held.send(bob, "ping")
        assert site.core.services.ticks.held == 3
    await ana.sees(re=sent[-1])
    assert [message["re"] for message in ana.inbox[4:]] == sent
