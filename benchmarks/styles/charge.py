"""Always charge: run at the nearest opponent as fast as possible, never dodge, and strike hardest."""

from furtif.client import Action, Prompt, RestView
from furtif.protocol.rest import Block, Dodge, Preview, Strike

WEAKEST_FIRST = "KQJA23456789T"


def choose(view: RestView, prompt: Prompt) -> Action:
    if prompt.kind != "move":
        return max(prompt.legal, key=force)
    here = next(player.square or 0 for seat, player in enumerate(view.players) if seat == view.seat)
    others = [
        player.square for seat, player in enumerate(view.players) if player.square and seat != view.seat
    ]
    target = min(others, key=lambda square: abs(square - here))

    def dash(move: Preview) -> tuple[bool, int, int]:
        towards = (move.square - here) * (target - here) >= 0 and move.momentum > 0
        return towards, move.momentum, -sum(card[0] == move.card[0] for card in view.hand)

    return prompt.legal[prompt.previews.index(max(prompt.previews, key=dash))]


def force(action: Action) -> tuple[int, int]:
    if isinstance(action, Strike):
        return len(action.cards), WEAKEST_FIRST.index(action.cards[0][0])
    if isinstance(action, Dodge):
        return 0, -len(action.seats)
    return 0, isinstance(action, Block)
