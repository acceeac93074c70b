"""What a relayed action adds, and what each part of a cluster spends on an action.

Run it as `python -m benchmarks.cluster_costs`.
"""

import argparse
import asyncio
import statistics
import time
from collections.abc import Sequence
from random import Random

import psutil

from furtif.bench import engine
from furtif.bench.figures import Load
from furtif.bench.progress import progress_bar
from furtif.bench.rest_table import RestTable
from furtif.bench.servers import Target, process_tree
from furtif.client import connect
from furtif.client.address import Address
from scripts.topology import Cluster, Program, local_cluster


async def round_trips(cluster: Cluster, actions: int) -> list[list[float]]:
    """Milliseconds from an `act` to its `ok` at one table: on the room's own node, and on the other."""
    taken: list[list[float]] = [[], []]
    rng = Random(1)
    async with connect(cluster.nodes[0].url, "Near") as near, connect(cluster.nodes[1].url, "Far") as far:
        while min(map(len, taken)) < actions:
            rooms = [await near.create(pace="instant", timer=0)]
            rooms.append(await far.join(rooms[0].code))
            await rooms[0].start()
            while not rooms[0].state.result:
                for room, times in zip(rooms, taken, strict=True):
                    await room.sync()
                    if prompt := room.prompt:
                        began = time.perf_counter()
                        await room.act(rng.choice(prompt.legal), prompt)
                        times.append(1000 * (time.perf_counter() - began))
    return taken


def cpu_seconds(programs: Sequence[Program]) -> float:
    processes: list[psutil.Process] = [
        one for each in programs if each.process for one in process_tree(each.process.pid)
    ]
    return sum(sum(one.cpu_times()[:4]) for one in processes)


async def spend(cluster: Cluster, title: str, entrance: Program, load: Load) -> None:
    parts = {
        "nodes": cluster.nodes,
        "PostgreSQL": [cluster.postgres],
        "Mosquitto": [cluster.broker],
        "Caddy": [cluster.proxy],
    }
    stored = "SELECT pg_database_size(current_database())"
    with progress_bar() as bar:
        async with engine.seated(Target(Address.parse(entrance.url), ()), RestTable.open, load, bar) as offer:
            before, ((size,),) = [cpu_seconds(each) for each in parts.values()], await cluster.query(stored)
            figures = await offer(load)
            spent = [
                cpu_seconds(each) - earlier for each, earlier in zip(parts.values(), before, strict=True)
            ]
    ((grown,),) = await cluster.query(stored)
    costs = ", ".join(
        f"{name} {1e6 * each / figures.actions:.0f}" for name, each in zip(parts, spent, strict=True)
    )
    print(f"{title}, {figures.achieved_rate:.0f} actions a second: CPU an action in µs: {costs}")
    print(
        f"  {(grown - size) / figures.actions:.0f} bytes stored an action; errors: {figures.errors or 'none'}"
    )
    if waits := figures.any_action:
        print(f"  from an action to all seats: p50 {waits.p50_ms:.1f} ms, p99 {waits.p99_ms:.1f} ms")


async def measure(actions: int, load: Load) -> None:
    async with local_cluster(2, "--no-rate-limits") as cluster:
        near, far = map(statistics.median, await round_trips(cluster, actions))
        print(
            f"act to ok, p50: {near:.2f} ms on the room's node, {far:.2f} ms relayed, "
            f"which adds {far - near:.2f} ms"
        )
        await spend(cluster, "all on one node", cluster.nodes[0], load)
        await spend(cluster, "over both, through Caddy", cluster.proxy, load)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=1000, help="timed one by one, on each side")
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--rate", type=float, default=500)
    parser.add_argument("--seconds", type=float, default=15)
    given = parser.parse_args()
    asyncio.run(measure(given.actions, Load(given.tables, given.rate, given.seconds, warm_up=0)))


if __name__ == "__main__":
    main()
