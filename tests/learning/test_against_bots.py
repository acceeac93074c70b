from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from furtif.games.interface import prompt_of, view_of
from furtif.learning import index_of
from furtif.learning.against_bots import RestGymEnv
from furtif.learning.setting_up import REST


def episode(env, seed, level="easy"):
    """A house bot plays for the learner. Returns what the last step did."""
    observation, info = env.reset(seed=seed)
    rng = Random(seed)
    while True:
        view, prompt = view_of(env._match, env._seat), prompt_of(env._match, env._seat)
        allowed = sorted(index_of(action, view) for action in prompt["legal"])
        for mask in (observation["action_mask"], info["action_mask"], env.action_masks()):
            assert list(np.flatnonzero(mask)) == allowed
        action = index_of(REST.choose(level, view, prompt, rng), view)
        observation, reward, terminated, truncated, info = env.step(action)
        if terminated or truncated:
            return reward, terminated, truncated
        assert reward == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("against", "seats"), [("easy", 5), ("normal", 2), ("hard", 3)])
def test_gymnasium_accepts_it(against, seats):
    check_env(gymnasium.make("furtif.learning:furtif/Rest-v0", against=against, seats=seats).unwrapped)


def test_the_level_is_the_opponents_and_the_seat_varies():
    won, seats = {}, set()
    for against in ("easy", "normal"):
        env, won[against] = RestGymEnv(against), 0
        for seed in range(60):
            won[against] += episode(env, seed)[0] == 1
            seats.add(env._seat)
    assert won["easy"] > won["normal"] + 8
    assert seats == {0, 1}


def test_an_episode_ends_when_the_learner_is_out_and_a_seed_repeats_it():
    env = RestGymEnv("easy", 5, open=True)
    ends = [(episode(env, seed), env._match.winners) for seed in range(20)]
    assert {end for end, _ in ends} == {(1, True, False), (-0.25, True, False)}
    assert any(winners is None for _, winners in ends)
    assert (episode(env, 3), env._match.winners) == ends[3]


def test_a_long_game_is_truncated_with_no_reward():
    assert episode(RestGymEnv("easy", 5, max_turns=1), 0) == (0, False, True)


def test_a_forbidden_action_loses_and_mistakes_are_named():
    for wrong in ({"against": "best"}, {"seats": 1}, {"brawl": 3}):
        with pytest.raises(ValueError, match=next(iter(wrong))):
            RestGymEnv(**wrong)
    env = RestGymEnv(seats=3)
    env.reset(seed=0)
    _, reward, terminated, _, info = env.step(267)
    assert (reward, terminated, info["illegal"]) == (-1, True, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
