"""A progress bar that is drawn seldom, and by no thread, so that it does not show in the latencies."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn

_DRAW_EVERY = 1.0


class Bar:
    def __init__(self, progress: Progress, prefix: str) -> None:
        self._progress, self._prefix = progress, prefix
        self._task = progress.add_task(f"{prefix}Starting", total=1)
        self._next = 0.0

    def show(self, title: str, share: float) -> None:
        if (now := perf_counter()) >= self._next:
            self._next = now + _DRAW_EVERY
            self._progress.update(self._task, description=self._prefix + title, completed=share, refresh=True)


@contextmanager
def progress_bar(prefix: str = "") -> Iterator[Bar]:
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), TaskProgressColumn())
    with Progress(
        *columns, console=console, auto_refresh=False, transient=True, disable=not console.is_terminal
    ) as progress:
        yield Bar(progress, prefix)
