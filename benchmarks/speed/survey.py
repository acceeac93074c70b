"""The parts of a run. Each measures, and gives its rows of the table of targets."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.speed import launches, plot, verdicts
from benchmarks.speed.contenders import FURTIF, ComparedServers
from benchmarks.speed.plan import Plan
from benchmarks.speed.verdicts import Row
from furtif.bench import engine
from furtif.bench.figures import Figures
from furtif.bench.progress import progress_bar

PARTS = ("cpu", "scale", "spectators", "restart", "launch", "curve")
"""The methods of `Survey`, in the order of a run."""


class Survey:
    def __init__(self, plan: Plan, servers: Sequence[str], picture: Path) -> None:
        self.rounds: dict[str, list[Figures]] = {}
        self._plan, self._servers, self._picture = plan, servers, picture
        self._contenders = ComparedServers()

    def cpu(self) -> list[Row]:
        for _ in range(self._plan.rounds):
            for name in self._servers:
                self.rounds.setdefault(name, []).extend(self._contenders.run(name, [self._plan.round]))
        return verdicts.of_rounds(self.rounds)

    def scale(self) -> list[Row]:
        usual = self.rounds.get(FURTIF) or self._contenders.run(
            FURTIF, [self._plan.round] * self._plan.rounds
        )
        return verdicts.of_scale(self._contenders.run(FURTIF, [self._plan.scaled])[0], usual)

    def spectators(self) -> list[Row]:
        return [verdicts.of_spectators(self._contenders.run(FURTIF, [self._plan.watched])[0])]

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
            name: plot.points_of(self._contenders.run(name, self._plan.rising, until_behind=True))
            for name in self._servers
        }
        self._picture.write_text(plot.drawn(curves, self._plan.tables, verdicts.P99_MS), "utf-8")
        return []
