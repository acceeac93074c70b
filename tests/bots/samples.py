"""Bot files for the tests."""

import sys
from textwrap import dedent

from furtif.bots.loading import BotFile
from furtif.bots.program import Program
from furtif.games import GAMES
from furtif.games.interface import Observation, prompt_of, view_of

AUDITOR = """
    import asyncio

    class Auditor:
        def __init__(self):
            self.heard = []

        async def choose(self, view, prompt, events):
            await asyncio.sleep(0)
            assert events[: len(self.heard)] == self.heard
            self.heard = events
            assert [event.type for event in events].count("dealt") == 1
            assert [event.turn for event in events if event.type == "turn"] == [*range(1, view.turn + 1)]
            dodged = any(each.type == "dodged" and each.seat == view.seat and each.seats for each in events)
            for drew in (event for event in events if event.type == "drew" and not dodged):
                assert len(drew.cards) == (drew.count if drew.seat == view.seat else 0)
            return prompt.legal[0]
"""
"""Raises unless it is made once a game, and its events are just what its seat saw in that game."""


def written(folder, source, name="mine.py"):
    path = folder / name
    path.write_text(dedent(source).lstrip("\n"), "utf-8")
    return BotFile(path)


def program(file):
    return Program((sys.executable, str(file.path)))


def first_sight():
    game = GAMES["rest"]
    match, _ = game.deal(2, game.options(pace="instant"), "seed", game.rules_version)
    return Observation(
        view_of(match, 0), prompt_of(match, 0) | {"id": 1, "ms_left": None, "starts_in": 0}, [], {}
    )
