"""Every action of REST under a fixed number, which means the same from every seat."""

from itertools import combinations

from furtif.games.rest import Rest
from furtif.games.rest.cards import DECK, SUITS, leads
from furtif.protocol.wire import Json

_OTHERS = range(1, Rest.seats[-1])

ACTIONS: tuple[Json, ...] = (
    *({"type": "move", "card": card} for card in DECK),
    *(
        {"type": "dodge", "seats": list(offsets)}
        for size in range(len(_OTHERS) + 1)
        for offsets in combinations(_OTHERS, size)
    ),
    *({"type": "strike", "cards": cards} for cards in leads(DECK)),
    *({"type": "block", "card": f"K{suit}"} for suit in SUITS),
    {"type": "yield"},
)
"""A dodge's `seats` are counted on from one's own."""


def _key(action: Json) -> tuple[object, ...]:
    return action["type"], action.get("card"), *sorted(action.get("cards") or action.get("seats") or ())


_INDEX = {_key(action): index for index, action in enumerate(ACTIONS)}


def index_of(action: Json, view: Json) -> int:
    """The number of an action of the seat whose view this is."""
    if action["type"] == "dodge":
        action = action | {
            "seats": [(seat - view["seat"]) % len(view["players"]) for seat in action["seats"]]
        }
    return _INDEX[_key(action)]


def action_of(index: int, view: Json) -> Json:
    """A number that the mask allows, as the protocol's action."""
    action = ACTIONS[index]
    if action["type"] == "dodge":
        seats = sorted((view["seat"] + offset) % len(view["players"]) for offset in action["seats"])
        return action | {"seats": seats}
    return {name: value[:] for name, value in action.items()}
