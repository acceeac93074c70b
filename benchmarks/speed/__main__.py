"""Measures Furtif against its speed targets, beside three other servers, and prints the figures as Markdown.

Run it as `python -m benchmarks.speed`, on Linux. docs/speed.md has the method.
"""

import argparse
import shlex
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.speed import hardware, markdown, node_servers
from benchmarks.speed.contenders import IN_PYTHON, ON_NODE
from benchmarks.speed.plan import TINY, Plan
from benchmarks.speed.survey import PARTS, Survey
from furtif.bench.running import prepare_for
from furtif.system.failure import Failure
from scripts.topology import Missing

_PICTURE = Path(__file__).parents[2] / "docs" / "pictures" / "latency.svg"
_SIZES = {
    "tables": "the scale and restart parts have ten times as many",
    "rate": "actions a second",
    "seconds": "of a round",
    "rounds": "of each server, in turns",
    "spectators": "at one table",
    "finished": "games in the store at a restart",
}


def _positive(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"{text!a} is not a whole number above 0")
    return int(text)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS)
    )
    parser.add_argument("--no-node", action="store_true", help="leave out boardgame.io and Colyseus")
    parser.add_argument("--tiny", action="store_true", help="only see that it works")
    parser.add_argument("--plot", type=Path, help="default: docs/pictures/latency.svg, but not with --tiny")
    for name, meaning in _SIZES.items():
        parser.add_argument(f"--{name}", type=_positive, help=f"{meaning}; default: {getattr(Plan, name):,}")
    return parser.parse_args()


def _measure(arguments: argparse.Namespace) -> None:
    given = {name: size for name in _SIZES if (size := getattr(arguments, name))}
    plan = replace(TINY if arguments.tiny else Plan(), **given)
    parts = [part for part in PARTS if part in arguments.only]
    picture = arguments.plot or (Path(tempfile.gettempdir(), _PICTURE.name) if arguments.tiny else _PICTURE)
    if picture.is_dir() or not picture.parent.is_dir():
        raise Failure(f"the plot cannot be written to {picture}")
    loads = {"scale": plan.scaled, "spectators": plan.watched}
    prepare_for(max(loads.get(part, plan.round).connections for part in parts))
    with_node = not arguments.no_node and not {"cpu", "curve"}.isdisjoint(parts)
    if with_node:
        node_servers.install()

    survey, rows = Survey(plan, IN_PYTHON + ON_NODE if with_node else IN_PYTHON, picture), []
    began, stolen = time.monotonic(), hardware.stolen_seconds()
    try:
        for part in parts:
            print(f"Measuring: {part}", file=sys.stderr)
            rows += getattr(survey, part)()
    finally:  # what was measured before a failure is still worth having
        if rows:
            print(markdown.targets(rows), end="\n\n")
            if survey.rounds:
                print(markdown.servers(survey.rounds), end="\n\n")
            if survey.cluster_costs:
                print(survey.cluster_costs.table(), end="\n\n")
    if "curve" in parts:
        print(f"The plot is in {picture}", file=sys.stderr)
    print(f"Command: `{shlex.join(['python', '-m', 'benchmarks.speed', *sys.argv[1:]])}`.")
    print(hardware.described(with_node, (hardware.stolen_seconds() - stolen) / (time.monotonic() - began)))


if __name__ == "__main__":
    try:
        _measure(_arguments())
    except (Failure, Missing) as failure:
        sys.exit(f"benchmarks.speed: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)
