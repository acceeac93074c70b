"""Times a table of people, from the last commit to the reveal, first on a quiet server and then while `hard`
bots think at twenty other tables. Its p99 must stay within 20 ms. At `live` pace the bots pause as they do
for people; at `instant` pace they ask for more thought than there is, and fall back on `normal`.

Run it as `python -m benchmarks.thinking`.
"""

import argparse
import asyncio
import multiprocessing
import socket
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack, contextmanager, suppress
from random import Random

from prometheus_client.parser import text_string_to_metric_families

from benchmarks.flood import GoodTable, measure
from benchmarks.soaking import LOOPBACK, PATIENCE, conclude, own_server
from furtif.client import Action, Prompt, RestView, Room, connect

_POLL = 0.05


def keep_tables(address: str, tables: int, bots: int, pace: str, seconds: float) -> None:
    """In a process of its own, so that reading these tables does not delay the one that is timed."""
    asyncio.run(_keep_tables(address, tables, bots, pace, seconds))


async def _keep_tables(address: str, tables: int, bots: int, pace: str, seconds: float) -> None:
    async with AsyncExitStack() as stack:
        hosts = [await stack.enter_async_context(connect(address, "Host", bot=True)) for _ in range(tables)]
        rooms = [await host.create("rest", pace=pace, quick="draw") for host in hosts]
        for room in rooms * bots:
            await room.add_bot("hard")
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds), asyncio.TaskGroup() as group:
                for number, room in enumerate(rooms):
                    group.create_task(_play_for_ever(room, Random(number)))


async def _play_for_ever(room: Room, rng: Random) -> None:
    """House bots play only while somebody is there, so each table has a seat that answers at once."""

    async def choose(view: RestView, prompt: Prompt) -> Action:
        return rng.choice(prompt.legal)

    while True:
        await room.start()
        await room.play(choose)


def read_thoughts(port: int) -> tuple[int, int]:
    """How many decisions were thought out, and how many fell back."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://{LOOPBACK}:{port}/metrics", timeout=PATIENCE) as response:
        families = text_string_to_metric_families(response.read().decode())
    values = {sample.name: sample.value for family in families for sample in family.samples}
    return int(values["furtif_thoughts_total"]), int(values["furtif_thoughts_skipped_total"])


@contextmanager
def spare_port() -> Iterator[int]:
    with socket.socket() as held:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind((LOOPBACK, 0))
        yield held.getsockname()[1]


async def soak(pace: str, port: int, arguments: argparse.Namespace) -> list[str]:
    print(f"{arguments.tables} tables with {arguments.bots} hard bots each, at {pace} pace")
    loop, faults = asyncio.get_running_loop(), []
    async with own_server("--metrics", str(port)) as server:
        await server.start()
        async with connect(server.address, "Ana") as ana, connect(server.address, "Bob") as bob:
            room = await ana.create("rest", pace="instant", timer=0)
            table = GoodTable(room, await bob.join(room.code))
            await measure("quiet", server, table, arguments.quiet, arguments.rate)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                load = (server.address, arguments.tables, arguments.bots, pace, arguments.seconds)
                kept = loop.run_in_executor(pool, keep_tables, *load)
                while not (kept.done() or any(await asyncio.to_thread(read_thoughts, port))):
                    await asyncio.sleep(_POLL)
                p99 = await measure("thinking", server, table, arguments.seconds, arguments.rate)
                await kept
        thought, fell_back = await asyncio.to_thread(read_thoughts, port)
        faults += server.complaints()
    asked = thought + fell_back
    print(f"  {fell_back:,} of {asked:,} decisions fell back on normal ({fell_back / max(1, asked):.1%})")
    if not asked:
        faults.append("no bot was asked to think")
    if p99 > arguments.within:
        faults.append(f"p99 was {p99:.1f} ms")
    return [f"{pace}: {fault}" for fault in faults]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--bots", type=int, choices=range(1, 5), default=4, help="at each table")
    parser.add_argument("--pace", nargs="+", choices=["live", "instant"], default=["live", "instant"])
    parser.add_argument("--quiet", type=float, default=10, help="seconds before the bots sit down")
    parser.add_argument("--seconds", type=float, default=60, help="of thinking, at each pace")
    parser.add_argument("--rate", type=float, default=20, help="reveals a second")
    parser.add_argument("--within", type=float, default=20, help="milliseconds that the p99 may take")
    arguments = parser.parse_args()

    with spare_port() as port:
        conclude([fault for pace in arguments.pace for fault in asyncio.run(soak(pace, port, arguments))])


if __name__ == "__main__":
    main()
