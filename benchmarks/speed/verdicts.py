"""The targets, and each one's row of the table."""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import median
from typing import NamedTuple

from benchmarks.speed.contenders import COLYSEUS, FLOOR, FURTIF, troubles
from benchmarks.speed.launches import Restarts
from benchmarks.speed.plan import Plan
from furtif.bench.figures import Figures

TIMES_THE_FLOOR, P99_MS, TIMES_AT_SCALE, KIB_A_CONNECTION = 1.5, 15, 1.2, 30
RESTART_SECONDS, HELP_SECONDS, HEALTHY_SECONDS = 3, 0.3, 1

Rounds = Mapping[str, Sequence[Figures]]
"""By server, a run for each round."""


class Row(NamedTuple):
    what: str
    target: str
    figure: str
    verdict: str


def cpu(run: Figures) -> float:
    """NaN where there is no figure, which meets no target."""
    return run.cpu_us_an_action or math.nan


def p99(run: Figures) -> float:
    return run.reveal.p99_ms if run.reveal else math.nan


def ratios(rounds: Rounds, name: str, to: str) -> list[float]:
    """Each within its round, so that a busy minute costs both alike."""
    return [cpu(one) / cpu(other) for one, other in zip(rounds[name], rounds[to], strict=True)]


def middle(values: Sequence[float]) -> float:
    return math.nan if any(map(math.isnan, values)) else median(values)


def summary(values: Sequence[float], digits: int, unit: str = "") -> str:
    """The median, and the range if there is one."""
    if math.isnan(middle(values)):
        return "none measured"
    low, mid, high = (f"{value:,.{digits}f}" for value in (min(values), median(values), max(values)))
    return f"{mid}{unit}" + ("" if low == high else f" ({low} to {high})")


def judged(
    what: str, most: float, values: Sequence[float], digits: int, unit: str, runs: Iterable[Figures] = ()
) -> Row:
    """A run that had errors or fell behind meets nothing."""
    runs = list(runs)
    met = middle(values) <= most and all(run.kept_up and not run.errors for run in runs)
    notes = dict.fromkeys(trouble for run in runs for trouble in troubles(run))
    verdict = "; ".join(["met" if met else "**missed**", *notes])
    return Row(what, f"at most {most:g}{unit}", summary(values, digits, unit), verdict)


def of_rounds(rounds: Rounds) -> list[Row]:
    own, load = rounds[FURTIF], rounds[FURTIF][0].load
    rows = [
        judged(
            f"CPU an action, against {whose}",
            most,
            ratios(rounds, FURTIF, name),
            2,
            "×",
            [*own, *rounds[name]],
        )
        for name, whose, most in ((FLOOR, "the floor's", TIMES_THE_FLOOR), (COLYSEUS, "Colyseus's", 1))
        if name in rounds
    ]
    what = f"{load.tables:,} tables, {load.rate:,g} actions a second: p99"
    return [*rows, judged(what, P99_MS, list(map(p99, own)), 1, " ms", own)]


def of_scale(run: Figures, usual: Sequence[Figures]) -> list[Row]:
    tables, memory = f"{run.load.tables:,} tables", run.kib_a_connection
    growth = cpu(run) / middle(list(map(cpu, usual)))
    return [
        judged(f"{tables}, {run.load.connections:,} sockets: p99", P99_MS, [p99(run)], 1, " ms", [run]),
        judged(
            f"{tables}: CPU an action, against {usual[0].load.tables:,} tables",
            TIMES_AT_SCALE,
            [growth],
            2,
            "×",
            [run, *usual],
        ),
        judged(
            f"{tables}: memory a connection",
            KIB_A_CONNECTION,
            [math.nan if memory is None else memory],
            1,
            " KiB",
        ),
    ]


def of_spectators(run: Figures) -> Row:
    what = f"{run.load.spectators:,} spectators at one of {run.load.tables:,} tables: the players' p99"
    return judged(what, P99_MS, [p99(run)], 1, " ms", [run])


def of_restarts(plan: Plan, restarts: Restarts) -> Row:
    what = f"restart with {plan.many_tables:,} live games and {plan.finished:,} finished"
    return judged(f"{what} ({restarts.store_mib:,.0f} MiB)", RESTART_SECONDS, restarts.seconds, 2, " s")


def of_launches(to_help: Sequence[float], to_healthy: Sequence[float]) -> list[Row]:
    return [
        judged("`furtif --help`", HELP_SECONDS, to_help, 2, " s"),
        judged("`furtif serve` to healthy", HEALTHY_SECONDS, to_healthy, 2, " s"),
    ]
