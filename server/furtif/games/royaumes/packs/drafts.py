"""What the browser's editor asks of the server. A draft is a pack file's tables, as JSON."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from furtif.games.interface import BroughtPack, PackEditor
from furtif.games.royaumes.packs import shipped
from furtif.games.royaumes.packs.causes import UNFIT_FOR_A_FORM, Wording
from furtif.games.royaumes.packs.lines import located
from furtif.games.royaumes.packs.model import Pack
from furtif.games.royaumes.packs.problems import Names, PackError, Problem
from furtif.games.royaumes.packs.reading import Examined, decoded, examine, need_to_fit, parsed
from furtif.games.royaumes.packs.tidying import tidy
from furtif.protocol.adventure import KINGDOM_IDS, AdventureCard, Gear, Name
from furtif.protocol.errors import Refusal
from furtif.protocol.royaumes import BROUGHT_PACK, OWN_PACK
from furtif.protocol.wire import Json

MOST_PROBLEMS = 200

_LANGUAGES = Wording._fields
_UNTITLED = {"en": "…", "fr": "…"}
_FIXED_NAMES = {
    ("card", "jack"): Wording("Jack", "Valet"),
    ("card", "queen"): Wording("Queen", "Dame"),
    ("card", "king"): Wording("King", "Roi"),
    ("card", "joker"): Wording("Joker", "Joker"),
    ("card", "ace"): Wording("Ace", "As"),
    ("kingdom", "coeur"): Wording("Cœur", "Cœur"),
    ("kingdom", "trefle"): Wording("Trèfle", "Trèfle"),
    ("kingdom", "carreau"): Wording("Carreau", "Carreau"),
    ("kingdom", "pique"): Wording("Pique", "Pique"),
}


class Drafts(PackEditor):
    """The editor's side of the one checker."""

    def check(self, draft: str) -> Json:
        fields, _, problems = _examined(draft)[1]
        if any(each.code in UNFIT_FOR_A_FORM for each in problems):
            return {"problems": _on_the_wire(problems, _FIXED_NAMES)}
        for kingdom in (fields[each] for each in KINGDOM_IDS if each in fields):
            kingdom["cards"] = {id: _titled(card) for id, card in kingdom.get("cards", {}).items()}
        if any(each.code == "required" for each in problems):
            problems += examine(fields).problems  # or a card that is being typed would hide every flaw
        preview = _preview(fields)
        names = {("item", id): Wording(**each["name"]) for id, each in preview["gear"].items()}
        names |= {("choice", id): Wording(**label) for id, label in preview["labels"].items()}
        return {"problems": _on_the_wire(problems, _FIXED_NAMES | names), "preview": preview}

    def read(self, data: bytes) -> Json:
        try:
            text = decoded(data)
            typed = parsed(text)
            fields, _, problems = examine(typed)
            if unfit := [each for each in problems if each.code in UNFIT_FOR_A_FORM]:
                raise PackError(located(unfit, text))
        except PackError as error:
            return {"problems": _on_the_wire(error.problems, _FIXED_NAMES)}
        return {"draft": _draft(typed, fields)}

    def sample(self) -> Json:
        return self.read(shipped(OWN_PACK))

    def write(self, draft: str) -> Json:
        from furtif.games.royaumes.packs.writing import write_draft  # only a worker needs its library

        typed, (fields, _, problems) = _examined(draft)
        if unfit := [each for each in problems if each.code in UNFIT_FOR_A_FORM]:
            raise Refusal("bad_pack", str(unfit[0])[:300])
        return {"file": write_draft(_draft(typed, fields))}

    def bring(self, draft: str) -> BroughtPack:
        _, pack, problems = _examined(draft)[1]
        if pack is None:
            raise Refusal("bad_pack", str(problems[0])[:300])
        offer = {"id": BROUGHT_PACK, "title": pack.plain["title"], "credit": pack.plain["credit"]}
        return BroughtPack(pack.stored, {"pack": BROUGHT_PACK}, offer)


def _examined(draft: str) -> tuple[Json, Examined]:
    try:
        need_to_fit(draft.encode())
        typed = from_json(draft, allow_inf_nan=False)
    except PackError as error:
        return {}, Examined({}, None, list(error.problems))
    except ValueError:
        typed = None
    if not isinstance(typed, dict):
        raise Refusal("bad_pack", "a draft is one JSON object")
    typed = _without_nulls(typed)
    return typed, examine(typed)


def _without_nulls(value: Any) -> Any:
    """A file has no null, so a draft that had one could not be saved."""
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return [_without_nulls(each) for each in value] if isinstance(value, list) else value


def _draft(typed: Json, filled: Json) -> Json:
    """With keys and ids in one spelling, and with the defaults that a form must show. Cards stay as short."""
    draft: Json = tidy(typed, Pack, (), [])
    shown = ("format", "start_items", "solo", "duo", "items", "bonuses")
    draft |= {key: filled[key] for key in shown if key in filled and (filled[key] or key in draft)}
    return dict(_with_short_texts(draft))


def _with_short_texts(value: Any) -> Any:
    """A text that is the same in each language is one string."""
    if isinstance(value, list):
        return [_with_short_texts(each) for each in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {*_LANGUAGES} and isinstance(value["en"], str) and value["en"] == value["fr"]:
        return value["en"]
    return {key: _with_short_texts(each) for key, each in value.items()}


def _preview(fields: Json) -> Json:
    """All that can be drawn, so that one card's mistake does not blank the others."""
    cards: dict[str, Json] = {}
    labels: Json = {}
    for kingdom in (each for each in KINGDOM_IDS if each in fields):
        typed = fields[kingdom]["cards"]
        cards[kingdom] = _valid(AdventureCard, typed)
        options = [option for card in typed.values() for option in card.get("choices", ())]
        named = {each["remember"]: each.get("label") for each in reversed(options) if "remember" in each}
        labels = _valid(Name, named) | labels
    gear = _valid(Gear, fields.get("items", {}) | fields.get("bonuses", {}))
    return {"cards": cards, "gear": gear, "labels": labels}


def _titled(card: Json) -> Json:
    options = [{"label": _UNTITLED} | option for option in card.get("choices", ())]
    return {"title": _UNTITLED} | card | {"choices": options}


def _valid(model: type[BaseModel], tables: Json) -> Json:
    valid = {}
    for id, table in tables.items():
        with suppress(ValidationError):
            valid[id] = model.model_validate(table, strict=True).model_dump(exclude_defaults=True)
    return valid


def _on_the_wire(problems: Sequence[Problem], names: Names) -> list[Json]:
    return [
        {
            "code": each.code,
            "path": list(each.path),
            "severity": each.severity,
            "line": each.line,
            "cause": {language: each.cause(language, names) for language in _LANGUAGES},
        }
        for each in list(dict.fromkeys(problems))[:MOST_PROBLEMS]
    ]
