"""What runs in a program's worker process: it starts the program, and exchanges lines with it.

The worker stands between so that the program, and all that it starts, ends when Furtif does.
"""

import json
import math
import os
import select
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue, SimpleQueue
from typing import IO

from furtif.bots import asking, faults
from furtif.bots.asking import Reply, Request, index_of
from furtif.bots.faults import Fault
from furtif.bots.printed import write_all
from furtif.bots.program import Program, command_for
from furtif.protocol.wire import Json
from furtif.system.failure import Failure
from furtif.system.workers import WorkerDied

MOST_BYTES, MOST_LINES = 256 * 1024, 5000
"""On standard output, for one decision."""
EXIT_WITHIN = 1.0
"""Seconds, from the end of its input."""
_WARN_AFTER = 5.0
_POLL = 0.05
_FLUSH = "end each action with a newline, and flush standard output"


def line_of(request: Request, seed: int) -> str:
    """What a program reads. It is ASCII, which is the same in any encoding that the program may assume."""
    line = {"view": request.view, "prompt": request.prompt, "events": request.events}
    return json.dumps(line | {"new_game": request.new_game is not None, "seed": seed}, separators=(",", ":"))


class ProgramRunner:
    """Starts a program, or raises `Failure`; then puts each `Request` to it. None ends its input.

    A line is an action if it is a JSON object with a `type`. Any other is a stray: it is passed on to
    standard error, and the wait goes on. Some programs mean such a line as their answer. That shows once one
    has run out of time and was only waiting for more input; from then on its strays are faults at once.
    """

    def __init__(self, program: Program, load_within: float = asking.LOAD_WITHIN) -> None:
        self._program, self._where, self._load_within = program, faults.one_line(str(program)), load_within
        self._pipes = _Pipes(program)
        self._seed = 0
        self._events: list[Json] = []
        self._answers_with_strays: bool | None = None
        self._has_warned = False

    def __call__(self, request: Request | None) -> Reply | None:
        if request is None:
            self._pipes.finish()
            return None
        if request.new_game is not None:
            self._seed, self._events = request.new_game, []
        self._events += request.events
        if not self._pipes.was_sent_a_line:  # it may have been started again in the middle of a game
            request = request._replace(new_game=self._seed, events=self._events)
        for unasked in self._pipes.lines_so_far():
            _pass_on(unasked)
        sent = time.monotonic()
        self._pipes.send(line_of(request, self._seed))
        pipes, choice = self._pipes, self._await_action(request, sent)
        return Reply(choice, time.monotonic() - max(sent, pipes.reading_since or sent))

    def _await_action(self, request: Request, sent: float) -> int | Fault:
        pipes, prompt, size, lines = self._pipes, request.prompt, 0, 0
        stray: bytes | None = None
        while (left := self._deadline(request, sent) - time.monotonic()) > 0:
            if (line := pipes.next_line(min(left, _POLL))) is None:
                if time.monotonic() > sent + _WARN_AFTER and not (request.within and pipes.reading_since):
                    self._warn_of_the_wait()
                continue
            if not line:
                return self._ended()
            size, lines = size + len(line), lines + 1
            if size > MOST_BYTES or lines > MOST_LINES:
                most = f"{MOST_BYTES >> 10} KiB" if size > MOST_BYTES else f"{MOST_LINES:,} lines"
                return Fault("hung", self._where, f"it wrote over {most} on standard output, and no action")
            if (action := _action_in(line)) is not None:
                if stray is not None:
                    self._answers_with_strays = False
                index = index_of(action, prompt["legal"])
                return faults.illegal(self._where, _wrote(line), prompt) if index is None else index
            if self._answers_with_strays:
                return self._not_an_action(line, prompt)
            _pass_on(stray := line)
        return self._late(request, stray)

    def _deadline(self, request: Request, sent: float) -> float:
        """Its clock starts once it has read its first line, so a slow start costs it nothing."""
        if (reading_since := self._pipes.reading_since) is None:
            return sent + self._load_within
        return max(sent, reading_since) + (request.within or math.inf)

    def _ended(self) -> Fault:
        has_read, status = self._pipes.has_read(), self._pipes.finish()
        how = "it closed its output" if status is None else str(WorkerDied(status))
        if not has_read:
            return self._unloadable(f"it ended before it read its input ({how})")
        advice = "; it must go on reading until its input ends" if status == 0 else ""
        return Fault("died", self._where, f"its process died ({how}){advice}")

    def _late(self, request: Request, stray: bytes | None) -> Fault:
        """Ends its input, since what it does then tells why it had not answered."""
        if self._pipes.reading_since is None or not request.within:
            return self._unloadable(f"it had not read its input after {self._load_within:g} s")
        fault = faults.hung(self._where, request.prompt, request.within)
        was_waiting, last_lines = self._pipes.finish() is not None, self._pipes.lines_so_far()
        if any(_action_in(line) is not None for line in last_lines):
            advice = f"it came after its input was closed. If it is not just slow: {_FLUSH}"
            return fault._replace(cause=f"{fault.cause}; {advice}")
        for line in last_lines:
            _pass_on(line)
        if stray is None or last_lines or not was_waiting or self._answers_with_strays is False:
            return fault
        self._answers_with_strays, self._pipes = True, _Pipes(self._program)
        return self._not_an_action(stray, request.prompt)

    def _not_an_action(self, line: bytes, prompt: Json) -> Fault:
        return faults.illegal(self._where, f"{_wrote(line)}, which is not an action in JSON,", prompt)

    def _unloadable(self, why: str) -> Fault:
        return Fault("unloadable", self._where, f"cannot start {self._where}: {why}")

    def _warn_of_the_wait(self) -> None:
        """When it may be a long one: at the start, or with no time limit."""
        if not self._has_warned:
            self._has_warned = True
            to_start = f"to read its input, for {self._load_within:g} s at most"
            what = f"to write an action in JSON; {_FLUSH}" if self._pipes.reading_since else to_start
            _pass_on(f"furtif: still waiting for {self._where} {what}\n".encode())


