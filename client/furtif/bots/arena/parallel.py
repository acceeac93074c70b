"""Jobs on every core, with a progress bar."""

import os
import sys
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import closing
from itertools import islice

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from furtif.system.failure import Failure
from furtif.system.workers import Job, Result, Setup, WorkerDied, WorkerPool

_QUEUED_A_WORKER = 256
"""Enough that one slow job does not leave the other workers idle."""


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def progress_bar() -> Progress:
    """On standard error, if that is a terminal."""
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def on_every_core(
    setup: Setup[Job, Result], jobs: Sequence[Job], workers: int | None = None
) -> Generator[Result]:
    """The results, in the order of the jobs. Closing the generator ends the workers."""
    size = workers or cores()
    with progress_bar() as bar, closing(WorkerPool(setup, size)) as pool:
        task, futures = bar.add_task("Playing", total=len(jobs)), map(pool.submit, jobs)
        queued = deque(islice(futures, size * _QUEUED_A_WORKER))
        while queued:
            try:
                result = queued.popleft().result()
            except WorkerDied as death:
                raise Failure(f"a worker process died ({death})") from None
            queued.extend(islice(futures, 1))
            bar.advance(task)
            yield result
