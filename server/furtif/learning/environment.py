"""The PettingZoo environment. Simultaneous choices are asked for one by one, and stay hidden."""

from random import Random
from typing import Any

from gymnasium import logger, spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from furtif.games.interface import Match, view_of
from furtif.learning.actions import index_of
from furtif.learning.drawing import drawn
from furtif.learning.observations import Observation, observation_of
from furtif.learning.setting_up import RENDER_MODES, REST, action_space, checked_options, observation_space
from furtif.protocol.rest import RestOptions


def rest_env(
    seats: int = 2, *, render_mode: str | None = None, max_turns: int = 500, **options: object
) -> AECEnv[str, Observation, int | None]:
    """`options` are a room's: `showdown`, `open` and `brawl`. A game is truncated after `max_turns`."""
    rules = checked_options(seats, render_mode, max_turns, options)
    return OrderEnforcingWrapper(RestEnv(seats, rules, render_mode, max_turns))


class RestEnv(AECEnv[str, Observation, int | None]):
    def __init__(self, seats: int, options: RestOptions, render_mode: str | None, max_turns: int) -> None:
        self.metadata = {"name": "furtif_rest_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self._options, self._max_turns, self._seeds = options, max_turns, Random()
        self._match = self._deal()
        self.action_spaces = {agent: action_space() for agent in self.possible_agents}
        self.observation_spaces = {agent: observation_space(seats) for agent in self.possible_agents}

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
        return REST.deal(len(self.possible_agents), self._options, seed, REST.rules_version)[0]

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
