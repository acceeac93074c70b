"""A bot for REST. The fields of `view` and `prompt` are in Furtif's docs/protocol.md."""

from furtif.client import Action, Prompt, RestView
from furtif.protocol.rest import Strike

WEAKEST_FIRST = "KQJA23456789T"


def choose(view: RestView, prompt: Prompt) -> Action:
    """Return one of `prompt.legal`. Add a parameter `events` to get all that you have seen in this game."""
    if prompt.kind == "move":
        # Whoever jumps furthest leads the battle. Something to try: keep your pairs for the fight.
        momentum = [preview.momentum for preview in prompt.previews]
        return prompt.legal[momentum.index(max(momentum))]
    if strikes := [action for action in prompt.legal if isinstance(action, Strike)]:
        return max(strikes, key=lambda strike: (len(strike.cards), WEAKEST_FIRST.index(strike.cards[0][0])))
    return prompt.legal[0]  # dodge nobody; block if you can, or else yield
