"""The Gymnasium environment: one learner, against house bots in the other seats."""

from random import Random
from typing import Any, SupportsInt

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from furtif.games import interface
from furtif.games.interface import Event, Match, prompt_of, view_of
from furtif.learning.actions import index_of
from furtif.learning.drawing import drawn
from furtif.learning.observations import Observation, observation_of
from furtif.learning.setting_up import RENDER_MODES, REST, action_space, checked_options, observation_space
from furtif.protocol.wire import Json, Level

GYMNASIUM_ID = "furtif/Rest-v0"


class RestGymEnv(gymnasium.Env[Observation, SupportsInt]):
    """An episode is one game, in a seat that is drawn for it. It ends as soon as the learner is out."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012 (Gymnasium reads it off the class)

    def __init__(
        self,
        against: Level = "normal",
        seats: int = 2,
        *,
        render_mode: str | None = None,
        max_turns: int = 500,
        **options: object,
    ) -> None:
        """`options` are a room's: `showdown`, `open` and `brawl`. A game is truncated after `max_turns`."""
        if against not in REST.levels:
            raise ValueError(f"against is one of {', '.join(REST.levels)}, not {against!r}")
        self._options = checked_options(seats, render_mode, max_turns, options)
        self._level, self._seats, self._max_turns = against, seats, max_turns
        self.render_mode = render_mode
        self.action_space, self.observation_space = action_space(), observation_space(seats)
        self._match: Match = REST.deal(seats, self._options, "", REST.rules_version)[0]
        self._seat, self._bots_rng, self._is_playing = 0, Random(), False
        self._events: list[Event] = []

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Json]:
        """One seed settles this deal, the bots' play, and all the episodes that follow."""
        super().reset(seed=seed)
        self._seat = int(self.np_random.integers(self._seats))
        self._bots_rng.seed(self.np_random.bytes(16))
        deal = self.np_random.bytes(32).hex()
        self._match, step = REST.deal(self._seats, self._options, deal, REST.rules_version)
        self._events, self._is_playing = list(step.events), True
        self._let_the_bots_play()
        return self._observed()

    def step(self, action: SupportsInt) -> tuple[Observation, float, bool, bool, Json]:
        """An action that the mask forbids loses the game: Gymnasium's tools do not all know of masks."""
        if not self._is_playing:
            raise ResetNeeded("no game is being played; call reset()")
        chosen = self._legal().get(int(action))
        if chosen:
            self._events += self._match.apply(self._seat, chosen).events
            self._let_the_bots_play()
        has_won = self._match.winners == [self._seat]
        has_lost = not chosen or REST.is_out(self._match, self._seat)
        terminated = has_won or has_lost
        truncated = not terminated and self._match.public_view()["turn"] > self._max_turns
        self._is_playing = not (terminated or truncated)
        reward = 1.0 if has_won else -1.0 if not chosen else -1 / (self._seats - 1) if has_lost else 0.0
        observation, info = self._observed(illegal=not chosen)
        return observation, reward, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that sb3-contrib's `MaskablePPO` calls."""
        return self._observation()["action_mask"].astype(bool)

    def render(self) -> Any:
        """The table as the learner sees it."""
        if self.render_mode is None:
            gymnasium.logger.warn("render() does nothing unless the environment is given a render_mode")
            return None
        names = [("you" if seat == self._seat else self._level).ljust(6) for seat in range(self._seats)]
        text = drawn(view_of(self._match, self._seat), names)
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def _let_the_bots_play(self) -> None:
        """Until the learner must decide, or the episode is over."""
        match, options = self._match, self._options.model_dump()
        while match.decisions and self._seat not in match.decisions and not REST.is_out(match, self._seat):
            seat = next(iter(match.decisions))
            events = [event.seen_by(seat) for event in self._events]
            seen = interface.Observation(view_of(match, seat), prompt_of(match, seat), events, options)
            self._events += match.apply(
                seat, REST.think(self._level, seen, self._bots_rng, lambda: False)
            ).events

    def _legal(self) -> dict[int, Json]:
        view, decision = view_of(self._match, self._seat), self._match.decisions.get(self._seat)
        return {index_of(action, view): action for action in decision.legal} if decision else {}

    def _observation(self) -> Observation:
        decision = self._match.decisions.get(self._seat)
        return observation_of(view_of(self._match, self._seat), decision.legal if decision else ())

    def _observed(self, illegal: bool = False) -> tuple[Observation, Json]:
        if self.render_mode == "human":
            self.render()
        observation = self._observation()
        return observation, {"action_mask": observation["action_mask"].copy(), "illegal": illegal}


gymnasium.register(GYMNASIUM_ID, f"{__name__}:{RestGymEnv.__name__}")
