from random import Random

from furtif.games import GAMES
from furtif.games.interface import prompt_of, view_of

GAME = GAMES["rest"]


def played(seed, follows):
    """The seat-0 steps that were advised, and the finished match."""
    match, rng, steps = GAME.deal(2, GAME.options(lesson=True), str(seed), 1)[0], Random(seed), []
    while match.decisions:
        seat = next(iter(match.decisions))
        prompt = prompt_of(match, seat)
        steps += [prompt["advice"]["step"]] if seat == 0 and "advice" in prompt else []
        action = GAME.choose("normal", view_of(match, seat), prompt, rng)
        match.apply(seat, action if seat or follows else rng.choice(prompt["legal"]))
    return steps, match


def test_whatever_the_seed_the_advice_shows_each_rule_and_wins():
    for seed in range(20):
        steps, match = played(seed, follows=True)
        assert steps == ["move", "cross", "battle", "stealth", "dodge", "bait", "block", "finish"]
        assert match.winners == [0]


def test_a_game_that_leaves_the_script_goes_on_to_its_end():
    assert all(played(seed, follows=False)[1].winners for seed in range(20))
