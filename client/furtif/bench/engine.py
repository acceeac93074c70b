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

from furtif.bench.connections import Dialer, Socket
from furtif.bench.counters import Tally
from furtif.bench.figures import Figures, Load, Reading, figures_of
from furtif.bench.load_table import Driver, Table
from furtif.bench.progress import Bar
from furtif.bench.servers import Target
from furtif.system.failure import Failure

T = TypeVar("T")

HEAD_START = range(20, 82)
"""How many actions a table plays before it is timed. A random game has 62 on average, and so wide a range
leaves the tables at every stage of one: even a short run has its share of fights, endings and deals."""
_AT_ONCE = 48
_SETUP_SECONDS = 60
_CATCH_UP_SECONDS = 5
_CHECK_SECONDS = 0.25
_GLANCE_SECONDS = 0.005
_TIMER_RESOLUTION = 0.001


def run(work: Coroutine[Any, Any, T]) -> T:
    with asyncio.Runner(loop_factory=_fastest_loop()) as runner:
        return runner.run(work)


async def measure(target: Target, driver: Driver, load: Load, bar: Bar) -> Figures:
    async with seated(target, driver, load, bar) as offer:
        return await offer(load)


@asynccontextmanager
async def seated(
    target: Target, driver: Driver, size: Load, bar: Bar
) -> AsyncIterator[Callable[[Load], Awaitable[Figures]]]:
    """Gives a function that measures a load of this size, and may be called again until one has errors."""
    tally, empty = Tally(), target.usage()

    async def offer(load: Load) -> Figures:
        tally.forget_times()
        first, last = await _play(target, tables, tally, load, bar)
        await _catch_up(tables)
        return figures_of(load, tally, empty, first, last, target.logged())

    with closing(Dialer(target.address, tally)) as dialer, _no_collections():
        tables = await set_tables(dialer, driver, size.tables, bar)
        spectators = await _in_parallel(
            lambda _: tables[0].add_spectator(dialer), size.spectators, "Seating spectators", tally, bar
        )
        glancing = asyncio.create_task(_glance_in_turn(spectators))
        try:
            yield offer
        finally:
            glancing.cancel()


async def set_tables(dialer: Dialer, driver: Driver, count: int, bar: Bar) -> list[Table]:
    async def set_one(number: int) -> Table:
        table = await driver(dialer, number)
        await table.play(Random(number).choice(HEAD_START))
        return table

    return await _in_parallel(set_one, count, "Setting tables", dialer.tally, bar)


async def _in_parallel(
    job: Callable[[int], Awaitable[T]], count: int, title: str, tally: Tally, bar: Bar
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
            if tally.errors and not everybody.done():
                raise Failure(f"{title.lower()}: {tally.complaint()}")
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
    target: Target, tables: Sequence[Table], tally: Tally, load: Load, bar: Bar
) -> tuple[Reading, Reading]:
    """The warm-up runs straight into the measured part. Returns the readings at that part's two ends."""
    turns, began, offered = cycle(tables), perf_counter(), 0

    async def offer_until(end: float, title: str, seconds: float) -> Reading:
        nonlocal offered
        while True:
            now = perf_counter()
            while (due := began + offered / load.rate) <= now and due < end:
                if due >= tally.measured_from:
                    tally.late_seconds.append(perf_counter() - due)
                next(turns).offer(due)
                offered += 1
            if now >= end:
                return _reading(target, tally)
            bar.show(title, 1 - (end - now) / seconds)
            # A shorter sleep would be rounded to none, and the loop would spin.
            await asyncio.sleep(max(min(due, end) - perf_counter(), _TIMER_RESOLUTION))

    tally.measured_from = began + load.warm_up
    first = await offer_until(tally.measured_from, "Warming up", load.warm_up)
    return first, await offer_until(tally.measured_from + load.seconds, "Measuring", load.seconds)


def _reading(target: Target, tally: Tally) -> Reading:
    traffic = copy(tally.to_players), copy(tally.to_spectators)
    return Reading(perf_counter(), time.process_time(), target.usage(), tally.actions, tally.games, *traffic)


async def _catch_up(tables: Sequence[Table]) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_CATCH_UP_SECONDS):
            for table in tables:
                await table.caught_up()
    for table in tables:
        table.give_up()


async def _glance_in_turn(spectators: Sequence[Socket]) -> None:
    """Each is read about once a second. Read at once, a thousand would hold up the players' frames here."""
    turns, at_once = cycle(spectators), 1 + int(len(spectators) * _GLANCE_SECONDS)
    for socket in spectators:
        socket.glance()
    while spectators:
        await asyncio.sleep(_GLANCE_SECONDS)
        for socket in islice(turns, at_once):
            socket.glance()


@contextmanager
def _no_collections() -> Iterator[None]:
    """A collection over 10,000 sockets would pass for the server's latency. Play makes no cycles."""
    gc.collect()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _fastest_loop() -> Callable[[], asyncio.AbstractEventLoop]:
    with suppress(ImportError):
        import uvloop

        return uvloop.new_event_loop
    return asyncio.new_event_loop
