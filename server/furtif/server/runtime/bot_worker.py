"""What runs in a worker of the `BotPool`."""

import os
import sys
import time
from collections.abc import Callable
from random import Random

from furtif.protocol.wire import Json
from furtif.server.room.effects import BotJob

_LEAST_USEFUL_SECONDS = 0.02


def set_up() -> Callable[[tuple[BotJob, float]], Json | str | None]:
    if sys.platform != "win32":
        os.nice(10)  # people's tables come first
    return lambda timed_job: _think(*timed_job)


def _think(job: BotJob, deadline: float) -> Json | str | None:
    """An action, the name of an error, or None if it is too late. Processes share the monotonic clock."""
    if deadline - time.monotonic() < _LEAST_USEFUL_SECONDS:
        return None
    try:
        return job.game().think(
            job.level, job.observation, Random(job.seed), lambda: time.monotonic() > deadline
        )
    except Exception as error:
        return type(error).__name__  # its message may quote a hand
