"""What everyone may know: all but the deck's order, and the luck to come."""

from typing import get_args

from furtif.games.royaumes import chapters, hearts
from furtif.games.royaumes.packs.model import items_named
from furtif.games.royaumes.state import Hero, State
from furtif.protocol.adventure import CardId, Harm
from furtif.protocol.royaumes import Reward
from furtif.protocol.wire import Json

_HARMS: tuple[Harm, ...] = get_args(Harm)
_REWARDS: tuple[Reward, ...] = get_args(Reward)


def public_view(state: State) -> Json:
    pack, top = state.pack, state.deck[0] if state.face_up else None
    seen = [*state.spots, *state.revealed, *([top] if top else [])]
    named = [
        *(gear for hero in state.heroes for gear in hero.items + hero.bonuses),
        *(bonus for box in pack.boxes for bonus in box.choose),
        *(item for card in seen for item in items_named(state.cards[card])),
    ]
    # The turn that is being played is already counted.
    idle = state.idle_turns - 1
    return {
        "game": "royaumes",
        "story": {key: pack.plain[key] for key in ("title", "credit", "text")},
        "kingdom": chapters.kingdom_shown(state),
        "turn": state.turn,
        "first": state.first,
        "active": state.asked.hero if state.asked else None,
        "resolving": state.resolving,
        "heroes": [_hero(state, hero) for hero in state.heroes],
        "tiles": [_tile(state, card) for card in seen],
        "deck": len(state.deck),
        "top": top,
        "revealed": list(state.revealed),
        "fragments": state.fragments,
        "retries": state.retries,
        "turns_left": chapters.STALLED_AFTER - idle if idle + 1 >= chapters.WARNED_AFTER else None,
        "boxes": pack.plain.get("boxes", []),
        "gear": {gear: state.plain_gear(gear) for gear in dict.fromkeys(named)},
    }


def _hero(state: State, hero: Hero) -> Json:
    return {
        "id": hero.id,
        "name": state.pack.plain["heroes"][hero.id]["name"],
        "seat": hero.seat,
        "at": hero.at,
        "came_from": hero.came_from,
        "hearts": hero.hearts,
        "max_hearts": hearts.max_hearts(state, hero),
        "xp": hero.xp,
        "items": list(hero.items),
        "bonuses": list(hero.bonuses),
        "spared": {harm: left for harm in _HARMS if (left := hearts.spares_left(state, hero, harm))},
        "plan": hero.plan,
    }


def _tile(state: State, card: CardId) -> Json:
    x, y = state.spots.get(card, (None, None))
    return {
        "id": card,
        "x": x,
        "y": y,
        "card": state.plain_card(card),
        "visited": card in state.visited,
        "needed": card in state.pack.kingdoms[state.chapter].needed and (card, "items") not in state.given,
        "passed": card in state.passed,
        "given": [reward for reward in _REWARDS if (card, reward) in state.given],
    }
