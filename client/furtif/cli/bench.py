"""`furtif bench`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from furtif.cli.flags import Password
from furtif.system.failure import Failure


def _check(flag: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise Failure(f"--{flag} takes a number from {least:,} to {most:,}")


def bench(
    url: Annotated[
        str | None, typer.Argument(help="A server of yours, run with --no-rate-limits.  [default: start one]")
    ] = None,
    tables: Annotated[int, typer.Option(help="Of four players each.")] = 250,
    rate: Annotated[float, typer.Option(help="Actions a second, over all the tables.")] = 1000,
    seconds: Annotated[float, typer.Option(help="How long to measure.")] = 20,
    warm_up: Annotated[float, typer.Option(help="Seconds of the same load before that.")] = 3,
    spectators: Annotated[int, typer.Option(help="At one of the tables.")] = 0,
    pid: Annotated[int | None, typer.Option(help="With a URL: its process, for CPU and memory.")] = None,
    password: Password = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Measure a server under whole games of REST at a fixed rate."""
    _check("tables", tables, 1, 100_000)
    _check("rate", rate, 1, 100_000)
    _check("seconds", seconds, 0.1, 3600)
    _check("warm-up", warm_up, 0, 3600)
    _check("spectators", spectators, 0, 100_000)
    if pid is not None and (url is None or pid < 1):
        raise Failure("--pid takes the process id of the server whose URL is given")

    from furtif.bench.counters import advice_on
    from furtif.bench.figures import Load
    from furtif.bench.report import report
    from furtif.bench.running import measure_furtif

    figures = measure_furtif(Load(tables, rate, seconds, warm_up, spectators), url, pid, password)
    print(json.dumps(asdict(figures), indent=2) if as_json else report(figures))
    if figures.errors:
        advice = max(map(advice_on, figures.errors))
        raise Failure(f"the run had errors: {', '.join(figures.errors)}{advice}")
