"""Who can sit at a table: a house bot, or a file in a process of its own.

A process, because a thread could not be stopped, nor be kept from holding up the connection; and so that
two bots share no modules and no `random`.
"""

import time
from functools import partial
from random import Random
from typing import NamedTuple, Protocol, Self

from furtif.bots.bot_process import BotRunner, Request
from furtif.bots.faults import Fault
from furtif.bots.loading import BotFile
from furtif.games.interface import Game, Observation
from furtif.protocol.wire import Json, Level
from furtif.system.failure import Failure
from furtif.system.workers import Worker, WorkerDied

LOAD_WITHIN = 60.0


class Answer(NamedTuple):
    action: Json
    """Always legal: after a fault it is picked at random, so that a broken bot does not look strong."""
    seconds: float | None
    """None if the bot hung or died."""
    fault: Fault | None = None


class Player(Protocol):
    """Whatever decides for a seat."""

    def begin(self, seed: int) -> None:
        """A new game."""

    def answer(self, observation: Observation, within: float | None) -> Answer: ...


class HouseBot:
    def __init__(self, game: Game, level: Level) -> None:
        self._game, self._level, self._rng = game, level, Random()

    def begin(self, seed: int) -> None:
        self._rng.seed(seed)

    def answer(self, observation: Observation, within: float | None) -> Answer:
        began = time.perf_counter()
        action = self._game.think(self._level, observation, self._rng, lambda: False)
        return Answer(action, time.perf_counter() - began)


class FileBot:
    """A bot file in a worker process. Entering loads it, or raises `Failure`.

    After a fatal fault, the next decision loads it again.
    """

    def __init__(self, file: BotFile) -> None:
        self._file, self._rng = file, Random()
        self._worker: Worker | None = None
        self._events_sent: int | None = None
        """How many of this game's events the worker has; None if it has not heard of this game."""

    def __enter__(self) -> Self:
        self._load()
        return self

    def __exit__(self, *_: object) -> None:
        if self._worker:
            self._worker.kill()

    def begin(self, seed: int) -> None:
        self._rng.seed(seed)
        self._events_sent = None

    def answer(self, observation: Observation, within: float | None) -> Answer:
        prompt, where = observation.prompt, str(self._file.path)
        try:
            worker = self._worker or self._load()
            new_game = self._rng.getrandbits(32) if self._events_sent is None else None
            events, self._events_sent = observation.events[self._events_sent :], len(observation.events)
            choice, seconds = worker.call(Request(new_game, observation.view, prompt, events), within)
        except Failure as failure:
            fault = Fault("died", where, f"it could not be started again: {failure}")
        except TimeoutError:
            fault = Fault("hung", where, f"no answer to a {prompt['kind']} prompt in {within:.3g} s")
        except WorkerDied as death:
            fault = Fault("died", where, f"its process died ({death})")
        else:
            if isinstance(choice, Fault):
                return Answer(self._rng.choice(prompt["legal"]), seconds, choice)
            return Answer(prompt["legal"][choice], seconds)
        self._worker = None
        return Answer(self._rng.choice(prompt["legal"]), None, fault)

    def _load(self) -> Worker:
        self._worker, self._events_sent = Worker(), None
        try:
            self._worker.call(partial(BotRunner, self._file), LOAD_WITHIN)
        except TimeoutError:
            raise Failure(
                f"cannot load {self._file.path}: it was still running after {LOAD_WITHIN:g} s"
            ) from None
        except WorkerDied as death:
            raise Failure(f"cannot load {self._file.path}: its process died ({death})") from None
        return self._worker
