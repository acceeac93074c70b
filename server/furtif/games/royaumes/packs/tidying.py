"""Normalises what an author typed to the model's spelling. Every key that is dropped is reported."""

from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from furtif.games.royaumes.packs.problems import Path, Problem, problem
from furtif.games.royaumes.packs.spelling import ALIASES, advice_on_key, folded
from furtif.protocol.adventure import CardId, Name, Prose
from furtif.protocol.text import is_control

_TEXT_FIELDS = ("en", "fr", "emblem")


def tidy(value: Any, kind: Any, path: Path, problems: list[Problem]) -> Any:
    """A value of the wrong type is left as it is, for validation to name."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Annotated, Union, UnionType):
        return tidy(value, arguments[0], path, problems)
    if kind is str and isinstance(value, str):
        return _text(value, path, problems) if path[-1] in _TEXT_FIELDS else folded(value)
    if origin is Literal and isinstance(value, str):
        return folded(value)
    if origin is list and isinstance(value, list | str):
        items = [value] if isinstance(value, str) else value
        return [tidy(item, arguments[0], (*path, index), problems) for index, item in enumerate(items)]
    if origin is dict and isinstance(value, dict):
        known = get_args(arguments[0]) if get_origin(arguments[0]) is Literal else None
        table = _keyed(value, known, ALIASES if arguments[0] is CardId else {}, path, problems)
        return {key: tidy(item, arguments[1], (*path, key), problems) for key, item in table.items()}
    if kind in (Name, Prose) and isinstance(value, str):
        value = {"en": value}
    if isinstance(kind, type) and issubclass(kind, BaseModel) and isinstance(value, dict):
        fields = kind.model_fields
        table = _keyed(value, tuple(fields), {}, path, problems, kind)
        table = {
            key: tidy(item, fields[key].annotation, (*path, key), problems) for key, item in table.items()
        }
        if kind in (Name, Prose) and table:
            return dict.fromkeys(fields, next(iter(table.values()))) | table
        return table
    return value


def _keyed(
    table: dict[str, Any],
    known: tuple[str, ...] | None,
    aliases: dict[str, str],
    path: Path,
    problems: list[Problem],
    model: type[BaseModel] | None = None,
) -> dict[str, Any]:
    result = {}
    for typed, value in table.items():
        key = aliases.get(folded(typed), folded(typed))
        if known is not None and key not in known:
            problems.append(problem((*path, key), "unknown_key", advice=advice_on_key(key, known, model)))
        elif key in result:
            problems.append(problem((*path, key), "given_twice", typed=typed))
        else:
            result[key] = value
    return result


def _text(value: str, path: Path, problems: list[Problem]) -> str:
    text = " ".join(filter(None, value.replace("\n", " ").replace("\t", " ").split(" "))).strip()
    if any(map(is_control, text)):
        problems.append(problem(path, "control_character"))
    return text