class _Pipes:
    """A running program, and a thread for each of its pipes: either may block for ever."""

    def __init__(self, program: Program) -> None:
        self.was_sent_a_line = False
        self.reading_since: float | None = None
        self._unread, write_end = os.pipe()
        self._process = _start(program, self._unread)
        if sys.platform == "win32":
            os.close(self._unread)
        self._inputs: SimpleQueue[bytes] = SimpleQueue()
        self._lines: Queue[bytes] = Queue(64)
        threading.Thread(target=self._write, args=(os.fdopen(write_end, "wb"),), daemon=True).start()
        self._reader = threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True)
        self._reader.start()

    def send(self, line: str) -> None:
        self.was_sent_a_line = True
        self._inputs.put(f"{line}\n".encode())

    def next_line(self, within: float) -> bytes | None:
        """None if there is none yet; empty if there never will be."""
        has_exited = self._process.poll() is not None  # while a child of its own may hold the pipe open
        try:
            return self._lines.get(timeout=within)
        except Empty:
            return b"" if has_exited or not self._reader.is_alive() else None

    def lines_so_far(self) -> list[bytes]:
        return [line for _ in range(self._lines.qsize()) if (line := self._lines.get())]

    def has_read(self) -> bool:
        """Whether it took its first line, even just now."""
        for _ in range(10):
            if self.reading_since is None:
                time.sleep(_POLL / 10)
        return self.reading_since is not None

    def finish(self) -> int | None:
        """Ends its input. Returns its exit status, or None if it goes on running."""
        self._inputs.put(b"")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_WITHIN)
            self._reader.join(_POLL)
        return self._process.returncode

    def _write(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while line := self._inputs.get():
                stream.write(line)
                stream.flush()
                if self.reading_since is None:
                    self._until_read(stream)
                    self.reading_since = time.monotonic()

    def _until_read(self, stream: IO[bytes]) -> None:
        if sys.platform == "win32":
            with suppress(OSError):
                os.fsync(stream.fileno())  # on a pipe, FlushFileBuffers waits for the reader
        else:
            while select.select([self._unread], [], [], 0)[0]:
                time.sleep(_POLL / 25)

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while line := stream.readline(MOST_BYTES + 1):
                self._lines.put(line)
        self._lines.put(b"")


def _start(program: Program, stdin: int) -> subprocess.Popen[bytes]:
    first, *others = program.words
    try:
        return subprocess.Popen(
            [shutil.which(first) or first, *others],  # on Windows, `which` also finds npx.cmd for npx
            stdin=stdin,
            stdout=subprocess.PIPE,
            env={"PYTHONUNBUFFERED": "1", **os.environ},
        )
    except OSError as error:
        if os.path.isfile(first) and (usual := command_for(Path(first))) != first:  # noqa: PTH113
            why = f'it does not run by that name; try "exec:{usual}"'
        elif first == "cd" or "=" in first:
            why = """there is no shell; name one, as in "exec:sh -c 'cd red && ./bot'\""""
        elif isinstance(error, FileNotFoundError) and not Path(first).exists():
            why = f"there is no program called {first}"
        else:
            why = f"{error.strerror}; is it a program, with the right to run?"
        raise Failure(faults.one_line(f"cannot start {program}: {why}")) from None


def _action_in(line: bytes) -> Json | None:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(line), dict) and "type" in value:
            return value
    return None


def _wrote(line: bytes) -> str:
    return f"it wrote {faults.one_line(line[:200].decode(errors='replace')) or 'an empty line'}"


def _pass_on(line: bytes) -> None:
    write_all(sys.stderr.fileno(), line)
