"""A client can play from pushed states alone, without ever sending `sync`."""

import asyncio
from random import Random

import pytest

from tests.conformance.styles import at_random
from tests.conformance.table import INSTANT
from tests.conformance.wire import JSON, MSGPACK


async def follow(client, room, seat):
    """Answer each pushed prompt once, and return the last state."""
    rng, answered = Random(seat), set()
    while True:
        state = await client.pushed_state()
        assert (state["room"], state["seat"]) == (room, seat)
        if state["result"]:
            return state
        if (prompt := state["prompt"]) and prompt["id"] not in answered:
            answered.add(prompt["id"])
            await client.ok("act", room=room, prompt=prompt["id"], action=at_random(rng, state))


@pytest.mark.parametrize("subprotocol", [MSGPACK, JSON])
async def test_pushed_states_are_enough_to_finish_a_game_with_house_bots(connect, subprotocol):
    host, guest, spectator = [await connect(subprotocol) for _ in range(3)]
    room = (await host.ok("create", game="rest", options=INSTANT))["room"]
    await guest.ok("join", room=room)
    await spectator.ok("watch", room=room)
    for seat, level in enumerate(["easy", "normal", "hard"], start=2):
        assert (await host.ok("add_bot", room=room, level=level))["seat"] == seat
    await host.ok("start", room=room)

    ends = await asyncio.gather(follow(host, room, 0), follow(guest, room, 1), follow(spectator, room, None))

    living = [seat for seat, player in enumerate(ends[0]["view"]["players"]) if player["wounds"] < 2]
    assert len(living) == 1, ends[0]
    for end in ends:
        assert (end["result"]["winners"], end["prompt"]) == (living, None), end
