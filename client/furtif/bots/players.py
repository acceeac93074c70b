"""Who can sit at a table: a house bot, or a file in a process of its own.

A process, because a thread could not be stopped, nor be kept from holding up the connection; and so that
two bots share no modules and no `random`.
"""

import time
from random import Random
from typing import NamedTuple, Protocol, Self

from furtif.bots import bot_process as answering
from furtif.bots.faults import Fault
from furtif.bots.loading import BotFile
from furtif.games.interface import Game, Observation
from furtif.protocol.wire import Json, Level
from furtif.system.failure import Failure
from furtif.system.workers import Child

LOAD_WITHIN = 60.0


class Answer(NamedTuple):
    action: Json
    """Always legal: after a fault it is picked at random, so that a broken bot does not look strong."""
    seconds: float | None
    """None if the bot gave no answer to time."""
    fault: Fault | None = None


class Player(Protocol):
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
    """Entering loads the file, or raises `Failure`. After a fatal fault, the next question loads it again."""

    def __init__(self, file: BotFile) -> None:
        self._file = file
        self._child: Child | None = None
        self._takes_events = False
        self._rng = Random()
        self._told: int | None = None
        """How many of this game's events the process has; None if it has not heard of this game."""

    def __enter__(self) -> Self:
        self._load()
        return self

    def __exit__(self, *_: object) -> None:
        self._kill()

    def begin(self, seed: int) -> None:
        self._rng.seed(seed)
        self._told = None

    def answer(self, observation: Observation, within: float | None) -> Answer:
        legal = observation.prompt["legal"]
        choice, seconds = self._ask(observation, within)
        if isinstance(choice, Fault):
            return Answer(self._rng.choice(legal), None if choice.is_fatal else seconds, choice)
        return Answer(legal[choice], seconds)

    def _ask(self, observation: Observation, within: float | None) -> answering.Reply:
        where = str(self._file.path)
        try:
            child = self._child or self._load()
        except Failure as failure:
            return answering.Reply(Fault("died", where, f"it could not be started again: {failure}"), 0)
        new_game = self._rng.getrandbits(32) if self._told is None else None
        news = observation.events[self._told :] if self._takes_events else []
        self._told = len(observation.events)
        child.send(answering.Question(new_game, observation.view, observation.prompt, news))
        try:
            reply: answering.Reply = child.receive(within)
            return reply
        except TimeoutError:
            fault = Fault(
                "hung", where, f"no answer to a {observation.prompt['kind']} prompt in {within:.3g} s"
            )
        except EOFError:
            fault = Fault("died", where, f"its process died ({child.cause_of_death()})")
        self._kill()
        return answering.Reply(fault, 0)

    def _load(self) -> Child:
        self._child = child = Child(answering.serve, self._file)
        self._told = None
        try:
            loaded = child.receive(LOAD_WITHIN)
        except TimeoutError:
            loaded = Failure(f"cannot load {self._file.path}: it was still running after {LOAD_WITHIN:g} s")
        except EOFError:
            loaded = Failure(f"cannot load {self._file.path}: its process died ({child.cause_of_death()})")
        except BaseException:
            self._kill()
            raise
        if isinstance(loaded, Failure):
            self._kill()
            raise loaded
        self._takes_events = loaded
        return child

    def _kill(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
