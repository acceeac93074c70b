"""A whole simulation from one seed."""

import asyncio
import math
from collections import Counter
from random import Random
from typing import NamedTuple

from tests.simulation import ending
from tests.simulation.host import hosting
from tests.simulation.schedule import Schedule
from tests.simulation.world import World

MOVES = (30, 50, 80, 200)
BUSY_RATES = (math.inf, 30, 0)
"""A server that never ticks, one that does now and then, and one that always does."""


class Report(NamedTuple):
    trace: str
    """The hash of every move, and of every frame that anybody got."""
    tally: Counter


def simulate(seed, tell=None):
    """`tell` is given the trace, line by line."""
    try:
        return asyncio.run(_simulate(seed, tell), debug=False)
    except Exception as error:
        error.add_note(f"seed {seed}; to see it again: scripts/simulate --seed {seed} --schedules 1 --trace")
        raise


async def _simulate(seed, tell):
    async with hosting(seed, BUSY_RATES) as host:
        world = World(host, Random(seed), tell)
        await Schedule(world).play(world.rng.choice(MOVES))
        if world.rng.random() < (0.7 if ending.has_a_rated_game(world) else 0.3):
            await ending.desert_the_rated_games(world)
        elif ending.has_a_rated_game(world):
            await ending.fall_silent(world)
        await ending.finish_every_game(world)
        await ending.fetch_every_replay(world)
        await ending.leave_nothing(world)
        return Report(world.trace.hexdigest(), world.history.tally + host.tally)
