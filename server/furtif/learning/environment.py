"""The environment. Simultaneous choices are asked for one by one, and stay hidden until all are in."""

from random import Random
from typing import Any

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper
from pydantic import ValidationError

from furtif.games.interface import Match, view_of
from furtif.games.rest import Rest
from furtif.learning.actions import ACTIONS, index_of
from furtif.learning.drawing import drawn
from furtif.learning.observations import Observation, observation_of
from furtif.protocol.errors import first_problem
from furtif.protocol.rest import RestOptions

_REST = Rest()
_RENDER_MODES = ["ansi", "human"]


def rest_env(
    seats: int = 2, *, render_mode: str | None = None, max_turns: int = 500, **options: object
) -> AECEnv[str, Observation, int | None]:
    """`options` are a room's: `showdown`, `open` and `brawl`. A game is truncated after `max_turns`."""
    if seats not in _REST.seats:
        raise ValueError(f"REST is for {_REST.seats[0]} to {_REST.seats[-1]} seats, not {seats!r}")
    if render_mode not in (None, *_RENDER_MODES):
        raise ValueError(f"render_mode is {' or '.join(_RENDER_MODES)}, not {render_mode!r}")
    if max_turns < 1:
        raise ValueError("max_turns is at least 1")
    try:
        rules = RestOptions.model_validate(options | {"pace": "instant"})
    except ValidationError as error:
        raise ValueError(f"option {first_problem(error)}") from None
    return OrderEnforcingWrapper(RestEnv(seats, rules, render_mode, max_turns))


def _action_space() -> spaces.Space[Any]:
    return spaces.Discrete(len(ACTIONS))


def _observation_space(shape: tuple[int, ...]) -> spaces.Space[Any]:
    mask = spaces.Box(0, 1, (len(ACTIONS),), np.int8)
    return spaces.Dict(observation=spaces.Box(0, 1, shape, np.float32), action_mask=mask)


class RestEnv(AECEnv[str, Observation, int | None]):
    def __init__(self, seats: int, options: RestOptions, render_mode: str | None, max_turns: int) -> None:
        self.metadata = {"name": "furtif_rest_v0", "render_modes": _RENDER_MODES, "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self._options, self._max_turns, self._seeds = options, max_turns, Random()
        self._match = self._deal()
        shape = self.observe(self.possible_agents[0])["observation"].shape
        self.action_spaces = {agent: _action_space() for agent in self.possible_agents}
        self.observation_spaces = {agent: _observation_space(shape) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """One seed settles this deal and all those that follow."""
        if seed is not None:
            self._seeds.seed(int(seed))
        self._match = self._deal()
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._move_on()

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        decision = self._match.decisions.get(seat)
        return observation_of(view_of(self._match, seat), decision.legal if decision else ())

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        seat = self.possible_agents.index(agent)
        view = view_of(self._match, seat)
        legal = {index_of(each, view): each for each in self._match.decisions[seat].legal}
        if action is None or int(action) not in legal:
            raise ValueError(f"{agent} cannot play {action}; its action_mask allows {sorted(legal)}")
        self._match.apply(seat, legal[int(action)])
        self._move_on()

    def render(self) -> str | None:
        """The table as the agent to play sees it."""
        if self.render_mode is None:
            logger.warn("render() does nothing unless rest_env is given a render_mode")
            return None
        view = view_of(self._match, self.possible_agents.index(self.agent_selection))
        text = drawn(view, self.possible_agents)
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """It holds nothing to release."""

    def _deal(self) -> Match:
        seed = self._seeds.randbytes(32).hex()
        return _REST.deal(len(self.possible_agents), self._options, seed, _REST.rules_version)[0]

    def _move_on(self) -> None:
        """The only rewards come at the end, and add up to 0."""
        if (winners := self._match.winners) is not None:
            loss = -1 / (len(self.agents) - 1)
            self.rewards = {agent: 1.0 if seat in winners else loss for seat, agent in enumerate(self.agents)}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        else:
            self.agent_selection = self.possible_agents[next(iter(self._match.decisions))]
            if self._match.public_view()["turn"] > self._max_turns:
                self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()
