"""Format 2 lets an author leave nearly everything out. This fills it in, so that a stored pack is whole."""

from typing import Any

from furtif.games.royaumes.packs.spelling import folded
from furtif.protocol.adventure import CARD_IDS, KINGDOM_IDS
from furtif.protocol.wire import Json

_NO_TEXT = {"en": "", "fr": ""}
_KINGDOM_NAMES = dict(zip(KINGDOM_IDS, ("Cœur", "Trèfle", "Carreau", "Pique"), strict=True))
_TITLES = {"0": {"en": "Start", "fr": "Départ"}, "ace": {"en": "The fragment", "fr": "Le fragment"}}
_PATH = {"en": "A path", "fr": "Un chemin"}
_MESSAGE = {"name": {"en": "Royal message", "fr": "Message royal"}}


def fill(fields: Json, typed: Json) -> None:
    """Completes a tidied pack in place, with names as they were `typed`. A wrong type is left alone."""
    for key in ("credit", "text", "ending"):
        fields.setdefault(key, _NO_TEXT)
    fields.setdefault("start_items", ["message"])
    fields.setdefault("solo", {"start": 7, "max": 10})
    fields.setdefault("duo", {"start": 5, "max": 8})
    for hero in ("alec", "mia"):
        _table(_table(fields, "heroes"), hero).setdefault("name", _both(hero.title()))
    given = list(_list(fields, "start_items"))
    for kingdom in (each for each in KINGDOM_IDS if each in fields):
        given += _fill_kingdom(_table(fields, kingdom), kingdom)
    items, spellings = _table(fields, "items"), _spellings(typed)
    for item in (each for each in given if isinstance(each, str) and 0 < len(each) <= 32):
        items.setdefault(item, dict(_MESSAGE) if item == "message" else {})
    for gear in (items, _table(fields, "bonuses")):
        for id in gear:
            name = " ".join(spellings.get(id, id).replace("_", " ").split())[:48] or id
            _table(gear, id).setdefault("name", _both(name[:1].upper() + name[1:]))


def _fill_kingdom(kingdom: Json, id: Any) -> list[Any]:
    """Returns the items that its cards give: these need no table of their own."""
    kingdom.setdefault("name", _both(_KINGDOM_NAMES[id]))
    kingdom.setdefault("text", _NO_TEXT)
    cards, given = _table(kingdom, "cards"), []
    for card_id in CARD_IDS:
        cards.setdefault(card_id, {"title": _TITLES.get(card_id, _PATH)})
        card = _table(cards, card_id)
        encounters = [card, *_tables(_list(card, "choices"))]
        outcomes = [outcome for each in encounters for outcome in _tables(_list(each, "luck"))]
        for each in (card, *outcomes):
            each.setdefault("text", _NO_TEXT)
        for_hero = card.get("for_hero")
        others = _tables([card.get("apart"), *(for_hero.values() if isinstance(for_hero, dict) else ())])
        given += [item for each in (*encounters, *outcomes, *others) for item in _list(each, "items")]
    return given


def _spellings(typed: Json) -> dict[str, str]:
    """By id, how the author wrote it, with its accents."""
    found: dict[str, str] = {}
    values: list[object] = [typed]
    for value in values:
        if isinstance(value, dict):
            values += [*value, *value.values()]
        elif isinstance(value, list):
            values += value
        elif isinstance(value, str) and len(value) <= 48:
            id = folded(value)
            found[id] = min(found.get(id, value), value, key=str.isascii)
    return found


def _both(text: str) -> Json:
    return {"en": text, "fr": text}


def _table(parent: Json, key: str) -> Json:
    value = parent.setdefault(key, {})
    return value if isinstance(value, dict) else {}


def _list(parent: Json, key: str) -> list[Any]:
    value = parent.get(key)
    return value if isinstance(value, list) else []


def _tables(values: list[Any]) -> list[Json]:
    return [each for each in values if isinstance(each, dict)]
