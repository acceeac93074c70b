"""Tries each action in many imagined games, and plays the one that wins most."""

import random

from furtif.bots import imagine
from furtif.client import Action, Event, Prompt, RestView

WORLDS = 24
"""For each round of a decision. More play better, and take longer."""
HEAD_START = 3
"""In wins. A few games are mostly luck, so a rule of thumb stands unless it is clearly beaten."""


def choose(view: RestView, prompt: Prompt, events: list[Event]) -> Action:
    me, actions = view.seat or 0, prompt.legal
    usual = imagine(view, prompt, events, random).suggest(me, "normal")
    if usual.type in ("block", "yield"):
        return usual
    wins = {index: HEAD_START * (action == usual) for index, action in enumerate(actions)}
    while len(wins) > 1:
        for _ in range(WORLDS):
            world = imagine(view, prompt, events, random)  # the same guess for each action: a fair race
            for index in wins:
                trial = world.copy()
                trial.apply(me, actions[index])
                wins[index] += me in trial.play_out()
        best_first = sorted(wins, key=lambda index: -wins[index])
        wins = {index: wins[index] for index in best_first[: min(3, len(wins) - 1)]}  # drop the worst
    return actions[next(iter(wins))]
