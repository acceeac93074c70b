"""What runs in a bot file's own worker process."""

import asyncio
import inspect
import json
import random
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from types import FrameType
from typing import NamedTuple

from pydantic import BaseModel

from furtif.bots import faults
from furtif.bots.faults import Fault
from furtif.bots.loading import BotFile, Choose, load
from furtif.protocol.games import DEFAULT_GAME, Event
from furtif.protocol.messages import parse_field
from furtif.protocol.wire import Json

_MOST_LISTED = 12


class Request(NamedTuple):
    """One decision for the bot to make."""

    new_game: int | None
    """The seed for `random`, if this is the first request of a game."""
    view: Json
    prompt: Json
    events: Sequence[Json]
    """Since the last request."""


class Reply(NamedTuple):
    choice: int | Fault
    """An index into the legal actions."""
    seconds: float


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
            with _keeping_frame(self._choose) as frames:
                answer = self._choose(view, prompt, **extra)
                if inspect.isawaitable(answer):
                    answer = self._loop.run_until_complete(answer)
            answer = answer.model_dump(warnings=False) if isinstance(answer, BaseModel) else answer
            choice: int | Fault | None = _index_of(answer, request.prompt["legal"])
            if choice is None:
                where = faults.place(frames[0].f_code.co_filename, frames[0].f_lineno) if frames else None
                choice = Fault("illegal", where or str(self._file.path), _why(answer, request.prompt))
        except BaseException as error:
            choice = faults.raised(error, self._file.path)
        return Reply(choice, time.perf_counter() - began)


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


def _index_of(answer: object, legal: list[Json]) -> int | None:
    if not isinstance(answer, Mapping):
        return None
    with suppress(TypeError, ValueError):
        meant = {k: sorted(v) if isinstance(v, list | tuple) else v for k, v in answer.items()}
        for index, legal_action in enumerate(legal):  # `==` lets numpy's numbers through, but true for 1 too
            alike = ((type(v) is bool) == (type(meant[k]) is bool) for k, v in legal_action.items())
            if legal_action == meant and all(alike):
                return index
    return None


def _why(answer: object, prompt: Json) -> str:
    legal = [json.dumps(action) for action in prompt["legal"]]
    more = f" and {len(legal) - _MOST_LISTED} more" if len(legal) > _MOST_LISTED else ""
    return (
        f"it returned {faults.one_line(repr(answer))} to a {prompt['kind']} prompt; "
        f"legal: {', '.join(legal[:_MOST_LISTED])}{more}"
    )
