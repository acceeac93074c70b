"""What the two environments share: the check of their arguments, and their spaces."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pydantic import ValidationError

from furtif.games.interface import view_of
from furtif.games.rest import Rest
from furtif.learning.actions import ACTIONS
from furtif.learning.observations import observation_of
from furtif.protocol.errors import first_problem
from furtif.protocol.rest import RestOptions
from furtif.protocol.wire import Json

REST = Rest()
RENDER_MODES = ["ansi", "human"]


def checked_options(seats: int, render_mode: str | None, max_turns: int, options: Json) -> RestOptions:
    """Raises a `ValueError` that names the argument at fault."""
    if seats not in REST.seats:
        raise ValueError(f"REST is for {REST.seats[0]} to {REST.seats[-1]} seats, not {seats!r}")
    if render_mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode is {' or '.join(RENDER_MODES)}, not {render_mode!r}")
    if max_turns < 1:
        raise ValueError("max_turns is at least 1")
    try:
        return RestOptions.model_validate(options | {"pace": "instant"})
    except ValidationError as error:
        raise ValueError(f"option {first_problem(error)}") from None


def action_space() -> spaces.Space[Any]:
    return spaces.Discrete(len(ACTIONS))


def observation_space(seats: int) -> spaces.Space[Any]:
    match, _ = REST.deal(seats, RestOptions(), "", REST.rules_version)
    shape = observation_of(view_of(match, 0), ())["observation"].shape
    mask = spaces.Box(0, 1, (len(ACTIONS),), np.int8)
    return spaces.Dict(observation=spaces.Box(0, 1, shape, np.float32), action_mask=mask)
