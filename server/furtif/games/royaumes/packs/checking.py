"""What a pack's parts must say of each other, and whether its adventure can be finished."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from furtif.games.royaumes.packs.model import (
    Kingdom,
    Pack,
    Party,
    has_condition,
    items_given,
    items_needed,
    meets_condition,
)
from furtif.games.royaumes.packs.problems import Path, Problem, suggestion
from furtif.protocol.adventure import CARD_IDS, KINGDOM_IDS, AdventureCard, Name, Otherwise, Prose
from furtif.protocol.wire import Json

_ITEM_KEYS = ("start_items", "needs", "spends", "needs_one_of", "helped_by", "items", "lose_items", "lacks")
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
        Problem(path, f"'{key}' is missing")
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
            absent = "is not remembered by any choice" if defined == "labels" else f"is not in [{defined}]"
            found.append(Problem(path, f"'{name}' {absent}; {suggestion(name, known)}"))
    for party, hearts in (("solo", pack.solo), ("duo", pack.duo)):
        if hearts.start > hearts.max:
            found.append(Problem((party, "start"), f"this is more than max, {hearts.max}"))
    for name, item in pack.items.items():
        if name in pack.bonuses:
            found.append(Problem(("items", name), "a bonus has the same id"))
        if item.use and not (item.use.heal or item.use.tunnel):
            found.append(Problem(("items", name, "use"), "say what it does: heal, or tunnel"))
        if item.hearts:
            found.append(
                Problem(("items", name, "hearts"), "only a bonus gives hearts; use the card's 'heal'")
            )
    for name, bonus in pack.bonuses.items():
        if bonus.use:
            found.append(Problem(("bonuses", name, "use"), "only an item can be used up"))
    for index, box in enumerate(pack.boxes):
        if index and box.xp <= pack.boxes[index - 1].xp:
            found.append(Problem(("boxes", index, "xp"), "each box must need more XP than the one before"))
    for path, card in _cards(pack):
        for field in ("needs", "spends", "items"):
            if len({*getattr(card, field)}) < len(getattr(card, field)):
                found.append(Problem((*path, field), "an item is named twice, but a hero holds one of each"))
        if card.otherwise != Otherwise() and not has_condition(card):
            found.append(Problem((*path, "otherwise"), "the card has no condition that could fail"))
        if card.otherwise.go_on and (card.otherwise.back or card.otherwise.to_start):
            found.append(Problem((*path, "otherwise"), "a hero cannot both go back and go on"))
        if card.otherwise.go_on and card.otherwise.lose_items:
            found.append(Problem((*path, "otherwise"), "a hero who loses items here cannot go on"))
        if len(card.choices) == 1:
            found.append(Problem((*path, "choices"), "a choice has two to four options"))
    return found


def flaws(pack: Pack) -> list[Problem]:
    """A pack with these loads, but some or all of its games cannot be won."""
    found: list[Problem] = []
    held, ever_given, xp = set(pack.start_items), set(pack.start_items), 0
    for name, kingdom in zip(pack.kingdom_ids, pack.kingdoms, strict=True):
        found += _walls(name, kingdom)
        ever_given.update(item for card in kingdom.cards.values() for item in items_given(card))
        never_given = list(_never_given(name, kingdom, ever_given))
        held, xp = _at_best(kingdom, held, xp)
        if not never_given and not _gives(kingdom.cards["ace"], held, xp):
            cause = "the ace is out of reach: what it needs hangs on an unmet condition, or on luck"
            found.append(Problem((name, "cards", "ace"), cause))
        found += [*never_given, *_spent_too_soon(name, kingdom)]
        spent = {item for card in kingdom.needed for item in kingdom.cards[card].spends}
        held, ever_given = (
            items - spent | {*items_given(kingdom.cards["ace"])} for items in (held, ever_given)
        )
        xp += kingdom.cards["ace"].xp + 1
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
        yield from (Problem(path, "this is required") for path in paths)
    elif not pack.kingdoms:
        yield Problem((), "a pack has at least one kingdom, such as [coeur]")


def _too_new(pack: Pack) -> Iterator[Problem]:
    for path, part in _parts(pack) if pack.format == 1 else ():
        fields = type(part).model_fields
        for key in _FORMAT_2_KEYS:
            if key in fields and getattr(part, key) != fields[key].get_default(call_default_factory=True):
                yield Problem((*path, key), "this key needs format = 2")


def _references(pack: Pack) -> Iterator[tuple[Path, str, str]]:
    """Each id that is used, and the pack's table that must define it."""
    tables = dict.fromkeys(_ITEM_KEYS, "items") | {"choose": "bonuses", "needs_choice": "labels"}
    for path, part in _parts(pack):
        for key in (key for key in tables if key in part.model_fields_set):
            yield from (((*path, key), id, tables[key]) for id in getattr(part, key))
    yield from ((("heroes", id, "bonus"), h.bonus, "bonuses") for id, h in pack.heroes.items() if h.bonus)


def _walls(name: str, kingdom: Kingdom) -> Iterator[Problem]:
    walls = [each for each, card in kingdom.cards.items() if card.otherwise.back and each not in ("0", "ace")]
    if len(walls) > 1:
        cause = f"cards {' and '.join(walls)} send heroes back, so two of them can wall card 0 in; keep one"
        yield Problem((name, "cards", walls[1], "otherwise"), cause)


def _never_given(name: str, kingdom: Kingdom, given: set[str]) -> Iterator[Problem]:
    for card_id, card in kingdom.cards.items():
        lacking = [
            (field, item)
            for field in ("needs", "spends")
            for item in getattr(card, field)
            if item not in given
        ]
        if given.isdisjoint(card.needs_one_of):
            lacking += [("needs_one_of", item) for item in card.needs_one_of]
        for field, item in lacking:
            cause = f"'{item}' is needed, but no card of this kingdom gives it, nor is it left from before"
            yield Problem((name, "cards", card_id, field), cause)


def _spent_too_soon(name: str, kingdom: Kingdom) -> Iterator[Problem]:
    for needy in sorted(kingdom.needed):
        for item in () if kingdom.cards[needy].otherwise.go_on else items_needed(kingdom.cards[needy]):
            givers = sum(item in items_given(card) for card in kingdom.cards.values())
            spenders = [
                each
                for each, card in kingdom.cards.items()
                if item in card.spends and each not in (needy, "ace")
            ]
            if spenders and givers <= len(spenders):
                cause = f"this can use up '{item}', which card {needy} needs to finish the kingdom"
                yield Problem((name, "cards", spenders[0], "spends"), cause)


def _gives(card: AdventureCard, held: set[str], xp: int) -> bool:
    return card.otherwise.go_on or meets_condition(card, Party(held, xp, 3, card.needs_choice))


def _at_best(kingdom: Kingdom, held: set[str], xp: int) -> tuple[set[str], int]:
    """The items and XP of a lone hero who visits everything but the ace, with the best of luck."""
    held, left = set(held), [card for each, card in kingdom.cards.items() if each != "ace"]
    while card := next((each for each in left if _gives(each, held, xp)), None):
        left.remove(card)
        # A card gives items once, so only those that come with every such outcome can be counted on.
        gifts = [{*card.items, *outcome.items} for outcome in card.luck if card.items or outcome.items]
        held.update(set.intersection(*gifts) if gifts else card.items)
        xp += card.xp + max((outcome.xp for outcome in card.luck), default=0)
    return held, xp
