"""What each part of a cluster of three nodes spends on an action, and what a relay adds.

Run it as `python -m benchmarks.cluster_costs`. It is also the part `cluster` of `benchmarks.speed`.
"""

import argparse
import asyncio
import re
import time
import urllib.request
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import partial
from random import Random
from statistics import median

import psutil

from furtif.bench import engine
from furtif.bench.connections import Connector
from furtif.bench.figures import Figures, Load
from furtif.bench.load_table import Driver, LoadTable
from furtif.bench.progress import progress_bar
from furtif.bench.rest_table import RestTable
from furtif.bench.servers import Target, process_tree
from furtif.client import connect
from furtif.client.address import Address
from scripts.topology import Cluster, Program, local_cluster

DIRECT = "connected straight to their room's node"
REDIRECTED = "through Caddy, with `redirect`"
RELAYED = "through Caddy, without it"
_TIMED_A_ROUND = 100


@dataclass(frozen=True)
class Round:
    figures: Figures
    cpu_us: dict[str, float]
    """An action, by part."""
    relayed: float
    """The share of the actions, as the nodes' metrics count them."""
    stored_bytes: float


@dataclass(frozen=True)
class Costs:
    rounds: dict[str, list[Round]]
    """By the way in which the players connect."""
    near_ms: float
    far_ms: float

    def table(self) -> str:
        """As Markdown, with medians."""
        everything = [each for rounds in self.rounds.values() for each in rounds]
        parts = list(everything[0].cpu_us)
        rows = [["players", "relayed", *parts, "errors"], ["---"] * (len(parts) + 3)]
        for way, rounds in self.rounds.items():
            costs = [f"{median(each.cpu_us[part] for each in rounds):,.0f} µs" for part in parts]
            errors = ", ".join({code for each in rounds for code in each.figures.errors}) or "none"
            rows.append([way, f"{median(each.relayed for each in rounds):.0%}", *costs, errors])
        stored = sum(each.stored_bytes for each in everything) / len(everything)
        added = self.far_ms - self.near_ms
        return "\n".join(f"| {' | '.join(row)} |" for row in rows) + (
            f"\n\nAn action takes {stored:.0f} bytes in PostgreSQL. On an idle cluster, an `act` is answered "
            f"in {self.near_ms:.1f} ms at p50 on its room's holder, and a relay adds {added:.1f} ms."
        )


async def round_trips(cluster: Cluster, actions: int) -> list[list[float]]:
    """Milliseconds from an `act` to its `ok` at one table: on the room's own node, and on another.

    With no proxy to lead it elsewhere, a client that is redirected comes back to the node that it left.
    """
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
    seconds = 0.0
    for process in (one for each in programs if each.process for one in process_tree(each.process.pid)):
        with suppress(psutil.NoSuchProcess):  # one of PostgreSQL's, which now counts in its parent's time
            seconds += sum(process.cpu_times()[:4])
    return seconds


def relayed_actions(node: Program) -> float:
    address = re.findall(r"Metrics are at (\S+)", node.log.read_text("utf-8"))[-1]
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as page:
        return float(re.findall(r"^furtif_actions_relayed_total (.*)", page.read().decode(), re.M)[0])


def drivers(cluster: Cluster) -> dict[str, Driver]:
    async def direct(connector: Connector, number: int) -> LoadTable:
        node = cluster.nodes[number % len(cluster.nodes)]
        to_the_node = Connector(Address.parse(node.url), connector.counters)
        to_the_node.sockets = connector.sockets  # to be closed with the others
        return await RestTable.open(to_the_node, number)

    return {DIRECT: direct, REDIRECTED: RestTable.open, RELAYED: partial(RestTable.open, redirect=False)}


async def measure(load: Load, rounds: int) -> Costs:
    """In each round the three ways take turns, each at its own tables, so a busy minute costs all alike."""
    flags = "--no-rate-limits", "--metrics", "0"
    async with local_cluster(3, *flags) as cluster, AsyncExitStack() as stack:
        near, far = map(median, await round_trips(cluster, _TIMED_A_ROUND * rounds))
        parts = {
            "nodes": cluster.nodes,
            "PostgreSQL": [cluster.postgres],
            "Mosquitto": [cluster.broker],
            "Caddy": [cluster.proxy],
        }

        async def counted() -> list[float]:
            ((stored,),) = await cluster.query("SELECT pg_database_size(current_database())")
            return [sum(map(relayed_actions, cluster.nodes)), stored]

        bar, target = stack.enter_context(progress_bar()), Target(Address.parse(cluster.proxy.url))
        offers = {
            way: await stack.enter_async_context(engine.seated(target, driver, load, bar))
            for way, driver in drivers(cluster).items()
        }
        costs = Costs({way: [] for way in offers}, near, far)
        for way, offer in [*offers.items()] * rounds:
            before = [*await counted(), *map(cpu_seconds, parts.values())]
            figures = await offer(load)
            spent = list(map(cpu_seconds, parts.values()))
            after, actions = [*await counted(), *spent], load.rate * load.seconds
            relayed, stored, *cpu = ((new - old) / actions for old, new in zip(before, after, strict=True))
            cpu_us = {part: 1e6 * each for part, each in zip(parts, cpu, strict=True)}
            costs.rounds[way].append(Round(figures, cpu_us, relayed, stored))
        return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=90)
    parser.add_argument("--rate", type=float, default=450)
    parser.add_argument("--seconds", type=float, default=3, help="of a round")
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    load = Load(given.tables, given.rate, given.seconds, warm_up=0)
    print(asyncio.run(measure(load, given.rounds)).table())


if __name__ == "__main__":
    main()
