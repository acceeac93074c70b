"""Worker processes, for the server's house bots and replays, the arena and bot files.

Jobs and results are pickled over a worker's standard streams. A worker exits when its input closes, so it
does not outlive its parent, even after `kill -9`. `multiprocessing` would leave it behind, import the
parent's main script again, and let a file in the current folder shadow a module.
"""

import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, Generic, TypeVar

import psutil

from furtif.system.failure import Failure

Job = TypeVar("Job")
Result = TypeVar("Result")
Setup = Callable[[], Callable[[Job], Result]]
"""Called once in a worker, to make the function that does its jobs. It must pickle."""


class WorkerDied(Exception):
    """A worker ended without replying. The argument is its exit status."""

    def __str__(self) -> str:
        (status,) = self.args
        return f"signal {-status}, {signal.strsignal(-status)}" if status < 0 else f"exit status {status}"


class Worker:
    """A child process that does one job at a time. The first thing that it is sent is its `Setup`."""

    def __init__(self, *, quiet: bool = False, stderr: int | None = None) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()", *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else stderr,
            # Otherwise a bot that loops over a set of cards would play differently in each process.
            env={"PYTHONHASHSEED": "0", **os.environ},
            # In a process group of its own, it is not sent the terminal's Ctrl+C.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            process_group=None if sys.platform == "win32" else 0,
        )
        assert self.process.stdin and self.process.stdout
        self._jobs, self._replies = self.process.stdin, _read_in_a_thread(self.process.stdout, lambda: None)
        self._killing = threading.Lock()

    def call(self, job: object, within: float | None = None) -> Any:
        """Raises `TimeoutError`, `WorkerDied`, or the worker's own `Failure`; it has then been killed."""
        deadline = time.monotonic() + (within or math.inf)
        try:
            _write(self._jobs, job)
            while (left := deadline - time.monotonic()) > 0 or not self._replies.empty():
                with suppress(Empty):  # Windows notices Ctrl+C only between waits
                    if not (pickled := self._replies.get(timeout=min(max(left, 0), 0.25))):
                        raise WorkerDied(self.kill())
                    if isinstance(reply := pickle.loads(pickled), Failure):
                        raise reply
                    return reply
            raise TimeoutError
        except BaseException:
            self.kill()
            raise

    def kill(self) -> int:
        """Kills it with all that it has started, and returns its exit status."""
        with self._killing:
            if self.process.returncode is None:  # once it is reaped, its id may be another process's
                _kill_descendants(self.process.pid)
                if sys.platform != "win32":
                    with suppress(OSError):
                        os.killpg(self.process.pid, signal.SIGKILL)
                self.process.kill()
            with suppress(OSError):
                self._jobs.close()
            return self.process.wait()


class WorkerPool(Generic[Job, Result]):
    """Up to `size` workers, each with a thread that starts it when needed, and again if it was killed."""

    def __init__(self, setup: Setup[Job, Result], size: int, *, quiet: bool = False) -> None:
        self._setup, self._quiet = setup, quiet
        self._threads = ThreadPoolExecutor(size, "furtif-worker")
        self._starting = threading.Lock()
        self.workers: dict[threading.Thread, Worker] = {}
        self.closed = False

    def warm_up(self) -> None:
        if not self.workers and not self.closed:
            self._threads.submit(self._own_worker)

    def submit(self, job: Job, within: float | None = None) -> Future[Result]:
        """`within` counts from when a worker is given the job. The future fails as `Worker.call` does."""
        return self._threads.submit(lambda: self._own_worker().call(job, within))

    def close(self) -> None:
        with self._starting:
            self.closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self.workers.values():
            worker.kill()
        self._threads.shutdown()

    def _own_worker(self) -> Worker:
        worker = self.workers.get(threading.current_thread())
        if worker is None or worker.process.returncode is not None:
            with self._starting:
                if self.closed:
                    raise Failure("the pool is closed")
                worker = self.workers[threading.current_thread()] = Worker(quiet=self._quiet)
            worker.call(self._setup)
        return worker


def lower_priority() -> None:
    """For a server's workers: people's tables come first."""
    if sys.platform != "win32":
        os.nice(10)


def _serve() -> None:
    """A worker's main function."""
    sys.path += [each for each in sys.argv[1:] if each not in sys.path]  # last, so they shadow nothing
    jobs, replies = _read_in_a_thread(os.fdopen(os.dup(0), "rb"), _exit), os.fdopen(os.dup(1), "wb")
    # What a job reads or prints must touch neither these pipes nor the parent's own output.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    try:
        do = pickle.loads(jobs.get())()
        _write(replies, None)
        while True:
            _write(replies, do(pickle.loads(jobs.get())))
    except Failure as failure:
        _write(replies, failure)
    except Exception:
        traceback.print_exc()
    finally:
        _exit(1)


def _exit(status: int = 0) -> None:
    _kill_descendants(os.getpid())
    if status == 0 and sys.platform != "win32":  # its parent is gone, so nobody else will end its group
        with suppress(OSError):
            os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(status)


def _write(stream: IO[bytes], message: object) -> None:
    """Pickled twice, so that the reading thread imports nothing."""
    data = pickle.dumps(pickle.dumps(message))
    with suppress(OSError, ValueError):  # the reading thread sees that the other end is gone
        stream.write(data)
        stream.flush()


def _read_in_a_thread(stream: IO[bytes], at_end: Callable[[], None]) -> SimpleQueue[bytes]:
    """The queue gets each message, and empty bytes at the end."""
    messages: SimpleQueue[bytes] = SimpleQueue()

    def read() -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError), stream:
            while True:
                messages.put(pickle.load(stream))
        at_end()
        messages.put(b"")

    threading.Thread(target=read, daemon=True).start()
    return messages


def _kill_descendants(pid: int) -> None:
    """One that is stuck in C code cannot see its input close."""
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            if sys.platform != "win32":  # if it leads a group, that holds the orphans of its children
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
            with suppress(psutil.Error):
                process.kill()
