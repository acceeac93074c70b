"""A bot's own process: it loads the file, then answers questions until it is ended."""

import asyncio
import inspect
import json
import os
import random
import sys
import time
from collections.abc import Mapping, Sequence
from types import FrameType
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter

from furtif.bots import faults
from furtif.bots.faults import Fault
from furtif.bots.loading import BotFile, Choose, load
from furtif.protocol.messages import Event, Prompt, View
from furtif.protocol.wire import Json
from furtif.system.failure import Failure
from furtif.system.workers import Pipe

_MOST_LISTED = 12


class Question(NamedTuple):
    new_game: int | None
    """The seed for `random`, if this is the first question of a game."""
    view: Json
    prompt: Json
    events: Sequence[Json]
    """Since the last question."""


class Reply(NamedTuple):
    choice: int | Fault
    """An index into the legal actions."""
    seconds: float


def serve(pipe: Pipe, file: BotFile) -> None:
    """Sends whether the bot takes events, or the `Failure` to load it; then a `Reply` to each `Question`."""
    os.dup2(2, 1)  # what a bot prints must not spoil `--json`
    sys.stdout = sys.stderr
    _seed(0)
    try:
        seat = _Seat(file)
    except Failure as failure:
        pipe.send(failure)
        return
    pipe.send(seat.bot.takes_events)
    while True:
        pipe.send(seat.answer(pipe.recv()))


class _Seat:
    def __init__(self, file: BotFile) -> None:
        # Before the bot's folder is on the path, where a file of theirs may hide a module that these import.
        self._views: TypeAdapter[View] = TypeAdapter(View)
        self._news = TypeAdapter(list[Event])
        self._loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self._loop)
        self._file, self.bot = file, load(file)
        self._choose: Choose | None = None
        self._events: list[Event] = []

    def answer(self, question: Question) -> Reply:
        if question.new_game is not None:
            _seed(question.new_game)
            self._choose, self._events = None, []
        self._events += self._news.validate_python(question.events)
        view, prompt = self._views.validate_python(question.view), Prompt.model_validate(question.prompt)
        began = time.perf_counter()
        try:
            self._choose = self._choose or self.bot.for_a_game()
            with _Exit(self._choose) as left:
                answer = self._call(self._choose, view, prompt)
            choice: int | Fault | None = _index_of(answer, question.prompt["legal"])
            if choice is None:
                choice = Fault("illegal", left.where or str(self._file.path), _why(answer, question.prompt))
        except BaseException as error:
            choice = faults.raised(error, self._file.path)
        return Reply(choice, time.perf_counter() - began)

    def _call(self, choose: Choose, view: View, prompt: Prompt) -> object:
        extra = {"events": self._events[:]} if self.bot.takes_events else {}
        answer = choose(view, prompt, **extra)
        return self._loop.run_until_complete(answer) if inspect.isawaitable(answer) else answer


class _Exit:
    """Finds the line that a function returned from, by keeping its frame. Only the call itself is traced."""

    def __init__(self, function: Choose) -> None:
        self._code = getattr(inspect.unwrap(function), "__code__", None)
        self._frame: FrameType | None = None

    def __enter__(self) -> "_Exit":
        if self._code and not sys.getprofile():
            sys.setprofile(self._catch)
        return self

    def __exit__(self, *_: object) -> None:
        if sys.getprofile() == self._catch:
            sys.setprofile(None)

    def _catch(self, frame: FrameType, *_: object) -> None:
        if frame.f_code is self._code:
            self._frame = frame
            sys.setprofile(None)

    @property
    def where(self) -> str | None:
        return self._frame and faults.place(self._frame.f_code.co_filename, self._frame.f_lineno)


def _seed(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed)


def _plain(answer: object) -> object:
    return answer.model_dump(warnings=False) if isinstance(answer, BaseModel) else answer


def _index_of(answer: object, legal: list[Json]) -> int | None:
    fields = _plain(answer)
    if not isinstance(fields, Mapping):
        return None
    try:
        return legal.index({k: sorted(v) if isinstance(v, list | tuple) else v for k, v in fields.items()})
    except (TypeError, ValueError):
        return None


def _why(answer: object, prompt: Json) -> str:
    legal = [json.dumps(action) for action in prompt["legal"]]
    more = f" and {len(legal) - _MOST_LISTED} more" if len(legal) > _MOST_LISTED else ""
    return (
        f"it returned {faults.one_line(repr(_plain(answer)))} to a {prompt['kind']} prompt; "
        f"legal: {', '.join(legal[:_MOST_LISTED])}{more}"
    )
