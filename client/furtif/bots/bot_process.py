"""What runs in a bot file's own worker process."""

import asyncio
import faulthandler
import inspect
import io
import random
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import FrameType

from pydantic import BaseModel

from furtif.bots import faults
from furtif.bots.asking import Reply, Request, index_of
from furtif.bots.faults import Fault
from furtif.bots.loading import BotFile, Choose, load
from furtif.protocol.games import DEFAULT_GAME, Event
from furtif.protocol.messages import parse_field


class _OutOfTime(BaseException):
    """Raised in a bot's code, wherever it is, when its time is up."""


class BotRunner:
    """Loads a bot file, or raises `Failure`; then calls its `choose` for each `Request`."""

    def __init__(self, file: BotFile) -> None:
        # Before the bot's folder is on the path, where a file may hide a module that pydantic imports.
        parse_field(DEFAULT_GAME, "events", [])
        self._loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self._loop)
        _seed(0)
        self._file, self._bot = file, load(file)
        self._choose: Choose | None = None
        self._events: list[Event] = []
        self._stuck: Fault | None = None

    def __call__(self, request: Request) -> Reply:
        if request.new_game is not None:
            _seed(request.new_game)
            self._choose, self._events = None, []
        parse = partial(parse_field, request.view["game"])
        if self._bot.takes_events:
            self._events += parse("events", request.events)
        extra = {"events": self._events[:]} if self._bot.takes_events else {}
        view, prompt = parse("view", request.view), parse("prompt", request.prompt)
        began = time.perf_counter()
        try:
            self._choose = self._choose or self._bot.for_a_game()
            with self._interrupted_if_late(request), _keeping_frame(self._choose) as frames:
                answer = self._choose(view, prompt, **extra)
                if inspect.isawaitable(answer):
                    answer = self._loop.run_until_complete(answer)
            answer = answer.model_dump(warnings=False) if isinstance(answer, BaseModel) else answer
            choice: int | Fault | None = index_of(answer, request.prompt["legal"])
            if choice is None:
                where = faults.place(frames[0].f_code.co_filename, frames[0].f_lineno) if frames else None
                choice = faults.illegal(where or str(self._file), f"it returned {answer!r}", request.prompt)
        except BaseException as error:
            choice = faults.raised(error, self._file.path)
        return Reply(self._stuck or choice, time.perf_counter() - began)

    @contextmanager
    def _interrupted_if_late(self, request: Request) -> Iterator[None]:
        """Only to learn where it is stuck. The time limit itself is kept by the parent process."""
        within = request.within
        if sys.platform == "win32" or not within or signal.getsignal(signal.SIGALRM) != signal.SIG_DFL:
            yield  # there is no alarm, or the bot has one of its own
            return

        def interrupt(_: int, frame: FrameType | None) -> None:
            self._stuck = faults.hung(str(self._file), request.prompt, within, frame)
            raise _OutOfTime

        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, within)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            if signal.getsignal(signal.SIGALRM) is interrupt:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)


def serve_file(file: BotFile) -> Callable[[Request], Reply]:
    """A worker's set-up."""
    faulthandler.enable(all_threads=False)  # so that a crash in C code says where the bot was
    sys.breakpointhook = _refuse_breakpoint
    errors = sys.stderr
    assert isinstance(errors, io.TextIOWrapper)
    errors.reconfigure(encoding="utf-8", errors="backslashreplace")  # whatever the system's is for a pipe
    runner = BotRunner(file)

    def serve(request: Request) -> Reply:
        reply = runner(request)
        with suppress(ValueError):  # the bot has closed it
            errors.flush()
        return reply

    return serve


def _refuse_breakpoint(*_: object, **__: object) -> None:
    raise RuntimeError("breakpoint() has no keyboard here; it works under `furtif bot ask`")


@contextmanager
def _keeping_frame(function: Choose) -> Iterator[list[FrameType]]:
    """The list gets the frame of the function's call, which later tells the line that it returned from."""
    code, frames = getattr(inspect.unwrap(function), "__code__", None), list[FrameType]()

    def catch(frame: FrameType, *_: object) -> None:
        if frame.f_code is code:
            frames.append(frame)
            sys.setprofile(None)  # so that the rest runs at full speed

    if code and not sys.getprofile():
        sys.setprofile(catch)
    try:
        yield frames
    finally:
        if sys.getprofile() is catch:
            sys.setprofile(None)


def _seed(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed)
