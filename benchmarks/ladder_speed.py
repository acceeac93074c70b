"""What `ladder` costs as players multiply, and what reads cost a commit: `python -m benchmarks.ladder_speed`.

The asker is the last of the ladder, whose rank is the dearest. A request is timed from its handler to its
encoded reply, without the socket.
"""

import asyncio
import json
import sqlite3
import statistics
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, closing
from pathlib import Path
from random import Random

from websockets import CloseCode

from furtif.protocol.codec import CODECS
from furtif.protocol.requests import Ladder
from furtif.server.app import Core, Settings
from furtif.server.cluster.import_sqlite import move
from furtif.server.limits import NO_RATE_LIMITS
from furtif.server.runtime.ownership import SoleOwner
from furtif.server.store.interface import Probe, Rated
from furtif.server.store.postgres.database import opened
from furtif.server.store.postgres.store import PostgresStore
from furtif.server.store.queries import Store
from furtif.server.store.sqlite.store import SqliteStore
from furtif.server.transport.addresses import AddressUsage
from furtif.server.transport.connection import Connection
from scripts.topology import Topology

_TIMES = 300


class _Sink:
    frame = b""

    def put(self, frame: bytes) -> None:
        self.frame = frame

    def drop(self, reason: str, code: CloseCode = CloseCode.POLICY_VIOLATION) -> None:
        raise AssertionError(reason)


async def fill(folder: Path, players: int) -> str:
    """A third are programs, and one in a hundred is banned. Returns the id of the lowest rated."""
    await (await SqliteStore.open(folder)).aclose()
    rng = Random(players)
    ids = [rng.randbytes(8).hex() for _ in range(players)]
    ratings = [200, *(max(201, round(rng.gauss(1500, 300))) for _ in ids[1:])]
    with closing(sqlite3.connect(folder / "furtif.db")) as database, database:
        named = ((id, f"Player {number}", number % 3 == 1) for number, id in enumerate(ids))
        database.executemany("INSERT INTO players (id, name, program) VALUES (?, ?, ?)", named)
        database.executemany("INSERT INTO bans VALUES (?, '')", ([id] for id in ids[1::100]))
        database.executemany(
            "INSERT INTO ratings VALUES (?, 25, 4, ?, 0, 50, 25)", zip(ids, ratings, strict=True)
        )
    return ids[0]


async def timed(work: Callable[[], Awaitable[object]]) -> str:
    seconds = []
    for _ in range(_TIMES):
        began = time.perf_counter()
        await work()
        seconds.append(time.perf_counter() - began)
    centiles = statistics.quantiles(seconds, n=100)
    return f"{1000 * centiles[49]:.2f} ms (p99 {1000 * centiles[98]:.1f})"


@asynccontextmanager
async def meanwhile(read: Callable[[], Awaitable[object]]) -> AsyncIterator[None]:
    async def keep_reading() -> None:
        while reading:
            await read()

    reading, task = True, asyncio.create_task(keep_reading())
    yield
    reading = False
    await task


async def measure(title: str, store: Store, last: str, players: int) -> None:
    core, sink = Core(store, Settings(limits=NO_RATE_LIMITS), SoleOwner(store)), _Sink()
    usage = AddressUsage(NO_RATE_LIMITS.address, core.services.clock)
    asker = Connection(CODECS["json"], sink, usage, player=last)

    async def ladder() -> None:
        await core.ladder.serve(asker, Ladder(id=1, type="ladder"))

    print(f"{title}, {players:,} players\n  ladder: {await timed(ladder)}")
    assert json.loads(sink.frame)["ladder"][-1]["rank"] == players - len(range(1, players, 100))
    print(f"  a commit: {await timed(lambda: store.write([Probe()]))}")
    async with meanwhile(ladder):
        print(f"  a commit, beside ladders with no pause: {await timed(lambda: store.write([Probe()]))}")
    async with meanwhile(lambda: store.players("nobody", 1)):
        print(f"  a commit, beside scans of all players: {await timed(lambda: store.write([Probe()]))}")
    print(f"  a rated game's commit: {await timed(lambda: store.write([Rated([(last, 0), ('easy', 1)])]))}")


async def main() -> None:
    for players in (10_000, 100_000):
        async with AsyncExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            last, url = await fill(folder, players), (await Topology(stack).postgres()).url
            await move(folder, url)
            async with aclosing(await SqliteStore.open(folder)) as store:
                await measure("SQLite", store, last, players)
            async with opened(url) as database:
                await database.fetch("VACUUM ANALYZE")  # as PostgreSQL does by itself within a minute
                await measure("PostgreSQL", PostgresStore(database, 0), last, players)


if __name__ == "__main__":
    asyncio.run(main())
