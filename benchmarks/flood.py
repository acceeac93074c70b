"""Times a well-behaved table, from the last commit to the reveal, first on a quiet server and then while
other clients flood, stall and send bad frames. Its p99 must stay within 3 times the quiet one, or under
20 ms, and the server's memory must stay flat. The limits are the default ones.

Run it as `python -m benchmarks.flood`.
"""

import argparse
import asyncio
import math
import multiprocessing
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from random import Random

from benchmarks.flooders import HABITS, misbehave
from benchmarks.soaking import LOOPBACK, PATIENCE, Server, conclude, cpu_seconds, own_server, resident_mib
from furtif.client import ConnectionChange, Room, Update, connect

FLOOR = 20
GROWTH = 0.05
_READINGS = 10


class GoodTable:
    def __init__(self, first: Room, last: Room) -> None:
        self._first, self._last, self._rng = first, last, Random(1)

    async def reveals(self, seconds: float, rate: float) -> list[float]:
        """The milliseconds that each took, in order of length."""
        began, took = time.monotonic(), list[float]()
        async with asyncio.timeout(seconds + PATIENCE):
            while not took or time.monotonic() < began + seconds:
                await self._play_up_to_the_last_commit()
                await asyncio.sleep(-(time.monotonic() - began) % (1 / rate))
                sent = time.perf_counter()
                await self._act(self._last)
                took.append(1000 * (time.perf_counter() - sent))
        return sorted(took)

    async def _play_up_to_the_last_commit(self) -> None:
        first, last = self._first, self._last
        while first.prompt or not (last.prompt and last.prompt.kind == "move"):
            if first.prompt or last.prompt:
                await self._act(first if first.prompt else last)
            else:
                await first.start()
                await last.sync()

    async def _act(self, room: Room) -> None:
        """Returns once both players have been shown what follows from it."""
        assert room.prompt
        seq = await room.act(self._rng.choice(room.prompt.legal))
        await self._first.until(lambda: self._first.state.seq >= seq)
        await self._last.until(lambda: self._last.state.seq >= seq)


def percentile(ordered: list[float], share: float) -> float:
    return ordered[math.ceil(share * len(ordered)) - 1]


async def read_memory(server: Server, seconds: float) -> list[float]:
    readings = [resident_mib(server.process.pid)]
    for _ in range(_READINGS):
        await asyncio.sleep(seconds / _READINGS)
        readings.append(resident_mib(server.process.pid))
    return readings


async def measure(title: str, server: Server, table: GoodTable, seconds: float, rate: float) -> float:
    """Returns the p99."""
    cpu = cpu_seconds(server.process.pid)
    took = await table.reveals(seconds, rate)
    p50, p99, load = percentile(took, 0.5), percentile(took, 0.99), cpu_seconds(server.process.pid) - cpu
    print(
        f"  {title:8} p50 {p50:.1f} ms, p99 {p99:.1f} ms, worst {took[-1]:.1f} ms over {len(took):,} reveals;"
        f" the server used {load / seconds:.0%} of a core"
    )
    return p99


def broken_bounds(
    quiet_p99: float, flooded_p99: float, memory: list[float], floor: float = FLOOR, growth: float = GROWTH
) -> Iterator[str]:
    if flooded_p99 > max(3 * quiet_p99, floor):
        yield f"p99 went from {quiet_p99:.1f} to {flooded_p99:.1f} ms"
    if (grown := memory[-1] / max(memory[: _READINGS // 2 + 1]) - 1) > growth:
        yield f"memory grew by {grown:.0%} in the flood's second half"


async def soak(where: str, arguments: argparse.Namespace) -> list[str]:
    habits = arguments.habits * arguments.each
    pests = [
        (LOOPBACK if where == "same" else f"127.0.0.{2 + n % 250}", each) for n, each in enumerate(habits)
    ]
    print(f"{len(pests)} flooders, at {'the same address' if where == 'same' else 'an address each'}")
    loop, faults = asyncio.get_running_loop(), []

    def mind_drops(update: Update) -> None:
        if isinstance(update, ConnectionChange) and update.status == "offline":
            faults.append(f"a well-behaved player was dropped: {update.reason}")

    async with own_server() as server:
        await server.start()
        async with connect(server.address, "Ana") as ana, connect(server.address, "Bob") as bob:
            ana.listen(mind_drops)
            bob.listen(mind_drops)
            room = await ana.create("rest", pace="instant", timer=0)
            table = GoodTable(room, await bob.join(room.code))
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                await loop.run_in_executor(pool, misbehave, server.port, [], 0)  # its imports take a while
                quiet = await measure("quiet", server, table, arguments.quiet, arguments.rate)
                visits, flooded, memory = await asyncio.gather(
                    loop.run_in_executor(pool, misbehave, server.port, pests, arguments.seconds),
                    measure("flooded", server, table, arguments.seconds, arguments.rate),
                    read_memory(server, arguments.seconds),
                )
        faults += server.complaints()
    print(f"  RSS in MiB, over {arguments.seconds:g} s: {' '.join(f'{each:.1f}' for each in memory)}")
    print(f"  connections: {', '.join(f'{name} {count:,}' for name, count in visits.items())}")
    faults += broken_bounds(quiet, flooded, memory, arguments.floor, arguments.growth)
    return [f"{where}: {fault}" for fault in faults]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quiet", type=float, default=30, help="seconds before the flood")
    parser.add_argument("--seconds", type=float, default=120, help="of flood")
    parser.add_argument("--rate", type=float, default=20, help="reveals a second")
    parser.add_argument("--where", nargs="+", choices=["same", "others"], default=["same", "others"])
    parser.add_argument("--habits", nargs="+", choices=list(HABITS), default=list(HABITS))
    parser.add_argument("--each", type=int, default=1, help="flooders of each habit")
    parser.add_argument("--floor", type=float, default=FLOOR, help="milliseconds that a p99 may always take")
    parser.add_argument("--growth", type=float, default=GROWTH, help="of memory, in the flood's second half")
    arguments = parser.parse_args()

    conclude([fault for where in arguments.where for fault in asyncio.run(soak(where, arguments))])


if __name__ == "__main__":
    main()
