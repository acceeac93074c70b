"""From a file's bytes, however an editor saved them, to a pack."""

import re
import tomllib
import unicodedata

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from furtif.games.royaumes.packs import checking
from furtif.games.royaumes.packs.filling import fill
from furtif.games.royaumes.packs.model import FORMAT, Pack
from furtif.games.royaumes.packs.problems import PackError, Problem, located
from furtif.games.royaumes.packs.tidying import tidy
from furtif.system.encodings import UnknownEncoding, decode

MAX_PACK_BYTES = 512 * 1024

_CAUSES = {
    "missing": "this is required",
    "int_type": "this must be a whole number, without quotes",
    "bool_type": "this must be true or false, without quotes",
    "string_type": "this must be a text, in quotes",
    "list_type": 'this must be a list, such as ["key"]',
    "dict_type": "this must be a table, such as { sword = 1 }",
    "model_type": "this must be a text in quotes if it is one, or else a table such as { back = true }",
    "too_short": "this list cannot be empty",
    "string_pattern_mismatch": 'an id has 1 to 32 letters or digits; for two, write ["key", "seal"]',
}


def read_pack(data: bytes) -> tuple[Pack, list[Problem]]:
    """The pack, and the flaws that can spoil a game of it. Raises `PackError` if it cannot be played."""
    text = _decoded(data)
    problems: list[Problem] = []
    typed = _parsed(text)
    fields = tidy(typed, Pack, (), problems)
    if isinstance(version := fields.get("format"), int) and version > FORMAT:
        raise PackError(located([Problem(("format",), "this pack needs a newer Furtif")], text))
    if not fields:
        raise PackError([Problem((), "this is not a pack; start one with: furtif pack new")])
    if version == 2:
        fill(fields, typed)
    problems += checking.absent(fields)
    try:
        pack = Pack.model_validate(fields, strict=True)
    except ValidationError as error:
        raise PackError(located([*problems, *map(_problem, error.errors())], text)) from None
    if problems := problems + checking.mistakes(pack):
        raise PackError(located(problems, text))
    return pack, located(checking.flaws(pack), text)


def _problem(error: ErrorDetails) -> Problem:
    path = tuple(part for part in error["loc"] if part != "[key]")
    cause = error["msg"].replace("Input should", "this must").replace("String should", "this text must")
    return Problem(path, _CAUSES.get(error["type"], cause))


def _decoded(data: bytes) -> str:
    if len(data) > MAX_PACK_BYTES:
        raise PackError([Problem((), f"a pack has at most {MAX_PACK_BYTES // 1024} KiB")])
    try:
        text = decode(data)
    except UnknownEncoding as error:
        raise PackError([Problem((), str(error), error.line)]) from None
    return unicodedata.normalize("NFC", re.sub("\r+\n?", "\n", text))


def _parsed(text: str) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise PackError([Problem((), "lists or tables are nested too deep")]) from None
    except ValueError as error:
        cause, _, where = str(error).partition(" (at ")
        cause = cause.replace("Cannot overwrite a value", "this key is given twice")
        lines, position = text.split("\n"), [int(each) for each in re.findall(r"\d+", where)]
        line, column = position or (len(lines), 1)
        culprit = lines[line - 1][column - 1 : column]
        raise PackError([Problem((), f"this is not valid TOML: {_hint(culprit) or cause}", line)]) from None


def _hint(culprit: str) -> str | None:
    if culprit.isascii():
        return (
            'write true and false in lower case, texts in quotes, and a quote inside a text as \\"'
            if culprit.isupper()
            else None
        )
    if culprit in "“”«»‘’":
        return 'use straight quotes (") around a text'
    if culprit.isalpha():
        return f"a key with '{culprit}' must be in quotes, or written without accents"
    return f"remove the {unicodedata.name(culprit, 'unknown character').lower()}"
