"""A bot for REST. The fields of `view` and `prompt` are in Furtif's docs/protocol.md."""

from furtif.client import Action, Prompt, RestView
from furtif.protocol.rest import Preview, Strike

WEAKEST_FIRST = "KQJA23456789T"


def choose(view: RestView, prompt: Prompt) -> Action:
    """Return one of `prompt.legal`. Add a parameter `events` to get all that you have seen in this game."""
    ranks = [card[0] for card in view.hand]
    has_a_pair = len(set(ranks)) < len(ranks)

    def worth_of_move(move: Preview) -> float:
        # Whoever jumps furthest leads the battle, and a pair is hard to answer. A short move draws two cards.
        # Something to try: look at where the others stand, in `view.players`.
        rank = move.card[0]
        worth_of_keeping = 10 * (ranks.count(rank) > 1) + 8 * (rank == "K") + WEAKEST_FIRST.index(rank) / 3
        return (move.momentum if has_a_pair else -move.momentum) - worth_of_keeping

    if prompt.kind == "move":
        return prompt.legal[prompt.previews.index(max(prompt.previews, key=worth_of_move))]
    if strikes := [action for action in prompt.legal if isinstance(action, Strike)]:
        return max(strikes, key=lambda strike: (len(strike.cards), WEAKEST_FIRST.index(strike.cards[0][0])))
    if prompt.kind == "dodge" and not has_a_pair:
        return prompt.legal[-1]  # dodge everybody
    return prompt.legal[0]  # dodge nobody; block if you can, or else yield
