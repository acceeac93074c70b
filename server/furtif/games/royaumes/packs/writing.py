"""Writes a draft as a file that is pleasant to read and to edit by hand."""

from typing import Any

import tomlkit
from tomlkit.items import Table

from furtif.protocol.adventure import CARD_IDS, KINGDOM_IDS
from furtif.protocol.wire import Json

_ORDER = (
    *("format", "title", "name", "label", "credit", "emblem", "text", "ending", "ladder", "tunnel", "snow"),
    *(
        "needs",
        "spends",
        "needs_one_of",
        "lacks",
        "needs_xp",
        "needs_fragments",
        "needs_choice",
        "needs_hero",
    ),
    *("otherwise", "combat", "trial", "helped_by", "heal", "items", "xp", "start_items", "solo", "duo"),
)
"""As a card reads. Other keys follow, as they came."""
_TEXTS = ("title", "name", "label", "credit", "text", "ending")
_LISTS_OF_TABLES = ("endings", "texts", "luck", "choices")
_GEAR_AND_HEROES = ("heroes", "items", "bonuses")


def write_draft(draft: Json) -> str:
    """The draft must have no mistake that is `UNFIT_FOR_A_FORM`."""
    document = tomlkit.document()
    document.add(tomlkit.comment("An adventure for 4 Royaumes. To check it: furtif pack check FILE"))
    sections = (*_GEAR_AND_HEROES, *KINGDOM_IDS)
    _fill(document, {key: value for key, value in draft.items() if key not in sections})
    for key in (each for each in _GEAR_AND_HEROES if each in draft):
        document.add(key, _tables(draft[key]))
    for key in (each for each in KINGDOM_IDS if each in draft):
        cards, rest = draft[key].get("cards", {}), {k: v for k, v in draft[key].items() if k != "cards"}
        kingdom = _table(rest)
        if cards:
            kingdom.add("cards", _tables({id: cards[id] for id in CARD_IDS if id in cards}))
        document.add(key, kingdom)
    return _spaced(tomlkit.dumps(document))


def _tables(by_id: Json) -> Table:
    parent = tomlkit.table(is_super_table=bool(by_id))
    for id, fields in by_id.items():
        parent.add(id, _table(fields))
    return parent


def _table(fields: Json) -> Table:
    table = tomlkit.table(is_super_table=False)
    _fill(table, fields)
    return table


def _fill(table: tomlkit.TOMLDocument | Table, fields: Json) -> None:
    for key in sorted(fields, key=lambda each: _ORDER.index(each) if each in _ORDER else len(_ORDER)):
        value = fields[key]
        if key in _TEXTS and isinstance(value, dict) and value:
            for language, text in value.items():
                table.add(tomlkit.key([key, language]), text)
        elif not (key in _LISTS_OF_TABLES and value):
            table.add(key, _inline(value))
    for key in (each for each in _LISTS_OF_TABLES if fields.get(each)):
        entries = tomlkit.aot()
        entries.extend(map(_table, fields[key]))
        table.add(key, entries)


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(each) for key, each in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array.multiline(any(isinstance(each, dict) for each in value))
    return value


def _spaced(text: str) -> str:
    """One empty line before each header, and no other. No text has a line break of its own."""
    return "".join(f"\n{line}\n" if line[0] == "[" else f"{line}\n" for line in text.split("\n") if line)
