"""Tries each action in many imagined games, and plays the one that wins most."""

import random

from furtif.bots import imagine
from furtif.client import Action, Event, Prompt, RestView
from furtif.protocol.rest import Strike

WORLDS = 16
"""For each round of a decision. More play better, and take longer."""


def choose(view: RestView, prompt: Prompt, events: list[Event]) -> Action:
    assert view.seat is not None
    actions = prompt.legal
    if strikes := [action for action in actions if isinstance(action, Strike)]:
        # Suits do not count in a battle, and a weak card is seldom worth a thought.
        kinds = {(len(each.cards), "KQJA23456789T".index(each.cards[0][0])): each for each in strikes}
        actions = [kinds[kind] for kind in sorted(kinds, reverse=True)[:3]]
    elif actions[0].type == "block":
        return actions[0]
    wins = dict.fromkeys(range(len(actions)), 0)
    while len(wins) > 1:
        for _ in range(WORLDS):
            world = imagine(view, prompt, events, random)  # the same guess for each action: a fair race
            for index in wins:
                trial = world.copy()
                trial.apply(view.seat, actions[index])
                wins[index] += view.seat in trial.play_out()
        best_first = sorted(wins, key=lambda index: -wins[index])
        wins = {index: wins[index] for index in best_first[: len(wins) * 3 // 4]}  # drop the worst
    return actions[next(iter(wins))]
