"""Whom six programs meet in 60 games on a real server: `python -m benchmarks.ladder_pairings [RUNS]`.

Each is the starter, in a `furtif bot run --ladder` of its own. The server has its usual limits.
"""

import asyncio
import re
import sys
import tempfile
import time
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

from furtif.server.app import Settings, running
from furtif.server.store.sqlite.store import SqliteStore

PROGRAMS, GAMES = 6, 60
_FURTIF = (sys.executable, "-m", "furtif.cli")


async def run(folder: Path) -> str:
    games: dict[str, frozenset[str]] = {}
    enough = asyncio.Event()

    async def follow(name: str, output: asyncio.StreamReader) -> None:
        async for line in output:
            if (playing := re.match(r"Playing (\w+), in room (\w+)", line.decode())) and len(games) < GAMES:
                games[playing[2]] = frozenset((name, playing[1]))
            if len(games) == GAMES:
                enough.set()

    async def stop(process: asyncio.subprocess.Process) -> None:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()

    await (await asyncio.create_subprocess_exec(*_FURTIF, "bot", "new", cwd=folder, stdout=DEVNULL)).wait()
    async with (
        running(await SqliteStore.open(folder / "server"), Settings()) as server,
        AsyncExitStack() as stack,
    ):
        began = time.monotonic()
        for name in (f"bot{number}" for number in range(PROGRAMS)):
            command = ("bot", "run", "mybot.py", server.address, "--ladder", "--name", name, "--data", "data")
            process = await asyncio.create_subprocess_exec(*_FURTIF, *command, cwd=folder, stdout=PIPE)
            stack.push_async_callback(stop, process)
            assert process.stdout
            stack.callback(asyncio.create_task(follow(name, process.stdout)).cancel)
        await enough.wait()
        return f"{len(set(games.values()))} of 15 pairings in {GAMES} games, {time.monotonic() - began:.0f} s"


def main(runs: int = 3) -> None:
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as folder:
            print(asyncio.run(run(Path(folder))))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
