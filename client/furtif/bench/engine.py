"""Sets the tables, offers actions at a fixed rate whatever the server does, and takes the readings."""

import asyncio
import gc
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from copy import copy
from itertools import cycle, islice
from random import Random
from time import perf_counter
from typing import Any, TypeVar

from furtif.bench.connections import Connector, LoadConnection
from furtif.bench.counters import Counters
from furtif.bench.figures import Figures, Load, Reading, figures_of
from furtif.bench.load_table import Driver, LoadTable
from furtif.bench.progress import Bar
from furtif.bench.servers import Target
from furtif.system.failure import Failure
from furtif.system.network import fastest_loop

T = TypeVar("T")

HEAD_START = range(20, 82)
"""How many actions a table plays before it is timed. A random game has 62 on average, and so wide a range
leaves the tables at every stage of one: even a short run has its share of fights, endings and deals."""
_AT_ONCE = 48
_SETUP_SECONDS = 60
_CATCH_UP_SECONDS = 5
_CHECK_SECONDS = 0.25
_READ_SECONDS = 0.005
_TIMER_RESOLUTION = 0.001


def run(work: Coroutine[Any, Any, T]) -> T:
    with asyncio.Runner(loop_factory=fastest_loop()) as runner:
        return runner.run(work)


async def measure(target: Target, driver: Driver, load: Load, bar: Bar) -> Figures:
    async with seated(target, driver, load, bar) as offer:
        return await offer(load)


@asynccontextmanager
async def seated(
    target: Target, driver: Driver, size: Load, bar: Bar
) -> AsyncIterator[Callable[[Load], Awaitable[Figures]]]:
    """Gives a function that measures a load of this size, and may be called again until one has errors."""
    counters, empty = Counters(), target.usage()

    async def set_table(number: int) -> LoadTable:
        table = await driver(connector, number)
        await table.play(Random(number).choice(HEAD_START))
        return table

    async def offer(load: Load) -> Figures:
        counters.forget_times()
        first, last = await _play(target, tables, counters, load, bar)
        await _catch_up(tables)
        return figures_of(load, counters, empty, first, last, target.logged())

    with closing(Connector(target.address, counters)) as connector, _no_collections():
        tables = await _in_parallel(set_table, size.tables, "Setting tables", counters, bar)
        spectators = await _in_parallel(
            lambda _: tables[0].add_spectator(connector), size.spectators, "Seating spectators", counters, bar
        )
        reading = asyncio.create_task(_read_in_turn(spectators))
        try:
            yield offer
        finally:
            reading.cancel()


async def _in_parallel(
    job: Callable[[int], Awaitable[T]], count: int, title: str, counters: Counters, bar: Bar
) -> list[T]:
    numbers, done = iter(range(count)), list[T]()

    async def work() -> None:
        for number in numbers:
            async with asyncio.timeout(_SETUP_SECONDS):
                done.append(await job(number))

    workers = [asyncio.create_task(work()) for _ in range(_AT_ONCE)]
    everybody = asyncio.gather(*workers)
    try:
        while not everybody.done():
            await asyncio.wait([everybody], timeout=_CHECK_SECONDS)
            if counters.errors and not everybody.done():
                raise Failure(f"{title.lower()}: {counters.first_error()}")
            bar.show(title, len(done) / (count or 1))
        await everybody
    except TimeoutError:
        raise Failure(f"{title.lower()}: the server has not answered in {_SETUP_SECONDS} s") from None
    finally:
        for worker in workers:
            worker.cancel()
        await asyncio.gather(everybody, *workers, return_exceptions=True)
    return done


async def _play(
    target: Target, tables: Sequence[LoadTable], counters: Counters, load: Load, bar: Bar
) -> tuple[Reading, Reading]:
    """The warm-up runs straight into the measured part. Returns the readings at that part's two ends."""
    turns, began, offered = cycle(tables), perf_counter(), 0

    async def offer_until(end: float, title: str, seconds: float) -> Reading:
        nonlocal offered
        while True:
            now = perf_counter()
            while (due := began + offered / load.rate) <= now and due < end:
                if due >= counters.measured_from:
                    counters.late_seconds.append(perf_counter() - due)
                next(turns).offer(due)
                offered += 1
            if now >= end:
                return _reading(target, counters)
            bar.show(title, 1 - (end - now) / seconds)
            # A shorter sleep would be rounded to none, and the loop would spin.
            await asyncio.sleep(max(min(due, end) - perf_counter(), _TIMER_RESOLUTION))

    counters.measured_from = began + load.warm_up
    first = await offer_until(counters.measured_from, "Warming up", load.warm_up)
    return first, await offer_until(counters.measured_from + load.seconds, "Measuring", load.seconds)


def _reading(target: Target, counters: Counters) -> Reading:
    traffic = copy(counters.to_players), copy(counters.to_spectators)
    return Reading(
        perf_counter(), time.process_time(), target.usage(), counters.actions, counters.games, *traffic
    )


async def _catch_up(tables: Sequence[LoadTable]) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_CATCH_UP_SECONDS):
            for table in tables:
                await table.caught_up()
    for table in tables:
        table.give_up()


async def _read_in_turn(spectators: Sequence[LoadConnection]) -> None:
    """Each is read about once a second. Read at once, a thousand would hold up the players' frames here."""
    turns, at_once = cycle(spectators), 1 + int(len(spectators) * _READ_SECONDS)
    for socket in spectators:
        socket.read_once()
    while spectators:
        await asyncio.sleep(_READ_SECONDS)
        for socket in islice(turns, at_once):
            socket.read_once()


@contextmanager
def _no_collections() -> Iterator[None]:
    """A collection over 10,000 sockets would pass for the server's latency. Play makes no cycles."""
    gc.collect()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
