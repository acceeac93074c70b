"""Jobs on every core, with a progress bar."""

import os
import signal
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from multiprocessing.connection import wait
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from furtif.system.failure import Failure
from furtif.system.workers import Child, Pipe

Job = TypeVar("Job")
Done = TypeVar("Done")
Workshop = Callable[[], AbstractContextManager[Callable[[Job], Done]]]
"""Entered once in each worker, to give what does a job there. It must pickle."""


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def on_every_core(
    workshop: Workshop[Job, Done], jobs: Sequence[Job], workers: int | None = None
) -> Generator[Done]:
    """The results, in the order of the jobs. Closing the generator ends the workers."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with ExitStack() as stack:
        bar = stack.enter_context(
            Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
        )
        task = bar.add_task("Playing", total=len(jobs))
        children = []
        for _ in range(min(workers or cores(), len(jobs))):
            children.append(Child(_work, workshop))
            stack.callback(children[-1].stop)
        early: dict[int, Done] = {}
        due = 0
        finished: Iterator[tuple[int, Done]] = _as_they_finish(children, jobs)
        for number, done in finished:
            bar.advance(task)
            early[number] = done
            while due in early:
                yield early.pop(due)
                due += 1


def _as_they_finish(children: list[Child], jobs: Sequence[Job]) -> Iterator[tuple[int, Done]]:
    waiting = enumerate(jobs)
    busy: dict[Child, int] = {}

    def employ(child: Child) -> None:
        if following := next(waiting, None):
            busy[child], job = following
            child.send(job)

    for child in children:
        employ(child)
    while busy:
        ready = wait([child.pipe for child in busy])
        for child in [child for child in busy if child.pipe in ready]:
            try:
                done = child.receive()
            except EOFError:
                raise Failure(f"a worker process died ({child.cause_of_death()})") from None
            if isinstance(done, Failure):
                raise done
            number = busy.pop(child)
            employ(child)
            yield number, done


def _work(pipe: Pipe, workshop: Workshop[Job, Done]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the workshop is left in order
    try:
        with workshop() as do:
            while True:
                pipe.send(do(pipe.recv()))
    except Failure as failure:
        pipe.send(failure)
        while True:  # leaving with a job unread would reset the pipe, and lose the message
            pipe.recv()
