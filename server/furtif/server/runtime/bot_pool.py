"""A bounded pool of processes in which house bots think, so that the event loop never does."""

import asyncio
import logging
import os
import pickle
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from furtif.protocol.wire import Json
from furtif.server.room.bots import THINK_WITHIN
from furtif.server.room.effects import BotJob

log = logging.getLogger(__name__)

MOST_PROCESSES = 4
_QUEUED_A_PROCESS = 32
_WAY_BACK = 0.03
"""Seconds kept for the answer to reach the room."""
_LEAST_USEFUL = 0.02
_TURNED_AWAY_AFTER = (0.1, 0.17)
"""Seconds. A bot that is turned away plays on the event loop, and at instant pace asks again. Turned away
at once, or all together, the bots of a few tables would take the whole loop."""


class BotPool:
    """Each process is started when first needed, and has a thread that waits on it.

    `multiprocessing` would leave its workers behind after a `kill -9`.
    """

    def __init__(self, counts: Counter[str], processes: int | None = None) -> None:
        self._counts = counts
        self._size = processes or max(1, min(MOST_PROCESSES, (os.cpu_count() or 1) - 1))
        self._threads = ThreadPoolExecutor(self._size, "furtif-thinker")
        self._own = threading.local()
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._queued = 0
        self._closed = False

    def warm_up(self) -> None:
        if not self._processes and not self._closed:
            self._threads.submit(self._process)

    def think(self, job: BotJob, then: Callable[[Json | None], None]) -> None:
        """`then` is called later, once: with None if there was no time for the question."""
        loop = asyncio.get_running_loop()
        if self._closed or self._queued >= self._size * _QUEUED_A_PROCESS:
            self._counts["thoughts_skipped"] += 1
            loop.call_later(random.uniform(*_TURNED_AWAY_AFTER), then, None)
            return

        def answered(future: asyncio.Future[Json | None]) -> None:
            self._queued -= 1
            action = None if future.cancelled() else future.result()
            self._counts["thoughts" if action else "thoughts_skipped"] += 1
            then(action)

        self._queued += 1
        deadline = time.monotonic() + THINK_WITHIN - _WAY_BACK
        loop.run_in_executor(self._threads, self._ask, job, deadline).add_done_callback(answered)

    async def aclose(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in list(self._processes):
            process.kill()
        await asyncio.to_thread(self._threads.shutdown)
        for process in list(self._processes):
            self._end(process)

    def _ask(self, job: BotJob, deadline: float) -> Json | None:
        try:
            process = self._process()
            if (seconds := deadline - time.monotonic()) < _LEAST_USEFUL:
                return None
            assert process.stdin and process.stdout
            process.stdin.write(pickle.dumps((job.game, job.level, job.observation, job.seed, seconds)))
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            answer = type(error).__name__
            if ended := vars(self._own).pop("process", None):
                self._end(ended)
        if answer in job.observation.prompt["legal"]:
            return dict(answer)
        if not self._closed:
            log.error(
                "a house bot failed to think (%s), and plays as `normal`",
                answer if isinstance(answer, str) else "illegal",
            )
        return None

    def _process(self) -> "subprocess.Popen[bytes]":
        if not hasattr(self._own, "process"):
            # -P: a file in the folder where the server was started must not shadow a module.
            command = [sys.executable, "-P", "-m", "furtif.server.runtime.bot_worker", *sys.path]
            started = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
            self._processes.add(started)
            self._own.process = started
            assert started.stdout
            pickle.load(started.stdout)
        process: subprocess.Popen[bytes] = self._own.process
        return process

    def _end(self, process: "subprocess.Popen[bytes]") -> None:
        self._processes.discard(process)
        with suppress(OSError), process:
            process.kill()
