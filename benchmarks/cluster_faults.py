"""Breaks each part of a real cluster in turn, under busy rooms of both games. No acknowledged action may be
lost, nothing stale may be shown, and every game must finish and verify.

Run it as `python -m benchmarks.cluster_faults`.
"""

import argparse
import asyncio
import re
import signal
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from itertools import cycle, islice
from random import Random

from benchmarks.soaking import PATIENCE, conclude
from benchmarks.witnesses import LINEUPS, WitnessedRoom, audit, report, seat
from furtif.client import connect
from furtif.client import connection as sdk_connection
from scripts.topology import Cluster, Program, local_cluster

Fault = Callable[[Cluster, Program], AbstractAsyncContextManager[None]]
"""It begins on entering. Where another node can take over, it is mended only on leaving."""


@asynccontextmanager
async def kill(cluster: Cluster, node: Program) -> AsyncIterator[None]:
    await node.stop(signal.Signals["SIGKILL"])
    yield
    await node.start()


@asynccontextmanager
async def freeze(cluster: Cluster, node: Program) -> AsyncIterator[None]:
    node.freeze()
    yield
    node.thaw()


@asynccontextmanager
async def restart(cluster: Cluster, node: Program) -> AsyncIterator[None]:
    stopping = asyncio.create_task(node.stop())
    yield
    if code := await stopping:
        raise RuntimeError(f"a node that was told to stop ended with {code}")
    await node.start()


@asynccontextmanager
async def broker(cluster: Cluster, node: Program) -> AsyncIterator[None]:
    await cluster.broker.stop(signal.Signals["SIGKILL"])
    await cluster.broker.start()
    yield


@asynccontextmanager
async def postgres(cluster: Cluster, node: Program) -> AsyncIterator[None]:
    """Its "immediate" stop is a crash, from which it must recover."""
    await cluster.postgres.stop(signal.Signals["SIGQUIT"])
    await cluster.postgres.start()
    yield


@asynccontextmanager
async def outage(cluster: Cluster, node: Program) -> AsyncIterator[None]:
    """PostgreSQL stays away until every node has given its place up."""
    await cluster.postgres.stop()
    while any([await each.listens() for each in cluster.nodes]):
        await asyncio.sleep(0.05)
    await cluster.postgres.start()
    yield


FAULTS: dict[str, Fault] = {
    "kill": kill,
    "freeze": freeze,
    "restart": restart,
    "broker": broker,
    "postgres": postgres,
    "outage": outage,
}


async def time_a_move_across(fault: Fault, cluster: Cluster, victim: Program, other: Program) -> float:
    """From the fault until a player on the other node has a move acknowledged, in a room of the victim's."""
    async with connect(victim.url, "Host") as host, connect(other.url, "Guest") as guest:
        hosted = await host.create(pace="instant", timer=0)
        room = await guest.join(hosted.code)
        await hosted.start()
        await room.until(lambda: room.prompt)
        prompt = room.prompt
        assert prompt
        began = time.monotonic()
        async with fault(cluster, victim):
            if fault is restart:  # or the move might get there first
                await room.until(lambda: not room.info.seats[0].online)
            await room.act(prompt.legal[0], prompt)
            took = time.monotonic() - began
        for node in cluster.nodes:
            await node.ready()
        return took


async def all_act_again(tables: list[WitnessedRoom]) -> None:
    for table in tables:
        table.acted.clear()
    await asyncio.gather(*(table.acted.wait() for table in tables))


async def soak(names: list[str], rounds: int, rooms: int, think: float, rng: Random) -> list[str]:
    enough, times = asyncio.Event(), defaultdict[str, list[float]](list)
    async with local_cluster(2, "--no-rate-limits") as cluster:
        address = cluster.proxy.url
        async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
            tables = [await seat(stack, address, each, rng) for each in islice(cycle(LINEUPS), rooms)]
            playing = [group.create_task(table.play(think, enough)) for table in tables]
            for name in names * rounds:
                async with asyncio.timeout(PATIENCE):
                    await all_act_again(tables)
                    times[name].append(
                        await time_a_move_across(FAULTS[name], cluster, *await _by_load(cluster))
                    )
                    await all_act_again(tables)
            enough.set()
            async with asyncio.timeout(PATIENCE):
                await asyncio.wait(playing)
        faults = [fault for table in tables for fault in audit(address, table)]
        logs = [node.log.read_text() for node in cluster.nodes]
    report(tables, Counter(names * rounds), "faults")
    for name, each in times.items():
        print(
            f"{name}: a move goes through after {statistics.median(each):.2f} s, at worst {max(each):.2f} s"
        )
    bugs = (bug for log in logs for bug in re.findall(r".*\n.*Traceback(?:.*\n){1,30}|.*never.*", log))
    return faults + [f"a node logged: {bug}" for bug in bugs]


async def _by_load(cluster: Cluster) -> list[Program]:
    """The node that holds the most rooms comes first. A room made on a node tells us its epoch."""
    loads = {}
    for node in cluster.nodes:
        async with connect(node.url, "Surveyor") as client:
            room = await client.create()
            query = "SELECT count(*) FROM leases WHERE epoch = (SELECT epoch FROM leases WHERE name = $1)"
            loads[node.port] = (await cluster.query(query, room.code))[0][0]
            await room.leave()
    return sorted(cluster.nodes, key=lambda node: -loads[node.port])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", nargs="+", choices=FAULTS, default=list(FAULTS))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--rooms", type=int, default=30)
    parser.add_argument("--think", type=float, default=0.2, help="mean seconds before each action")
    parser.add_argument("--seed", type=int, default=1, help="of the players' choices")
    given = parser.parse_args()
    sdk_connection.LONGEST_WAIT = 0.4  # as in `benchmarks.crashes`
    conclude(asyncio.run(soak(given.faults, given.rounds, given.rooms, given.think, Random(given.seed))))


if __name__ == "__main__":
    main()
