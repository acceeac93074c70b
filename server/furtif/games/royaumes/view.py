"""What everyone may know: all but the deck's order, and the luck to come."""

from typing import get_args

from furtif.games.royaumes import chapters, hearts
from furtif.games.royaumes.packs.model import items_named
from furtif.games.royaumes.resolving import effects_for
from furtif.games.royaumes.state import Hero, State
from furtif.protocol.adventure import CardId
from furtif.protocol.royaumes import Reward
from furtif.protocol.wire import Json

_REWARDS: tuple[Reward, ...] = get_args(Reward)
_UNTOLD = {"en": "", "fr": ""}


def public_view(state: State) -> Json:
    pack, top = state.pack, state.deck[0] if state.face_up else None
    seen = [*state.spots, *state.revealed, *([top] if top else [])]
    cards = [state.cards[card] for card in seen]
    asked_for = (id for card in cards for each in (card, *card.choices) for id in each.needs_choice)
    named = [
        *(gear for hero in state.heroes for gear in hero.items + hero.bonuses),
        *(bonus for box in pack.boxes for bonus in box.choose),
        *(item for card in cards for item in items_named(card)),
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
        "choosing": bool(state.asked and state.asked.decision.kind == "choice"),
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
        "kingdoms": pack.kingdom_ids,
        "remembered": list(state.remembered),
        "labels": {id: pack.labels[id] for id in asked_for},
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
        "spared": {harm: left for harm in hearts.HARMS if (left := hearts.defence(state, hero, harm).spares)},
        "plan": hero.plan,
    }


def _tile(state: State, card: CardId) -> Json:
    x, y = state.spots.get(card, (None, None))
    tile: Json = {
        "id": card,
        "x": x,
        "y": y,
        "card": _face(state, card),
        "visited": card in state.visited,
        "needed": card in state.pack.kingdoms[state.chapter].needed and not _is_emptied(state, card),
        "passed": card in state.passed,
        "given": [reward for reward in _REWARDS if (card, reward) in state.given],
    }
    if given_to := [hero.id for hero in state.heroes if (card, hero.id) in state.given_to]:
        tile["given_to"] = given_to
    if card in state.chosen:
        tile["chosen"] = state.chosen[card]
    return tile


def _is_emptied(state: State, card_id: CardId) -> bool:
    """Whether a card has nothing left that a condition could ask for."""
    card = state.cards[card_id]
    gives = any(each.items for each in (card, card.apart, *card.luck) if each)
    offers = any(each.items for option in card.choices for each in (option, *option.luck))
    remembers = any(option.remember for option in card.choices)
    keeps = (hero.id for hero in state.heroes if (own := effects_for(card, hero)) and own.items)
    return card_id != "ace" and not (
        (gives and (card_id, "items") not in state.given)
        or ((offers or remembers) and card_id not in state.chosen)
        or any((card_id, hero) not in state.given_to for hero in keeps)
    )


def _face(state: State, card: CardId) -> Json:
    """A card as it reads now. What comes of an option is told when it is taken."""
    plain = state.plain_card(card)
    if "texts" not in plain and "choices" not in plain:
        return plain
    face: Json = _without(plain, "texts") | {"text": state.text_of(card)}
    if "choices" in plain:
        face["choices"] = [_without(option, "text") for option in plain["choices"]]
        for option in face["choices"]:
            if "luck" in option:
                option["luck"] = [outcome | {"text": _UNTOLD} for outcome in option["luck"]]
    return face


def _without(fields: Json, key: str) -> Json:
    return {each: value for each, value in fields.items() if each != key}
