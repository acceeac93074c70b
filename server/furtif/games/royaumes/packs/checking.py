"""What a pack's parts must say of each other. A pack that fails any of this does not load."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from furtif.games.royaumes.packs.model import Pack, has_condition
from furtif.games.royaumes.packs.problems import Path, Problem, problem
from furtif.games.royaumes.packs.spelling import advice_on_id
from furtif.protocol.adventure import CARD_IDS, KINGDOM_IDS, AdventureCard, Name, Otherwise, Prose
from furtif.protocol.wire import Json

_ITEM_KEYS = ("start_items", "needs", "spends", "needs_one_of", "helped_by", "items", "lose_items", "lacks")
_UNDEFINED = {
    "items": ("unknown_item", "item"),
    "bonuses": ("unknown_bonus", "item"),
    "labels": ("unknown_choice", "choice"),
}
_FORMAT_2_KEYS = (
    *("choices", "texts", "for_hero", "lose_items", "to_start", "use", "endings", "sharing"),
    *("needs_fragments", "needs_choice", "needs_hero"),
)


def absent(fields: Json) -> list[Problem]:
    """The heroes and cards that a pack lacks. It need not be valid yet, so that all is told at once."""
    tables: dict[Path, tuple[object, Sequence[str]]] = {("heroes",): (fields.get("heroes"), ("alec", "mia"))}
    for name in (each for each in KINGDOM_IDS if isinstance(fields.get(each), dict)):
        tables[name, "cards"] = fields[name].get("cards"), CARD_IDS
    return [
        problem(path, "missing", key=key)
        for path, (table, keys) in tables.items()
        for key in keys
        if isinstance(table, dict) and key not in table
    ]


def mistakes(pack: Pack) -> list[Problem]:
    """Any of these keeps a pack from loading."""
    if found := [*_missing(pack), *_too_new(pack)]:
        return found
    for path, name, defined in _references(pack):
        if name not in (known := getattr(pack, defined)):
            code, slot = _UNDEFINED[defined]
            if defined == "items" and pack.format > 1:  # where giving an item defines it
                code = "ungiven_item"
            found.append(problem(path, code, advice=advice_on_id(name, known), **{slot: name}))
    for party, hearts in (("solo", pack.solo), ("duo", pack.duo)):
        if hearts.start > hearts.max:
            found.append(problem((party, "start"), "over_maximum", most=hearts.max))
    for name, item in pack.items.items():
        if name in pack.bonuses:
            found.append(problem(("items", name), "same_id"))
        if item.use and not (item.use.heal or item.use.tunnel):
            found.append(problem(("items", name, "use"), "useless_use"))
        if item.hearts:
            found.append(problem(("items", name, "hearts"), "item_hearts"))
    for name, bonus in pack.bonuses.items():
        if bonus.use:
            found.append(problem(("bonuses", name, "use"), "bonus_use"))
    for index, box in enumerate(pack.boxes):
        if index and box.xp <= pack.boxes[index - 1].xp:
            found.append(problem(("boxes", index, "xp"), "box_order"))
    for path, card in _cards(pack):
        for field in ("needs", "spends", "items"):
            if len({*getattr(card, field)}) < len(getattr(card, field)):
                found.append(problem((*path, field), "item_twice"))
        if card.otherwise != Otherwise() and not has_condition(card):
            found.append(problem((*path, "otherwise"), "no_condition"))
        if card.otherwise.go_on and (card.otherwise.back or card.otherwise.to_start):
            found.append(problem((*path, "otherwise"), "back_and_on"))
        if card.otherwise.go_on and card.otherwise.lose_items:
            found.append(problem((*path, "otherwise"), "lose_and_on"))
        if len(card.choices) == 1:
            found.append(problem((*path, "choices"), "one_option"))
    return found


def _cards(pack: Pack) -> Iterator[tuple[Path, AdventureCard]]:
    for name, kingdom in zip(pack.kingdom_ids, pack.kingdoms, strict=True):
        for card_id, card in kingdom.cards.items():
            yield (name, "cards", card_id), card


def _parts(value: object, path: Path = ()) -> Iterator[tuple[Path, BaseModel]]:
    """Every table of a pack but its texts."""
    if isinstance(value, BaseModel) and not isinstance(value, Name | Prose):
        yield path, value
        value = {
            key: getattr(value, key) for key in type(value).model_fields if key in value.model_fields_set
        }
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(each, int | str):
                yield from _parts(each, (*path, key))


def _missing(pack: Pack) -> Iterator[Problem]:
    if pack.format == 1:
        paths: list[Path] = [(name,) for name in KINGDOM_IDS if name not in pack.kingdom_ids]
        paths += [("heroes", id, "bonus") for id, hero in pack.heroes.items() if not hero.bonus]
        yield from (problem(path, "required") for path in paths)
    elif not pack.kingdoms:
        yield problem((), "no_kingdom")


def _too_new(pack: Pack) -> Iterator[Problem]:
    for path, part in _parts(pack) if pack.format == 1 else ():
        fields = type(part).model_fields
        for key in _FORMAT_2_KEYS:
            if key in fields and getattr(part, key) != fields[key].get_default(call_default_factory=True):
                yield problem((*path, key), "needs_format_2")


def _references(pack: Pack) -> Iterator[tuple[Path, str, str]]:
    """Each id that is used, and the pack's table that must define it."""
    tables = dict.fromkeys(_ITEM_KEYS, "items") | {"choose": "bonuses", "needs_choice": "labels"}
    for path, part in _parts(pack):
        for key in (key for key in tables if key in part.model_fields_set):
            yield from (((*path, key), id, tables[key]) for id in getattr(part, key))
    yield from ((("heroes", id, "bonus"), h.bonus, "bonuses") for id, h in pack.heroes.items() if h.bonus)
