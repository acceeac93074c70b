"""The targets, and each one's row of the table."""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import median
from typing import NamedTuple

from benchmarks.cluster_costs import DIRECT, REDIRECTED, Costs
from benchmarks.speed.contenders import COLYSEUS, FLOOR, FURTIF, RELEASE, troubles
from benchmarks.speed.launches import Restarts
from benchmarks.speed.plan import Plan
from furtif.bench.figures import Figures

TIMES_THE_FLOOR, P99_MS, TIMES_AT_SCALE, KIB_A_CONNECTION = 1.6, 20, 1.2, 30
HELD_P99_MS, TIMES_THE_RELEASE, PERCENT_RELAYED, TIMES_DIRECT = 50, 1.2, 10, 1.3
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


def is_held(run: Figures) -> bool:
    return run.kept_up and not run.errors and p99(run) < HELD_P99_MS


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


def of_scale(runs: Sequence[Figures], usual: Sequence[Figures]) -> list[Row]:
    load, memory = runs[0].load, runs[0].kib_a_connection
    tables, growth = f"{load.tables:,} tables", [cpu(run) / middle(list(map(cpu, usual))) for run in runs]
    return [
        judged(f"{tables}, {load.connections:,} sockets: p99", P99_MS, list(map(p99, runs)), 1, " ms", runs),
        judged(
            f"{tables}: CPU an action, against {usual[0].load.tables:,} tables",
            TIMES_AT_SCALE,
            growth,
            2,
            "×",
            [*runs, *usual],
        ),
        judged(
            f"{tables}: memory a connection",
            KIB_A_CONNECTION,
            [math.nan if memory is None else memory],
            1,
            " KiB",
        ),
    ]


def of_spectators(runs: Sequence[Figures]) -> Row:
    run = runs[0]
    what = f"{run.load.spectators:,} spectators at one of {run.load.tables:,} tables: the players' p99"
    return judged(what, P99_MS, list(map(p99, runs)), 1, " ms", runs)


def against_the_release(
    what: str, values: Mapping[str, Sequence[float]], digits: int, unit: str, least: float | None
) -> Row:
    """`least` is in multiples of the release's median. With None, ours must be at most that median."""
    times = middle(values[FURTIF]) / middle(values[RELEASE])
    target = "at most the release's" if least is None else f"at least {least:g}× the release's"
    ours, released = (summary(values[name], digits, unit) for name in (FURTIF, RELEASE))
    figure = "none measured" if math.isnan(times) else f"{times:.2f}×: {ours}, against {released}"
    return Row(
        what, target, figure, "met" if (times <= 1 if least is None else times >= least) else "**missed**"
    )


def of_a_quiet_server(rates: Mapping[str, Sequence[float]], quiet: Rounds) -> list[Row]:
    p50 = {
        name: [run.any_action.p50_ms if run.any_action and not run.errors else math.nan for run in runs]
        for name, runs in quiet.items()
    }
    return [
        against_the_release("a lone bot's actions a second", rates, 0, "", 1),
        against_the_release(f"{quiet[FURTIF][0].load.rate:g} actions a second: p50", p50, 2, " ms", None),
    ]


def of_capacity(most: Mapping[str, Sequence[float]]) -> Row:
    what = f"actions a second that one core holds, with a p99 under {HELD_P99_MS} ms"
    return against_the_release(what, most, 0, "", TIMES_THE_RELEASE)


def of_the_cluster(costs: Costs) -> list[Row]:
    moved, direct = costs.rounds[REDIRECTED], costs.rounds[DIRECT]
    times = [
        one.cpu_us["nodes"] / (other.cpu_us["nodes"] or math.nan)
        for one, other in zip(moved, direct, strict=True)
    ]
    runs = [each.figures for each in (*moved, *direct)]
    return [
        judged(
            "three nodes: actions relayed",
            PERCENT_RELAYED,
            [100 * each.relayed for each in moved],
            1,
            "%",
            runs,
        ),
        judged(
            "three nodes: their CPU an action, against direct connections", TIMES_DIRECT, times, 2, "×", runs
        ),
    ]


def of_restarts(plan: Plan, restarts: Restarts) -> Row:
    what = f"restart with {plan.many_tables:,} live games and {plan.finished:,} finished"
    return judged(f"{what} ({restarts.store_mib:,.0f} MiB)", RESTART_SECONDS, restarts.seconds, 2, " s")


def of_launches(to_help: Sequence[float], to_healthy: Sequence[float]) -> list[Row]:
    return [
        judged("`furtif --help`", HELP_SECONDS, to_help, 2, " s"),
        judged("`furtif serve` to healthy", HEALTHY_SECONDS, to_healthy, 2, " s"),
    ]
