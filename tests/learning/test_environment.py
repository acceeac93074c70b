import subprocess
import sys
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

from furtif.games.interface import view_of
from furtif.learning import action_of, rest_env

# PettingZoo warns of any observation that is a dict, unless the environment is on a list of its own.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array", "ignore:Observation space for each agent probably should be"
)


def turns(env, seed):
    """Plays at random, and gives each agent just before it acts."""
    rng = Random(seed)
    env.reset(seed=seed)
    while not (env.terminations[env.agent_selection] or env.truncations[env.agent_selection]):
        yield env.agent_selection
        env.step(rng.choice(np.flatnonzero(env.last()[0]["action_mask"])))


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_pettingzoo_accepts_it(seats):
    api_test(rest_env(seats, open=seats == 3), num_cycles=100)
    seed_test(lambda: rest_env(seats), num_cycles=30)
    assert rest_env(seats).observation_space("player_0")["observation"].shape == (
        215 + seats * (238 + seats),
    )


def test_it_renders_the_hand_of_the_agent_to_play_and_no_other():
    render_test(rest_env)
    env = rest_env(render_mode="ansi")
    env.reset(seed=1)
    mine, theirs = (env.unwrapped._match.state.players[seat].hand for seat in env.unwrapped._match.decisions)
    assert " ".join(mine) in env.render()
    assert not any(card in env.render() for card in theirs)


def test_the_mask_is_exactly_the_legal_actions_and_the_winner_takes_all():
    env, kinds = rest_env(5), set()
    for seed in range(5):
        for agent in turns(env, seed):
            match, seat = env.unwrapped._match, env.possible_agents.index(agent)
            allowed = [
                action_of(n, view_of(match, seat)) for n in np.flatnonzero(env.last()[0]["action_mask"])
            ]
            assert sorted(allowed, key=str) == sorted(match.decisions[seat].legal, key=str)
            kinds.update(action["type"] for action in allowed)
        assert env.rewards[f"player_{match.winners[0]}"] == 1
        assert sorted(env.rewards.values()) == [-0.25] * 4 + [1]
    assert kinds == {"move", "dodge", "strike", "block", "yield"}


def test_an_observation_does_not_change_with_what_the_seat_cannot_see():
    env, rng = rest_env(3), Random(0)
    for agent in turns(env, 2):
        real, seen = env.unwrapped._match, env.observe(agent)
        env.unwrapped._match = twin = real.copy()
        others = [seat for seat in range(3) if env.possible_agents[seat] != agent]
        piles = [twin.state.deck, *(twin.state.players[seat].hand for seat in others)]
        hidden = [card for pile in piles for card in pile]
        rng.shuffle(hidden)
        for pile in piles:
            pile[:] = [hidden.pop() for _ in pile]
        for seat in twin.state.sealed.keys() & others:
            twin.state.sealed[seat] = {"type": "move", "card": "KS"}
        assert all(np.array_equal(seen[part], env.observe(agent)[part]) for part in seen)
        twin.state.players[env.possible_agents.index(agent)].hand[:1] = twin.state.deck[:1]
        assert not twin.state.deck or not np.array_equal(
            seen["observation"], env.observe(agent)["observation"]
        )
        env.unwrapped._match = real


def test_a_long_game_is_truncated_with_no_reward():
    env = rest_env(5, max_turns=1)
    list(turns(env, 0))
    assert (all(env.truncations.values()), any(env.rewards.values())) == (True, False)


def test_mistakes_are_named():
    for wrong in ({"seats": 6}, {"render_mode": "rgb"}, {"brawl": 3}, {"max_turns": 0}):
        with pytest.raises(ValueError, match=next(iter(wrong))):
            rest_env(**wrong)
    env = rest_env()
    env.reset()
    with pytest.raises(ValueError, match="cannot play 267"):
        env.step(267)


def test_without_the_extra_the_error_says_how_to_get_it():
    code = "import sys; sys.modules['numpy'] = None; import furtif.learning"
    told = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert told.endswith('needs numpy; in a clone of Furtif, run: pip install ".[learning]"\n')
