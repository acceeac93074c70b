"""Runs a tunnel's program. Threads read it, since one of Windows's event loops cannot."""

import asyncio
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from furtif.server.tunnel import tether

MAX_LINE = 1 << 17
"""A longer line is read as several. One of localhost.run's may hold a QR code."""
_SECONDS_A_LINE, _SECONDS_A_BYTE = 0.001, 1e-6
"""A program that floods its output is made to wait, and the games are not."""
_WITHHELD = ("FURTIF_", "TUNNEL_")
"""Our variables hold secrets. cloudflared's could make it run another tunnel, or hide its log."""


@contextmanager
def running(
    command: list[str], folder: Path, take_line: Callable[[str], None], take_end: Callable[[], None]
) -> Iterator[None]:
    """For as long as the block lasts. `take_end` follows its last line. Raises `OSError`."""
    loop, open_streams = asyncio.get_running_loop(), 2

    def close_one() -> None:
        nonlocal open_streams
        open_streams -= 1
        if not open_streams:
            take_end()

    def read(stream: IO[bytes]) -> None:
        with stream, suppress(RuntimeError):  # the loop has closed
            while line := stream.readline(MAX_LINE):
                loop.call_soon_threadsafe(take_line, line.decode(errors="replace"))
                time.sleep(_SECONDS_A_LINE + _SECONDS_A_BYTE * len(line))
            loop.call_soon_threadsafe(close_one)

    process = subprocess.Popen(
        [sys.executable, "-I", "-S", tether.__file__, *command],
        cwd=folder,
        env={name: value for name, value in os.environ.items() if not name.startswith(_WITHHELD)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # Ctrl+C must not reach it: the players are first told, through it, that the server stops.
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        start_new_session=True,
    )
    assert process.stdin
    try:
        for stream in (process.stdout, process.stderr):
            threading.Thread(target=read, args=[stream], daemon=True).start()
        yield
    finally:
        tether.kill_group(process.pid)
        process.stdin.close()
        process.wait()
