"""From a file's bytes, however an editor saved them, to a pack. The browser's drafts join in at `examine`."""

import re
import tomllib
import unicodedata
from typing import NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from furtif.games.royaumes.packs import checking
from furtif.games.royaumes.packs.causes import Wording
from furtif.games.royaumes.packs.filling import fill
from furtif.games.royaumes.packs.flaws import flaws
from furtif.games.royaumes.packs.lines import located
from furtif.games.royaumes.packs.model import FORMAT, Pack
from furtif.games.royaumes.packs.notes import notes
from furtif.games.royaumes.packs.problems import PackError, Problem, problem
from furtif.games.royaumes.packs.syntax import syntax_problem
from furtif.games.royaumes.packs.tidying import tidy
from furtif.protocol.wire import Json
from furtif.system.encodings import UnknownEncoding, decode

MAX_PACK_BYTES = 512 * 1024

_CODES = {
    "missing": "required",
    "int_type": "not_a_number",
    "bool_type": "not_true_or_false",
    "string_type": "not_a_text",
    "list_type": "not_a_list",
    "dict_type": "not_a_table",
    "model_type": "not_a_text_or_table",
    "too_short": "empty_list",
    "too_long": "long_list",
    "string_too_short": "empty_text",
    "string_too_long": "long_text",
    "string_pattern_mismatch": "not_an_id",
    "greater_than_equal": "too_low",
    "less_than_equal": "too_high",
}


class Examined(NamedTuple):
    fields: Json
    """Tidied and filled in, whether or not they are valid."""
    pack: Pack | None
    """None if any of the problems is a mistake."""
    problems: list[Problem]


def read_pack(data: bytes) -> tuple[Pack, list[Problem]]:
    """The pack, with its flaws and notes. Raises `PackError` if it cannot be played."""
    text = decoded(data)
    _, pack, problems = examine(parsed(text))
    if pack is None:
        raise PackError(located(problems, text))
    return pack, located(problems, text)


def examine(typed: Json) -> Examined:
    """The one checker. `typed` is a file's tables, as its author wrote them."""
    problems: list[Problem] = []
    fields = tidy(typed, Pack, (), problems)
    if isinstance(version := fields.get("format"), int) and version > FORMAT:
        return Examined({}, None, [problem(("format",), "newer_format")])
    if not fields:
        return Examined({}, None, [problem((), "not_a_pack")])
    if version != 1:  # a wrong one too, or all that format 2 lets an author leave out would be reported
        fill(fields, typed)
    problems += checking.absent(fields)
    try:
        pack = Pack.model_validate(fields, strict=True)
    except ValidationError as error:
        return Examined(fields, None, [*problems, *map(_problem, error.errors())])
    if problems := problems + checking.mistakes(pack):
        return Examined(fields, None, problems)
    return Examined(fields, pack, [*flaws(pack), *notes(pack)])


def need_to_fit(data: bytes) -> None:
    if len(data) > MAX_PACK_BYTES:
        raise PackError([problem((), "too_big", most=MAX_PACK_BYTES // 1024)])


def decoded(data: bytes) -> str:
    need_to_fit(data)
    try:
        text = decode(data)
    except UnknownEncoding as error:
        raise PackError([Problem((), "encoding", line=error.line)]) from None
    return unicodedata.normalize("NFC", re.sub("\r+\n?", "\n", text))


def parsed(text: str) -> Json:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise PackError([problem((), "too_deep")]) from None
    except ValueError as error:
        raise PackError([syntax_problem(text, error)]) from None


def _problem(error: ErrorDetails) -> Problem:
    path = tuple(part for part in error["loc"] if part != "[key]")
    if (path, error["type"]) == (("format",), "missing"):
        return problem(path, "no_format")
    context = error.get("ctx", {})
    if expected := context.get("expected"):
        return problem(path, "not_one_of", expected=Wording(expected, expected.replace(" or ", " ou ")))
    bounds = {name: context[name] for name in ("ge", "le", "max_length") if name in context}
    return problem(path, _CODES.get(error["type"], "invalid"), **bounds)
