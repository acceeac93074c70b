"""A seat's view as numbers from 0 to 1. Nothing here is given the match, so nothing hidden can show."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from furtif.games.rest.cards import DECK, HAND_ORDER, Card
from furtif.games.rest.state import FATAL_WOUNDS
from furtif.learning.actions import ACTIONS, index_of
from furtif.protocol.wire import Json

Observation = dict[str, NDArray[Any]]

_PHASES = ("move", "dodge", "quick", "battle", "over")
_SQUARES = range(1, 11)
_NO_BATTLE: Json = {"crossers": [], "bystanders": [], "leaders": [], "order": [], "to_beat": [], "cards": []}
_NO_PATH: Json = {"start": None, "momentum": 0, "stealthy": False}


def observation_of(view: Json, legal: Sequence[Json]) -> Observation:
    """The table, then each player from the viewer on."""
    count = len(view["players"])
    seats = [(view["seat"] + offset) % count for offset in range(count)]
    numbers = _table(view)
    for seat in seats:
        numbers += _player(view, seat, seats)
    mask = np.zeros(len(ACTIONS), np.int8)
    mask[[index_of(action, view) for action in legal]] = 1
    return {"observation": np.array(numbers, np.float32), "action_mask": mask}


def _table(view: Json) -> list[float]:
    battle, showdown_in = view["battle"] or _NO_BATTLE, view["showdown_in"]
    return [
        *_cards(view["hand"]),
        *_cards(view["chosen"]),
        *_cards(battle["to_beat"]),
        *_cards(battle["cards"]),
        *(view["phase"] == phase for phase in _PHASES),
        view["deck"] / len(DECK),
        0 if showdown_in is None else 1 / (1 + max(0, showdown_in)),
    ]


def _player(view: Json, seat: int, seats: list[int]) -> list[float]:
    player, battle = view["players"][seat], view["battle"] or _NO_BATTLE
    path, order = player["path"] or _NO_PATH, battle["order"]
    return [
        *_cards([player["position"]]),
        *_cards(player["pyre"]),
        *_cards([player["shown"]]),
        *_cards(peek["card"] for peek in view["peeks"] if peek["seat"] == seat),
        *(player["square"] == square for square in _SQUARES),
        *(path["start"] == square for square in _SQUARES),
        path["momentum"] / (len(_SQUARES) - 1),
        path["stealthy"],
        player["wounds"] / FATAL_WOUNDS,
        player["cards"] / len(DECK),
        player["committed"],
        (seat - view["turn"]) % len(seats) / len(seats),
        *(seat in battle[role] for role in ("crossers", "bystanders", "leaders")),
        (order.index(seat) + 1) / len(seats) if seat in order else 0,
        *(other in player["dodged"] for other in seats),
    ]


def _cards(cards: Iterable[Card | None]) -> list[float]:
    flags = [0.0] * len(DECK)
    for card in filter(None, cards):
        flags[HAND_ORDER(card)] = 1
    return flags
