"""Who can sit at a table: a house bot, or a file or a program in a process of its own.

A process, because a thread could not be stopped, nor be kept from holding up the connection; and so that
two bots share no modules and no `random`.
"""

import time
from contextlib import suppress
from functools import partial
from random import Random
from typing import NamedTuple, Protocol, Self

from furtif.bots import faults
from furtif.bots.asking import LOAD_WITHIN, Reply, Request
from furtif.bots.bot_process import serve_file
from furtif.bots.faults import Fault, LoadFailure
from furtif.bots.loading import Bot, BotFile
from furtif.bots.notes import Note
from furtif.bots.printed import PrintCollector
from furtif.bots.program import Program
from furtif.bots.program_process import EXIT_WITHIN, ProgramRunner
from furtif.games.interface import Game, Observation
from furtif.protocol.wire import Json, Level
from furtif.system.failure import Failure
from furtif.system.workers import Worker, WorkerDied

_GRACE = 1.0
"""Seconds past a limit that a worker has to say where its bot is stuck."""


class Answer(NamedTuple):
    action: Json
    """Always legal: after a fault it is picked at random, so that a broken bot does not look strong."""
    seconds: float | None
    """None if the bot hung or died."""
    fault: Fault | None = None
    note: Note | None = None
    """What it printed, which is private. A house bot leaves none."""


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
    """A Python file or a program, in a worker process. Entering loads it, or raises `LoadFailure`.

    That a program cannot start may show only at its first decision, as an `unloadable` fault. After any other
    fatal fault, the next decision loads the bot again. With `echo`, what it prints goes to standard error.
    """

    def __init__(self, bot: Bot, *, echo: bool = True) -> None:
        self._bot, self._echo, self._rng = bot, echo, Random()
        self._worker: Worker | None = None
        self._events_sent: int | None = None
        """How many of this game's events the worker has; None if it has not heard of this game."""
        self._given_seed: int | None = None
        self._unloadable: Fault | None = None
        """It is not tried again, since each try may take a minute."""
        self._is_thinking = self._has_started = False
        self._new_seed: int | None = None
        """What it was given to begin a game with, if it was at this decision."""

    def __enter__(self) -> Self:
        self._prints = PrintCollector(self._echo)
        try:
            self._load()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        if worker := self._worker:
            if isinstance(self._bot, Program) and not self._is_thinking:
                with suppress(TimeoutError, WorkerDied):
                    worker.call(None, EXIT_WITHIN + _GRACE)  # it may have something to save
            worker.kill()
        self._prints.take()  # so that its last words are passed on
        self._prints.close()

    def begin(self, seed: int) -> None:
        self._rng.seed(seed)
        self._events_sent = self._given_seed = None

    def begin_again(self, seed: int) -> None:
        """A game in which the bot gets this very seed, as a `Note` has it."""
        self._events_sent, self._given_seed = None, seed

    def answer(self, observation: Observation, within: float | None) -> Answer:
        self._is_thinking, self._new_seed = True, None
        choice, seconds = self._ask(observation, within)
        self._is_thinking = False
        prompt = observation.prompt
        if isinstance(choice, Fault) and choice.is_fatal and self._worker:
            self._worker.kill()
            self._worker = None
        note = Note(len(observation.events), prompt["kind"], self._new_seed, self._prints.take())
        if not isinstance(choice, Fault):
            self._has_started = True
            return Answer(prompt["legal"][choice], seconds, None, note)
        if choice.kind in ("died", "unloadable") and not choice.traceback:
            choice = choice._replace(traceback=faults.end_of(note.printed))
        if choice.kind != "unloadable":
            self._has_started = True
        elif self._has_started:
            where = faults.one_line(str(self._bot))
            choice = Fault("died", where, f"it could not be started again: {choice}", choice.traceback)
        else:
            self._unloadable = choice
        fault = choice._replace(view=observation.view, prompt=prompt)
        action = self._rng.choice(prompt["legal"])
        return Answer(action, None if fault.is_fatal else seconds, fault, note._replace(fault=fault))

    def _ask(self, observation: Observation, within: float | None) -> Reply:
        prompt, where = observation.prompt, faults.one_line(str(self._bot))
        # A program's worker keeps the time itself, and also waits for the program to start.
        grace = _GRACE + (LOAD_WITHIN + EXIT_WITHIN if isinstance(self._bot, Program) else 0)
        try:
            worker = self._worker or self._load()
            if self._events_sent is None:
                self._new_seed = self._rng.getrandbits(32) if self._given_seed is None else self._given_seed
            events, self._events_sent = observation.events[self._events_sent :], len(observation.events)
            request = Request(self._new_seed, observation.view, prompt, events, within)
            reply: Reply = worker.call(request, within and within + grace)
        except LoadFailure as failure:
            return Reply(failure.fault, 0)
        except TimeoutError:
            return Reply(faults.hung(where, prompt, within or 0), 0)
        except (WorkerDied, Failure) as death:
            return Reply(Fault("died", where, f"its process died ({death})"), 0)
        if within and reply.seconds > within and isinstance(self._bot, BotFile):
            is_told = isinstance(reply.choice, Fault) and reply.choice.kind == "hung"
            return reply if is_told else Reply(faults.hung(where, prompt, within), 0)
        return reply

    def _load(self) -> Worker:
        if self._unloadable:
            raise LoadFailure(self._unloadable)
        bot = self._bot
        setup = (
            partial(ProgramRunner, bot, LOAD_WITHIN) if isinstance(bot, Program) else partial(serve_file, bot)
        )
        self._worker, self._events_sent = Worker(stderr=self._prints.pipe), None
        try:
            self._worker.call(setup, LOAD_WITHIN + _GRACE)
            return self._worker
        except LoadFailure:
            raise
        except Failure as failure:
            cause = str(failure)
        except TimeoutError:
            cause = f"cannot load {bot}: it was still running after {LOAD_WITHIN:g} s"
        except WorkerDied as death:
            cause = f"cannot load {bot}: its process died ({death})"
        raise LoadFailure(Fault("unloadable", str(bot), cause, faults.end_of(self._prints.take())))
