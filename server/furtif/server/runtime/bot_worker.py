"""What runs in a worker of the `BotPool`."""

import time
from collections.abc import Callable
from random import Random

from furtif.protocol.wire import Json
from furtif.server.room.effects import BotJob
from furtif.system.workers import lower_priority

_LEAST_USEFUL_SECONDS = 0.02
LONGEST_THOUGHT = 1.0
"""Seconds of CPU, however far off the deadline is. A busy machine therefore makes a bot late, not weak."""


def set_up() -> Callable[[tuple[BotJob, float]], Json | str | None]:
    lower_priority()
    return lambda timed_job: _think(*timed_job)


def _think(job: BotJob, deadline: float) -> Json | str | None:
    """An action, the name of an error, or None if it is too late. Processes share the monotonic clock."""
    if deadline - time.monotonic() < _LEAST_USEFUL_SECONDS:
        return None
    cpu_deadline = time.process_time() + LONGEST_THOUGHT

    def out_of_time() -> bool:
        return time.monotonic() > deadline or time.process_time() > cpu_deadline

    try:
        return job.game().think(job.level, job.observation, Random(job.seed), out_of_time)
    except Exception as error:
        return type(error).__name__  # its message may quote a hand
