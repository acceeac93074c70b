"""Where Furtif's CPU goes under the load of `furtif bench`, stage by stage.

Run it as `python -m benchmarks.speed.stages`. The timing itself adds to each stage.
"""

import argparse
import asyncio
import json
import signal
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from furtif import cli
from furtif.bench import engine
from furtif.bench.figures import Load
from furtif.bench.progress import progress_bar
from furtif.bench.rest_table import RestTable
from furtif.bench.running import prepare_for
from furtif.bench.servers import launched
from furtif.games.rest.match import RestMatch
from furtif.protocol import requests
from furtif.protocol.codec import Codec
from furtif.server.room.messages import States
from furtif.server.runtime.delivery import Delivery
from furtif.server.runtime.runner import Runner
from furtif.server.ticks import Ticks
from furtif.server.transport.tcp import TcpSocket
from furtif.server.transport.websocket import WebSocket

_STAGES: dict[str, list[tuple[object, str]]] = {
    "holding reads for a tick": [(TcpSocket, "data_received")],
    "parsing websocket frames": [(TcpSocket, "take")],
    "routing": [(Ticks, "tick")],
    "decoding and validating": [(Codec, "decode_request"), (requests, "parse_request")],
    "the rules, with the legal actions": [(RestMatch, "apply")],
    "each seat's view": [(States, "__init__"), (States, "of")],
    "the room: prompts, clocks, deals, records": [(Runner, "run")],
    "encoding messages": [(Delivery, "deliver")],
    "writing to sockets": [(WebSocket, "flush")],
}
_REST, _STORE = "the event loop, reading sockets, garbage", "SQLite's thread"
_READ = signal.Signals["SIGUSR1"]


def serve_timed(folder: Path) -> None:
    """Adds a line of readings to a file at each signal. A stage's time excludes the stages inside it."""
    spent, stack, since = defaultdict[str, float](float), [_REST], time.thread_time()

    def charge() -> None:
        nonlocal since
        now = time.thread_time()
        spent[stack[-1]], since = spent[stack[-1]] + now - since, now

    def timed(stage: str, function: Any) -> Any:
        def call(*arguments: object) -> object:
            charge()
            stack.append(stage)
            try:
                return function(*arguments)
            finally:
                charge()
                stack.pop()

        return call

    def read(*_: object) -> None:
        with (folder / "readings").open("a") as file:
            print(json.dumps({**spent, _STORE: time.process_time() - time.thread_time()}), file=file)

    for stage, places in _STAGES.items():
        for owner, name in places:
            setattr(owner, name, timed(stage, getattr(owner, name)))
    signal.signal(_READ, read)
    sys.argv[1:] = ["serve", "--port", "0", "--data", str(folder), "--no-rate-limits"]
    cli.main()


async def measure(folder: Path, load: Load) -> None:
    readings = folder / "readings"
    readings.touch()

    async def read(count: int) -> dict[str, float]:
        target.processes[0].send_signal(_READ)
        while (text := readings.read_text()).count("\n") < count:
            await asyncio.sleep(0.001)
        return dict(json.loads(text.splitlines()[-1]))

    with (
        progress_bar() as bar,
        launched([sys.executable, "-m", __spec__.name, "--serve", str(folder)]) as target,
    ):
        async with engine.seated(target, RestTable.open, load, bar) as offer:
            first, figures, last = await read(1), await offer(load), await read(2)
    costs = {
        stage: 1e6 * (last[stage] - first[stage]) / figures.actions for stage in (*_STAGES, _REST, _STORE)
    }
    print("| stage | µs an action | share |\n| --- | --- | --- |")
    for stage, cost in costs.items():
        print(f"| {stage} | {cost:.0f} | {cost / sum(costs.values()):.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=250)
    parser.add_argument("--rate", type=float, default=1000)
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--serve", type=Path, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.serve:
        return serve_timed(given.serve)
    load = Load(given.tables, given.rate, given.seconds, warm_up=0)
    prepare_for(load.connections)
    with tempfile.TemporaryDirectory() as folder:
        return engine.run(measure(Path(folder), load))


if __name__ == "__main__":
    main()
