"""`Room.take_back`, and `Room.play` around it."""

import asyncio

import pytest

from furtif.client import Refused


async def first(view, prompt):
    return prompt.legal[0]


async def duel(site):
    host = await (await site.client("Ana")).create("rest", pace="instant")
    guest = await (await site.client("Bob")).join(host.code)
    await host.start()
    await guest.sync()
    return host, guest


async def test_a_move_is_taken_back_once_and_the_game_is_played_out(site):
    ana, bob = await duel(site)
    old = ana.prompt
    await ana.act(old.legal[-1])
    await ana.until(lambda: ana.state.can_take_back)
    await bob.until(lambda: bob.state.view.players[0].committed)
    await ana.take_back()
    assert (ana.prompt.legal, ana.state.can_take_back) == (old.legal, False)
    await bob.until(lambda: not bob.state.view.players[0].committed)
    with pytest.raises(Refused) as refused:
        await ana.take_back()
    assert refused.value.code == "cannot_take_back"

    await ana.act(old.legal[-1], old)
    assert ana.prompt.id != old.id
    mine, theirs = await asyncio.gather(ana.play(first), bob.play(first))
    assert mine == theirs
    assert (ana.check.verdict, bob.check.verdict) == ("fair", "fair")


async def test_a_running_play_answers_the_new_prompt(site):
    async def noting(view, prompt):
        asked.append(view.turn)
        return prompt.legal[0]

    asked, (ana, bob) = [], await duel(site)
    playing = asyncio.create_task(ana.play(noting))
    await ana.until(lambda: ana.state.can_take_back)
    await ana.take_back()
    await ana.until(lambda: len(asked) == 2 and ana.state.can_take_back)
    assert asked == [1, 1]
    assert await bob.play(first) == await playing
