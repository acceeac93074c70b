"""A whole game, played by chance under the bare rules."""

from furtif.games.interface import prompt_of, view_of

MOST_INPUTS = 5000


def play_out(game, match, rng, material, looking=0.0):
    """Returns the inputs. `looking` is the share of them that a house bot chooses, from its view."""
    inputs = []
    while match.decisions:
        assert len(inputs) < MOST_INPUTS, "the game does not end"
        seat = rng.choice(list(match.decisions))
        legal = match.decisions[seat].legal
        if game.can_give_up and rng.random() < 0.02:
            inputs.append({"seat": None, "action": None, "by": "player"})
            match.give_up()
            continue
        if rng.random() < looking:
            action = game.choose("normal", view_of(match, seat), prompt_of(match, seat), rng, material)
            assert action in legal, "a house bot chose what is not legal"
        else:
            action = rng.choice(legal)
        inputs.append({"seat": seat, "action": action, "by": rng.choice(("player", "bot", "timeout"))})
        match.apply(seat, action)
    assert match.winners is not None, "the game stopped with no result"
    return inputs
