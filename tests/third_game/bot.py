"""A bot file for Dare. It fails unless all that it is given has Dare's own types."""

from furtif.protocol.games import GAME_MODELS
from tests.third_game.models import MODELS, DareMove, DareMoved, DareView, Gain, Stake

GAME_MODELS["dare"] = MODELS  # the registry's line, since a bot file runs in a process of its own


def choose(view, prompt, events):
    assert type(view) is DareView
    assert all(type(event) is DareMoved for event in events)
    assert {type(action) for action in prompt.legal} == {Stake if prompt.kind == "stake" else DareMove}
    assert {type(gain) for gain in prompt.gains} == {Gain}
    return max(zip(prompt.gains, prompt.legal, strict=True), key=lambda pair: pair[0].points)[1]
