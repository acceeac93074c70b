"""The time from launch to healthy, with an empty store and with one full of finished games, which must
not take half as long again. The games are copies of one that is really played.

Run it as `python -m benchmarks.startup`.
"""

import argparse
import asyncio
import statistics

from benchmarks.soaking import Server, conclude, own_server, resident_mib
from benchmarks.speed.filling import fill
from furtif.client import connect

RATIO = 1.5


async def launch_time(server: Server) -> tuple[float, float]:
    """With the memory that it then has."""
    seconds, memory = await server.start(), resident_mib(server.process.pid)
    await server.kill()
    return seconds, memory


def broken_bounds(empty_seconds: float, full_seconds: float, ratio: float = RATIO) -> list[str]:
    return ["a full store slows the start"] if full_seconds > ratio * empty_seconds else []


async def soak(games: int, launches: int, ratio: float) -> list[str]:
    async with own_server() as empty, own_server() as full:
        last = (await fill(full.data, games)).finished[-1]
        # In turns, so that a busy moment costs both alike.
        turns = [(await launch_time(empty), await launch_time(full)) for _ in range(launches)]
        medians = []
        for count, server, runs in zip((0, games), (empty, full), zip(*turns, strict=True), strict=True):
            seconds, memory = map(statistics.median, zip(*runs, strict=True))
            size = sum(path.stat().st_size for path in server.data.iterdir()) / (1 << 20)
            print(
                f"{count:,} games ({size:,.0f} MiB): healthy in {seconds:.2f} s, with {memory:.0f} MiB of RSS"
            )
            medians.append(seconds)
        faults = broken_bounds(medians[0], medians[1], ratio)
        await full.start()
        async with connect(full.address, "Wim") as client:
            if not (await client.watch(last.room)).state.result:
                faults.append("a stored game is not there")
        return faults + empty.complaints() + full.complaints()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--launches", type=int, default=7, help="of each; the median counts")
    parser.add_argument("--ratio", type=float, default=RATIO, help="how much longer a full store may take")
    arguments = parser.parse_args()

    conclude(asyncio.run(soak(arguments.games, arguments.launches, arguments.ratio)))


if __name__ == "__main__":
    main()
