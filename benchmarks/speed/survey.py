"""The parts of a run. Each measures, and gives its rows of the table of targets."""

import asyncio
import math
from collections.abc import Sequence
from pathlib import Path

from benchmarks import cluster_costs
from benchmarks.speed import launches, lone_bot, plot, verdicts
from benchmarks.speed.contenders import FURTIF, RELEASE, ComparedServers
from benchmarks.speed.plan import Plan
from benchmarks.speed.verdicts import Row
from furtif.bench import engine
from furtif.bench.figures import Figures
from furtif.bench.progress import progress_bar
from furtif.bench.rest_table import RestTable

PARTS = ("cpu", "scale", "spectators", "alone", "capacity", "cluster", "restart", "launch", "curve")
"""The methods of `Survey`, in the order of a run."""
_SEARCHES = 3


def _is_past_the_most(runs: list[Figures]) -> bool:
    """One step can fail for a pause of the machine."""
    return not runs[-1].kept_up or (len(runs) > 1 and not any(map(verdicts.is_held, runs[-2:])))


class Survey:
    def __init__(self, plan: Plan, servers: Sequence[str], picture: Path) -> None:
        self.rounds: dict[str, list[Figures]] = {}
        self.cluster_costs: cluster_costs.Costs | None = None
        self._plan, self._servers, self._picture = plan, servers, picture
        self._contenders = ComparedServers(plan.release)

    def cpu(self) -> list[Row]:
        for _ in range(self._plan.rounds):
            for name in (*self._servers, RELEASE):
                self.rounds.setdefault(name, []).extend(self._contenders.run(name, [self._plan.round]))
        return verdicts.of_rounds(self.rounds)

    def scale(self) -> list[Row]:
        usual = self.rounds.get(FURTIF) or self._contenders.run(
            FURTIF, [self._plan.round] * self._plan.rounds
        )
        return verdicts.of_scale(self._contenders.run(FURTIF, [self._plan.scaled] * self._plan.rounds), usual)

    def spectators(self) -> list[Row]:
        return [
            verdicts.of_spectators(self._contenders.run(FURTIF, [self._plan.watched] * self._plan.rounds))
        ]

    def alone(self) -> list[Row]:
        plan, names = self._plan, (FURTIF, RELEASE)
        rates: dict[str, list[float]] = {name: [] for name in names}
        quiet: dict[str, list[Figures]] = {name: [] for name in names}
        with self._contenders.launched(FURTIF) as ours, self._contenders.launched(RELEASE) as released:
            for name, target in [*zip(names, (ours, released), strict=True)] * plan.rounds:
                rates[name].append(engine.run(lone_bot.actions_a_second(target, plan.quiet.seconds)))
                with progress_bar(f"{name}: ") as bar:
                    quiet[name].append(engine.run(engine.measure(target, RestTable.open, plan.quiet, bar)))
        return verdicts.of_a_quiet_server(rates, quiet)

    def capacity(self) -> list[Row]:
        loads, most = self._plan.rising(self._plan.steps), {FURTIF: list[float](), RELEASE: list[float]()}
        for name in [*most] * min(self._plan.rounds, _SEARCHES):
            runs = self._contenders.run(name, loads, until=_is_past_the_most, on_one_core=True)
            most[name].append(max((run.load.rate for run in runs if verdicts.is_held(run)), default=math.nan))
        return [verdicts.of_capacity(most)]

    def cluster(self) -> list[Row]:
        plan = self._plan
        self.cluster_costs = asyncio.run(cluster_costs.measure(plan.clustered, plan.rounds))
        return verdicts.of_the_cluster(self.cluster_costs)

    def restart(self) -> list[Row]:
        plan = self._plan
        with progress_bar() as bar:
            restarts = engine.run(launches.restarts(plan.many_tables, plan.finished, plan.launches, bar))
        return [verdicts.of_restarts(plan, restarts)]

    def launch(self) -> list[Row]:
        times = range(self._plan.launches)
        return verdicts.of_launches(
            [launches.help_seconds() for _ in times], [engine.run(launches.healthy_seconds()) for _ in times]
        )

    def curve(self) -> list[Row]:
        curves = {
            name: plot.points_of(
                self._contenders.run(
                    name, self._plan.rising(self._plan.curve), until=lambda runs: not runs[-1].kept_up
                )
            )
            for name in self._servers
        }
        self._picture.write_text(plot.drawn(curves, self._plan.tables, verdicts.P99_MS), "utf-8")
        return []
