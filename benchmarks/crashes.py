"""Kills a real server under busy rooms of both games: no acknowledged action may be lost, nothing that
was shown may be undone, and every game must finish and verify.

Run it as `python -m benchmarks.crashes`.
"""

import argparse
import asyncio
import time
from collections import Counter
from contextlib import AsyncExitStack
from itertools import cycle, islice
from random import Random

from benchmarks.soaking import PATIENCE, Server, conclude, own_server
from benchmarks.witnesses import LINEUPS, WitnessedRoom, audit, report, seat
from furtif.client import connection as sdk_connection


async def keep_killing(server: Server, tables: list[WitnessedRoom], kills: int, rng: Random) -> Counter[str]:
    """Each of `kills` comes once every room has acted again. Others come on top, before they are back."""
    moments: Counter[str] = Counter()
    start_up = 0.5
    for _ in range(kills):
        for table in tables:
            table.acted.clear()
        async with asyncio.timeout(PATIENCE):
            await asyncio.gather(*(table.acted.wait() for table in tables))
        await asyncio.sleep(rng.uniform(0, 0.3))
        await server.kill()
        moments["with every room busy"] += 1
        luck, share = rng.random(), rng.random()
        if luck < 0.2:
            await server.launch()
            await asyncio.sleep(start_up * (0.5 + share / 2))  # the first half is only imports
            await server.kill()
            moments["during start-up"] += 1
        elif luck < 0.4:
            await server.start()
            await asyncio.sleep(0.5 * share)
            await server.kill()
            moments["while rooms were loading"] += 1
        start_up = await server.start()
    return moments


async def soak(rooms: int, kills: int, think: float, rng: Random) -> list[str]:
    began, enough = time.monotonic(), asyncio.Event()
    async with own_server("--no-rate-limits") as server:
        await server.start()
        async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
            tables = [await seat(stack, server.address, each, rng) for each in islice(cycle(LINEUPS), rooms)]
            playing = [group.create_task(table.play(think, enough)) for table in tables]
            moments = await keep_killing(server, tables, kills, rng)
            enough.set()
            async with asyncio.timeout(PATIENCE):
                await asyncio.wait(playing)
        faults = [fault for table in tables for fault in audit(server.address, table)]
        print(f"{rooms} rooms, {time.monotonic() - began:.0f} s")
        report(tables, moments)
        return faults + server.complaints()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--rooms", type=int, default=50)
    parser.add_argument("--think", type=float, default=0.05, help="mean seconds before each action")
    parser.add_argument("--seed", type=int, default=1, help="of the kills' instants and the players' choices")
    arguments = parser.parse_args()

    # A server that dies every second drives the SDK to its longest wait, which only makes the run longer.
    sdk_connection.LONGEST_WAIT = 0.4
    conclude(asyncio.run(soak(arguments.rooms, arguments.kills, arguments.think, Random(arguments.seed))))


if __name__ == "__main__":
    main()
