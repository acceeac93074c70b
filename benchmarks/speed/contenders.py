"""The servers, each launched afresh for a run and driven by the engine of `furtif bench`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

import psutil

from benchmarks.speed.floor import RecordedAction, own_floor, recording, replaying
from benchmarks.speed.node_servers import own_node_server
from benchmarks.speed.node_tables import BoardgameTable, ColyseusTable
from benchmarks.speed.release import own_release
from furtif.bench import engine
from furtif.bench.figures import Figures, Load
from furtif.bench.load_table import Driver
from furtif.bench.progress import progress_bar
from furtif.bench.report import shown
from furtif.bench.rest_table import RestTable
from furtif.bench.servers import Target, own_furtif
from furtif.system.failure import Failure

FURTIF, RELEASE, FLOOR, BOARDGAME, COLYSEUS = "Furtif", "release", "floor", "boardgame.io", "Colyseus"
IN_PYTHON, ON_NODE = (FURTIF, FLOOR), (BOARDGAME, COLYSEUS)


class ComparedServers:
    def __init__(self, release: str) -> None:
        self._release = release
        self.recorded: list[RecordedAction] = []
        """Of Furtif's last run."""

    def run(
        self,
        name: str,
        loads: Sequence[Load],
        *,
        until: Callable[[list[Figures]], bool] = lambda _: False,
        on_one_core: bool = False,
    ) -> list[Figures]:
        """The loads follow each other at the same tables. One that has errors is the last."""
        driver, runs = self._driver(name), list[Figures]()

        async def offer_each(target: Target) -> None:
            async with engine.seated(target, driver, loads[0], bar) as offer:
                for load in loads:
                    runs.append(figures := await offer(load))
                    if figures.errors or until(runs):
                        return

        with (
            progress_bar(f"{name}: ") as bar,
            self.launched(name) as target,
            _cores_apart(target) if on_one_core else nullcontext(),
        ):
            engine.run(offer_each(target))
        for figures in runs:
            print(_line(name, figures), file=sys.stderr)
        return runs

    def _driver(self, name: str) -> Driver:
        if name == FURTIF:
            self.recorded = []
            return recording(self.recorded)
        if name == RELEASE:
            return RestTable.open
        if name == FLOOR:
            if not self.recorded:
                raise Failure("the floor sends what Furtif was measured to send, and that was nothing")
            return replaying(self.recorded)
        return BoardgameTable.open if name == BOARDGAME else ColyseusTable.open

    def launched(self, name: str) -> AbstractContextManager[Target]:
        if name in ON_NODE:
            return own_node_server("boardgame.js" if name == BOARDGAME else "colyseus.js")
        if name == RELEASE:
            return own_release(self._release)
        return own_furtif() if name == FURTIF else own_floor()


@contextmanager
def _cores_apart(server: Target) -> Iterator[None]:
    """All the server's threads share one core, and the load generator has the others."""
    generator = psutil.Process()
    cores = generator.cpu_affinity() or []
    for thread in (thread for process in server.processes for thread in process.threads()):
        psutil.Process(thread.id).cpu_affinity(cores[-1:])
    generator.cpu_affinity(cores[:-1] or cores)
    try:
        yield
    finally:
        generator.cpu_affinity(cores)


def troubles(figures: Figures) -> list[str]:
    """Why a run's figures are not to be taken at their word."""
    return [
        *(f"error {code}" for code in figures.errors),
        *(f"the server logged {line!a}" for line in figures.server_log[:1]),
        *([] if figures.kept_up else ["the rate was not kept up"]),
        *(["the generator was the limit"] if figures.generator.was_the_limit else []),
    ]


def _line(name: str, figures: Figures) -> str:
    load = figures.load
    parts = [
        f"{name:12} {load.connections:6,} connections, {load.rate:5,g} a second",
        shown(figures.cpu_us_an_action, "{:,.0f} µs an action"),
        shown(figures.reveal.p99_ms if figures.reveal else None, "p99 {:,.1f} ms"),
        f"generator at {figures.generator.cpu_share:.0%}",
    ]
    return "; ".join(parts + troubles(figures))
