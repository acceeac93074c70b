"""A run's figures as Markdown tables."""

import math
from collections.abc import Iterable, Sequence

from benchmarks.speed.contenders import FLOOR, troubles
from benchmarks.speed.verdicts import Rounds, Row, cpu, middle, p99, ratios, summary


def targets(rows: Iterable[Row]) -> str:
    return _table(("what", "target", "figure", "verdict"), rows)


def servers(rounds: Rounds) -> str:
    heads = (
        "server",
        "CPU an action",
        "× the floor's",
        "p50",
        "p99",
        "bytes an action",
        "frames an action",
        "notes",
    )
    rows = [
        (
            name,
            summary(list(map(cpu, runs)), 0, " µs"),
            summary(ratios(rounds, name, FLOOR), 2),
            summary([run.reveal.p50_ms if run.reveal else math.nan for run in runs], 1, " ms"),
            summary(list(map(p99, runs)), 1, " ms"),
            summary([middle([run.bytes_an_action or math.nan for run in runs])], 0),
            summary([middle([run.frames_an_action or math.nan for run in runs])], 2),
            "; ".join(dict.fromkeys(trouble for run in runs for trouble in troubles(run))),
        )
        for name, runs in rounds.items()
    ]
    return _table(heads, rows)


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows))
