"""A client that knows only the protocol's fixed core plays 4 Royaumes as it does REST: at random."""

import asyncio

import pytest

from tests.conformance.table import INSTANT
from tests.conformance.test_pushes import follow
from tests.conformance.wire import JSON, MSGPACK


@pytest.mark.parametrize("subprotocol", [MSGPACK, JSON])
async def test_a_solo_game_a_game_for_two_and_a_game_of_rest_finish_side_by_side(connect, subprotocol):
    async def table(game, seats):
        host, *guests = clients = [await connect(subprotocol) for _ in range(seats)]
        room = (await host.ok("create", game=game, options=INSTANT))["room"]
        for guest in guests:
            await guest.ok("join", room=room)
        await host.ok("start", room=room)
        return [follow(client, room, seat) for seat, client in enumerate(clients)]

    players = [*await table("royaumes", 1), *await table("royaumes", 2), *await table("rest", 2)]
    solo, first, second, *duel = (end["result"]["winners"] for end in await asyncio.gather(*players))

    assert solo in ([], [0])
    assert first == second in ([], [0, 1])
    assert duel in ([[0], [0]], [[1], [1]])
