"""Keep away: make the move least likely to end in a fight, dodge everyone, and strike hardest if caught."""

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

    def danger(move: Preview) -> tuple[int, int, int]:
        fights = sum(
            ((here - start) * (move.square - end) < 0 or move.square == end)
            and not (move.stealthy and move.momentum > abs(end - start))
            for start in others
            for end in (*range(1, 11), start, start, start)  # three ranks are faces, which stay put
        )
        # Nobody can hide from a showdown, so it is better to lead it.
        exposure = -move.momentum if view.showdown_in == 0 else fights
        return exposure, sum(card[0] == move.card[0] for card in view.hand), move.card[0] == "K"

    return prompt.legal[prompt.previews.index(min(prompt.previews, key=danger))]


def force(action: Action) -> tuple[int, int]:
    if isinstance(action, Strike):
        return len(action.cards), WEAKEST_FIRST.index(action.cards[0][0])
    if isinstance(action, Dodge):
        return 0, len(action.seats)
    return 0, isinstance(action, Block)
