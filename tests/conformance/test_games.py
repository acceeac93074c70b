"""Whole games, with the referee checking every seat's state after every action."""

from random import Random

import pytest

from tests.conformance.styles import shyly
from tests.conformance.table import Table
from tests.conformance.wire import JSON, MSGPACK


@pytest.mark.parametrize("subprotocol", [MSGPACK, JSON, None])
@pytest.mark.parametrize("seats", [2, 3, 4, 5])
async def test_a_game_follows_the_rules(connect, seats, subprotocol):
    table = await Table.gather(connect, seats, subprotocol)
    await table.play(Random(seats))


@pytest.mark.parametrize("seats", [2, 3, 5])
@pytest.mark.parametrize(
    "options",
    [
        {"open": True},
        {"brawl": False},
        {"showdown": 0},
        {"showdown": 1},
        {"open": True, "brawl": False, "showdown": 2, "quick": "draw"},
    ],
    ids=str,
)
async def test_a_game_follows_its_options(connect, seats, options):
    table = await Table.gather(connect, seats, **options)
    await table.play(Random(seats))


@pytest.mark.parametrize(("seats", "options"), [(2, {}), (2, {"showdown": 0}), (4, {"showdown": 0})], ids=str)
async def test_a_game_of_players_who_keep_apart_follows_the_rules(connect, seats, options):
    table = await Table.gather(connect, seats, **options)
    await table.play(Random(seats), shyly)


async def test_prompt_ids_and_seq_do_not_recur_in_a_second_game(connect):
    table = await Table.gather(connect, 3)
    await table.play(Random(1))
    # The table's ledger lasts as long as the room, and objects to any id or seq that it has seen before.
    await table.play(Random(2))
