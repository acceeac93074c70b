"""The SDK when people leave, look away, are removed or come back."""

import asyncio

import pytest

from furtif.client import Left, Refused
from tests.support.rated import first_moves, rated_table
from tests.support.relay import relay_to


def first(view, prompt):
    return prompt.legal[0]


async def test_looking_away_lasts_through_a_reconnection_and_entering_a_room_adds_it(site):
    async with relay_to(site) as relay:
        ana, bob = await site.client("Ana", relay.address, looking=[]), await site.client("Bob")
        old = await bob.join((await ana.create()).code)
        await ana.look([])
        new = await bob.join((await ana.create()).code)
        relay.cut()
        await ana.ladder()
        await asyncio.gather(old.sync(), new.sync())
        assert [each.info.seats[0].online for each in (old, new)] == [False, True]
        await ana.look(None)
        await old.until(lambda: old.info.seats[0].online)


async def test_the_story_is_what_was_pushed_over_all_its_pages(site, monkeypatch):
    monkeypatch.setattr("furtif.server.room.story.STEPS_A_PAGE", 3)
    ana, pushed = await site.client(), []
    ana.listen(lambda update: pushed.extend(getattr(update, "events", [])))
    room = await ana.create(pace="instant")
    await room.add_bot("easy")
    await room.start()
    await room.play(first)
    story = await room.story()
    assert len(story) > 3
    assert [event for step in story for event in step.events] == pushed
    assert await room.story(after=story[1].seq) == story[2:]


async def test_a_latecomer_queues_and_is_seated_after_the_game(site):
    ana, bob = await rated_table(site)
    late = await (await site.client("Cleo")).join(ana.code, queue=True)
    assert late.seat is None
    await asyncio.gather(ana.play(first), bob.play(first))
    site.clock.advance(6)
    await late.until(lambda: late.seat == 2)


async def test_a_barred_spectator_and_a_removed_player_find_their_exits(site):
    room = await (await site.client()).create()
    bob, wim = await site.client("Bob"), await site.client("Wim")
    await bob.join(room.code)
    await wim.watch(room.code)
    await room.remove(1)
    await room.remove(player=wim.player, ban=True)
    for client, why in ((bob, "removed"), (wim, "banned")):
        again = await site.client(None, token=client.token)
        assert [(each.room, each.why) for each in again.exits] == [(room.code, why)]
        with pytest.raises(Refused, match=why):
            await again.join(room.code, unasked=True)
    assert (await bob.join(room.code)).seat == 1


@pytest.mark.parametrize("delete", [False, True])
async def test_an_adventure_is_kept_unless_it_is_deleted(site, delete):
    ana = await site.client()
    room = await ana.create("royaumes")
    await room.start()
    await room.leave(delete=delete)
    assert list((await site.client(None, token=ana.token)).rooms) == ([] if delete else [room.code])


async def test_a_moved_quick_match_is_the_same_room_and_play_goes_on(site):
    ana, updates = await site.client("Ana"), []
    ana.listen(updates.append)
    room = await ana.quick_match()
    playing = asyncio.create_task(room.play(first))
    await ana.look([])
    other = await (await site.client("Bob")).quick_match()
    assert other.code != room.code
    await ana.look([room.code])
    assert await other.play(first) == await playing
    assert (ana.rooms, room.check.verdict) == ({other.code: room}, "fair")
    assert not any(isinstance(update, Left) for update in updates)


@pytest.mark.parametrize("moved", [False, True])
async def test_play_returns_to_both_players_when_one_leaves_a_rated_duel(site, moved):
    ana, bob = await rated_table(site)
    if moved:
        await first_moves(ana, bob)
    thinking, left = asyncio.Event(), asyncio.Event()

    async def slowly(view, prompt):
        thinking.set()
        await left.wait()
        return prompt.legal[0]

    playing = asyncio.gather(ana.play(slowly), bob.play(slowly))
    await thinking.wait()
    await bob.leave()
    left.set()
    expected = ([0], [1], None) if moved else ([], [], "unplayed")
    assert [(each.winners, each.forfeits, each.called_off) for each in await playing] == [expected] * 2
    assert ana.is_rated == moved


async def test_play_returns_at_the_end_to_a_seat_that_forfeited_while_it_thought(site):
    sleeper = await site.client("Cleo")
    ana, bob, cleo = await rated_table(site, sleeper)
    await first_moves(ana, bob, cleo)
    others = asyncio.gather(ana.play(first), bob.play(first))

    async def sleeping(view, prompt):
        await sleeper.look([])
        await cleo.sync()
        assert 44 < cleo.forfeits_in(2) <= 45
        site.clock.advance(45)
        return prompt.legal[0]

    assert (await cleo.play(sleeping)).forfeits == [2]
    await others
