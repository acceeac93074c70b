"""A bot for 4 Royaumes. The fields of `view` and `prompt` are in Furtif's docs/protocol.md."""

import random

from furtif.client import Action, Prompt, RoyaumesView
from furtif.protocol.royaumes import Cost, Explore, Go


def choose(view: RoyaumesView, prompt: Prompt) -> Action:
    """Return one of `prompt.legal`. Add a parameter `events` to get all that you have seen in this game."""
    visited = {tile.id for tile in view.tiles if tile.visited}

    def worth(action: Action, cost: Cost | None) -> float:
        # Something to try: find the items that a card asks for, and heal before a fight.
        if isinstance(action, Explore):
            return 100
        if cost and (cost.fatal or cost.blocked):
            return -100
        novelty = 0 if not isinstance(action, Go) else 2 if action.to in visited else 10
        return novelty - (cost.most if cost else 0) + random.random()

    costs = prompt.costs or [None] * len(prompt.legal)
    return max(zip(prompt.legal, costs, strict=True), key=lambda pair: worth(*pair))[0]
