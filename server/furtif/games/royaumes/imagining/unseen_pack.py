"""A stand-in for a pack that a seat does not have. It invents nothing: what is not in view is blank."""

from typing import Literal

from furtif.games.royaumes.packs.filling import fill
from furtif.games.royaumes.packs.model import FORMAT, Pack
from furtif.protocol.royaumes import RoyaumesView
from furtif.protocol.wire import Json


def pack_around(view: RoyaumesView, sharing: Literal["ask", "fair"]) -> Pack:
    """The cards and gear in view, filled out as if an author had written those alone.

    So each other card is a path that does nothing, and each ace that is still unseen is free.
    """
    bonuses = {bonus for each in view.heroes for bonus in each.bonuses}
    bonuses.update(bonus for box in view.boxes for bonus in box.choose)
    gear = {id: each.model_dump() for id, each in view.gear.items()}
    cards = {tile.id: tile.card.model_dump(exclude_defaults=True) for tile in view.tiles}
    fields: Json = {
        "format": FORMAT,
        **view.story.model_dump(),
        "start_items": [],
        "heroes": {hero.id: {"name": hero.name} for hero in view.heroes},
        "items": {id: each for id, each in gear.items() if id not in bonuses},
        "bonuses": {id: each for id, each in gear.items() if id in bonuses},
        "boxes": view.boxes,
        "sharing": sharing,
        **{kingdom: {} for kingdom in view.kingdoms},
        view.kingdom.id: {"name": view.kingdom.name, "text": view.kingdom.text, "cards": cards},
    }
    fill(fields, {})
    hero, party = view.heroes[0], "solo" if len(view.heroes) == 1 else "duo"
    most = hero.max_hearts - sum(view.gear[each].max_hearts for each in hero.items + hero.bonuses)
    fields[party] = {"start": min(fields[party]["start"], most), "max": most}
    pack = Pack.model_validate(fields)
    # A pack works these two out from all its cards, and caches them. The view has the real pack's answers.
    vars(pack)["labels"] = {id: label.model_dump() for id, label in view.labels.items()}
    needed = frozenset(["ace", *(tile.id for tile in view.tiles if tile.needed)])
    vars(getattr(pack, view.kingdom.id))["needed"] = needed
    return pack
