"""Hoard pairs: move with odd cards, keep kings, take all the Ki there is, and fight with the best set."""

from collections import Counter

from furtif.client import Action, Prompt, RestView
from furtif.protocol.rest import Block, Dodge, Preview, Strike

WEAKEST_FIRST = "KQJA23456789T"


def choose(view: RestView, prompt: Prompt) -> Action:
    copies = Counter(card[0] for card in view.hand)

    def cost(move: Preview) -> tuple[int, bool, int, int]:
        rank = move.card[0]
        return copies[rank], rank == "K", -move.ki, WEAKEST_FIRST.index(rank)

    def force(action: Action) -> tuple[int, int]:
        if isinstance(action, Strike):
            return len(action.cards), WEAKEST_FIRST.index(action.cards[0][0])
        if isinstance(action, Dodge):
            armed = max(copies.values(), default=0) >= 2
            return 0, -len(action.seats) if armed else len(action.seats)
        return 0, isinstance(action, Block)

    if prompt.kind == "move":
        return prompt.legal[prompt.previews.index(min(prompt.previews, key=cost))]
    return max(prompt.legal, key=force)
