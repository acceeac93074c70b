"""Rule 4: revealing cards, and placing them."""

from furtif.games.royaumes.state import Spot, State
from furtif.protocol.adventure import CardId
from furtif.protocol.royaumes import Side
from furtif.protocol.wire import Json

EXPLORE = {"type": "explore"}


def free_places(state: State, hero: int) -> dict[Side, Spot]:
    x, y = state.spots[state.heroes[hero].at]
    places: dict[Side, Spot] = {"right": (x + 1, y), "down": (x, y + 1)}
    return {side: spot for side, spot in places.items() if spot not in state.spots.values()}


def can_explore(state: State, hero: int) -> bool:
    return bool(state.deck and free_places(state, hero))


def offer(state: State, hero: int) -> None:
    if can_explore(state, hero):
        state.ask(hero, "explore", [EXPLORE, {"type": "skip"}], (explore, hero))


def explore(state: State, hero: int, action: Json) -> None:
    if action != EXPLORE:
        return
    state.revealed, state.face_up = tuple(state.deck[:2]), False
    del state.deck[:2]
    ask_to_place(state, hero)


def ask_to_place(state: State, hero: int) -> None:
    sides = free_places(state, hero)
    # With two places and two cards, saying which goes right says it all.
    offered = ["right"] if len(sides) == len(state.revealed) == 2 else list(sides)
    legal = [{"type": "place", "card": card, "side": side} for card in state.revealed for side in offered]
    state.ask(hero, "place", legal, (_place, hero))


def layout(state: State, hero: int, action: Json) -> list[tuple[CardId, Side | None]]:
    """Where a `place` puts each revealed card. One with no side goes back face up."""
    cards = sorted(state.revealed, key=lambda card: card != action["card"])
    sides = sorted(free_places(state, hero), key=lambda side: side != action["side"])
    return list(zip(cards, [*sides, None], strict=False))


def _place(state: State, hero: int, action: Json) -> None:
    places = free_places(state, hero)
    for card, side in layout(state, hero, action):
        if side:
            state.spots[card] = places[side]
        else:
            state.deck.insert(0, card)
            state.face_up = True
        state.tell("laid", hero=hero, card=card, title=state.plain_card(card)["title"], side=side)
    state.revealed, state.idle_turns = (), 0
