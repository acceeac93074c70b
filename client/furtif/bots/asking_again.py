"""Puts a past decision to a bot again, after those that led up to it."""

import os
import pdb
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from furtif.bots.asking import Request
from furtif.bots.bot_process import BotRunner
from furtif.bots.faults import Fault
from furtif.bots.loading import Bot, BotFile
from furtif.bots.looking_back import PastDecision
from furtif.bots.players import FileBot
from furtif.games.interface import Observation
from furtif.protocol.wire import Json


def lead_up(past: Sequence[PastDecision]) -> tuple[int, list[Observation]]:
    """The bot's seed, and what it was asked from when it began until the last of these decisions.

    With both, a bot that remembers things, or draws at random, does again what it did.
    """
    seed, asked = 0, list[Observation]()
    has_notes = any(each.note for each in past)
    for each in past:
        if each.note and each.note.seed is not None:
            seed, asked = each.note.seed, []
        fault = each.note and each.note.fault
        if fault and fault.view and fault.prompt:  # on a server, another seat may have committed since
            asked.append(each.observation._replace(view=fault.view, prompt=fault.prompt))
        elif each.note or not has_notes or each is past[-1]:
            asked.append(each.observation)
    return seed, asked


def requests(seed: int, asked: Sequence[Observation]) -> Iterator[Request]:
    heard: int | None = None
    for each in asked:
        yield Request(seed if heard is None else None, each.view, each.prompt, each.events[heard:])
        heard = len(each.events)


def ask_again(bot: Bot, seed: int, asked: Sequence[Observation]) -> Json | Fault:
    """Its answer to the last. What it prints at the others is dropped."""
    if isinstance(bot, BotFile):
        return _ask_in_this_process(bot, list(requests(seed, asked)))
    with FileBot(bot, echo=False) as player:
        player.begin_again(seed)
        for observation in asked:
            answer = player.answer(observation, None if observation is asked[-1] else 10.0)
    print(answer.note.printed if answer.note else "", end="", file=sys.stderr)
    return answer.fault._replace(traceback="") if answer.fault else answer.action


def _ask_in_this_process(file: BotFile, asked: list[Request]) -> Json | Fault:
    runner = BotRunner(file)
    *earlier, last = asked
    with _unseen():
        for request in earlier:
            if isinstance(fault := runner(request).choice, Fault) and fault.cause == "KeyboardInterrupt":
                return fault._replace(cause="it was interrupted at an earlier decision, which --fresh skips")
    choice = runner(last).choice
    return choice if isinstance(choice, Fault) else last.prompt["legal"][choice]


@contextmanager
def _unseen() -> Iterator[None]:
    """Nothing is printed, and no breakpoint stops."""
    hooks = sys.breakpointhook, pdb.set_trace
    sys.breakpointhook = pdb.set_trace = lambda *_, **__: None
    try:
        with (
            Path(os.devnull).open("w", encoding="utf-8") as null,
            redirect_stdout(null),
            redirect_stderr(null),
        ):
            yield
    finally:
        sys.breakpointhook, pdb.set_trace = hooks
