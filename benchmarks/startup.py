"""The time from launch to healthy, with an empty store and with one full of finished games, which must
not take half as long again. The games are copies of one that is really played.

Run it as `python -m benchmarks.startup`.
"""

import argparse
import asyncio
import sqlite3
import statistics
from contextlib import closing
from itertools import islice, product
from pathlib import Path
from random import Random

from benchmarks.soaking import Server, conclude, own_server, resident_mib
from furtif.client import connect
from furtif.protocol.invitations import CODE_ALPHABET, CODE_LENGTH
from furtif.server.store.sqlite_file import DATABASE

_COPIED = {
    "rooms": {"code": "copy"},
    "journal": {"room": "copy"},
    "members": {"room": "copy", "player": "copy"},
    "players": {"id": "copy", "token_hash": "copy"},
    "replays": {"digest": "copy"},
}
"""By table, the columns that must differ in each copy."""


async def play_one(server: Server) -> str:
    """Returns the room's code."""
    await server.start()
    rng = Random(1)
    async with connect(server.address, "Ana") as client:
        room = await client.create("rest", pace="instant")
        await room.add_bot()
        await room.start()
        await room.play(lambda _, prompt: rng.choice(prompt.legal))
    await server.kill()
    return room.code


def multiply(path: Path, codes: list[str]) -> None:
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("CREATE TEMP TABLE copies (copy TEXT)")
        database.executemany("INSERT INTO copies VALUES (?)", zip(codes))
        for table, keys in _COPIED.items():
            columns = [keys.get(row[1], row[1]) for row in database.execute(f"PRAGMA table_info({table})")]
            database.execute(f"CREATE TEMP TABLE one_{table} AS SELECT * FROM {table}")
            database.execute(
                f"INSERT INTO {table} SELECT {', '.join(columns)} FROM copies CROSS JOIN one_{table}"
            )
        database.commit()


async def launch_time(server: Server) -> tuple[float, float]:
    """With the memory that it then has."""
    seconds, memory = await server.start(), resident_mib(server.process.pid)
    await server.kill()
    return seconds, memory


async def soak(games: int, launches: int, ratio: float) -> list[str]:
    async with own_server() as empty, own_server() as full:
        played = await play_one(full)
        every_code = map("".join, product(sorted(CODE_ALPHABET), repeat=CODE_LENGTH))
        codes = list(islice((code for code in every_code if code != played), games - 1))
        multiply(full.data / DATABASE, codes)
        # In turns, so that a busy moment costs both alike.
        turns = [(await launch_time(empty), await launch_time(full)) for _ in range(launches)]
        medians = []
        for count, server, runs in zip((0, games), (empty, full), zip(*turns, strict=True), strict=True):
            seconds, memory = map(statistics.median, zip(*runs, strict=True))
            size = (server.data / DATABASE).stat().st_size / (1 << 20)
            print(
                f"{count:,} games ({size:,.0f} MiB): healthy in {seconds:.2f} s, with {memory:.0f} MiB of RSS"
            )
            medians.append(seconds)
        faults = ["a full store slows the start"] if medians[1] > ratio * medians[0] else []
        await full.start()
        async with connect(full.address, "Wim") as client:
            if not (await client.watch([played, *codes][-1])).state.result:
                faults.append("a stored game is not there")
        return faults + empty.complaints() + full.complaints()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--launches", type=int, default=7, help="of each; the median counts")
    parser.add_argument("--ratio", type=float, default=1.5, help="how much longer a full store may take")
    arguments = parser.parse_args()

    conclude(asyncio.run(soak(arguments.games, arguments.launches, arguments.ratio)))


if __name__ == "__main__":
    main()
