"""Child processes that never outlive their parent, and leave Ctrl+C to it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any, NoReturn

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

Pipe = Connection

_GRACE = 2.0


class Child:
    """Runs `main(pipe, *arguments)`, and holds the other end of that pipe."""

    def __init__(self, main: Callable[..., None], *arguments: object) -> None:
        # Otherwise a bot that loops over a set of cards would play differently in each process.
        os.environ.setdefault("PYTHONHASHSEED", "0")
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_run, args=(main, theirs, *arguments))
        try:
            with theirs, _interrupts_held():
                self._process.start()
        except KeyboardInterrupt:
            if self._process.pid:
                self.kill()
            raise

    def receive(self, within: float | None = None) -> Any:
        """Raises `TimeoutError`, or `EOFError` if the child is gone."""
        try:
            if self.pipe.poll(within):
                return self.pipe.recv()
        except OSError:
            raise EOFError from None
        raise TimeoutError

    def send(self, message: object) -> None:
        with suppress(OSError):  # the next `receive` tells that the child is gone
            self.pipe.send(message)

    def cause_of_death(self) -> str:
        self._process.join(_GRACE)
        code = self._process.exitcode
        if code is not None and code < 0:
            return f"signal {-code}, {signal.strsignal(-code)}"
        return "it closed its pipe" if code is None else f"exit status {code}"

    def stop(self) -> None:
        """Leaves it a moment to end its own children."""
        self._process.terminate()
        self._process.join(_GRACE)
        self.kill()

    def kill(self) -> None:
        """With whatever it has started."""
        if sys.platform != "win32" and self._process.pid:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.join()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child inherits this, or Ctrl+C during its imports would print a traceback."""
    if sys.platform == "win32":
        yield
    else:
        resource_tracker.ensure_running()  # which would undo the mask, were it started under it
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _run(main: Callable[..., None], pipe: Pipe, *arguments: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setsid()
    threading.Thread(target=_follow_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        main(pipe, *arguments)
    _vanish()


def _follow_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    _vanish()


def _vanish() -> NoReturn:
    for child in multiprocessing.active_children():  # one that is stuck in C code cannot follow by itself
        child.kill()
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)
